#include "volume/labels/label_guess.h"

#include <algorithm>
#include <atomic>
#include <cfloat>
#include <climits>
#include <cmath>
#include <glm/geometric.hpp>
#include <map>
#include <utility>

#include "base/chunks.h"
#include "kernels/shared/filters/sample_voxels.h"
#include "volume/value_survey.h"

namespace isolens {
namespace {

/// No picture has so few shades.
constexpr size_t few_labels = 8;
/// A value fills a region if its runs along x are this long on average.
constexpr double least_solid_run = 2;
/// In a smooth field that was rounded, more than this share of the contacts are between successive values.
constexpr double graded_share = 0.7;
/// The centres of labels vary by more than this share of the variance within each label.
constexpr double least_separation = 0.35;
/// The slices are shared among this many tasks, each with a census of its own.
constexpr size_t census_tasks = 32;

/// Sums up the voxels of one value.
struct Region {
  double voxels = 0;
  /// This counts the unbroken stretches that they form along x.
  double runs = 0;
  glm::dvec3 position_sum{0};
  double square_sum = 0;
};

struct Census {
  std::map<double, Region> regions;
  /// This counts how often two values are neighbours. The lower comes first.
  std::map<std::pair<double, double>, double> contacts;

  void add(const Census& other) {
    for (const auto& [value, part] : other.regions) {
      Region& region = regions[value];
      region.voxels += part.voxels;
      region.runs += part.runs;
      region.position_sum += part.position_sum;
      region.square_sum += part.square_sum;
    }
    for (const auto& [pair, count] : other.contacts) contacts[pair] += count;
  }

  void add_contact(double one, double other, double count) {
    if (one != other && std::isfinite(other)) contacts[std::minmax(one, other)] += count;
  }

  /// Positions are shares of the volume's sides, so that no axis counts for more than another.
  void add_run(double value, const glm::ivec3& first, double length, const glm::dvec3& dims) {
    const glm::dvec3 middle = (glm::dvec3(first) + glm::dvec3((length - 1) / 2, 0, 0)) / dims;
    Region& region = regions[value];
    region.voxels += length;
    ++region.runs;
    region.position_sum += middle * length;
    region.square_sum += length * (glm::dot(middle, middle) + (length * length - 1) / (12 * dims.x * dims.x));
  }
};

/// Returns false at the first sign that these are no labels.
bool count_row(const kernels::Voxels& voxels, int y, int z, std::span<double> row, Census& census) {
  // Among thousands of labels, some of the rows tell as much as all would.
  constexpr int rows_per_sample = 7;
  if (census.regions.size() > most_label_surfaces + 1 && y % rows_per_sample != 0) return true;
  read_values(voxels, kernels::voxel_offset(voxels.dims, {0, y, z}), row);
  for (int first = 0, end = 0; first < voxels.dims.x; first = end) {
    const double value = row[first];
    for (end = first + 1; end < voxels.dims.x && row[end] == value;) ++end;
    if (!std::isfinite(value)) continue;
    if (value != std::floor(value)) return false;
    const double length = end - first;
    census.add_run(value, {first, y, z}, length, {voxels.dims.x, voxels.dims.y, voxels.dims.z});
    const int middle = (first + end) / 2;
    if (first > 0) census.add_contact(value, row[first - 1], 1);
    if (y > 0) census.add_contact(value, kernels::voxel_value(voxels, {middle, y - 1, z}), length);
    if (z > 0) census.add_contact(value, kernels::voxel_value(voxels, {middle, y, z - 1}), length);
  }
  return true;
}

/// Most values fill regions. In a picture only the background and what is saturated do.
bool are_solid(const Census& census) {
  const auto solid = std::ranges::count_if(census.regions, [](const auto& entry) {
    return entry.first > 0 && entry.second.voxels >= least_solid_run * entry.second.runs;
  });
  return 2 * solid >= std::ssize(census.regions);
}

/// Neighbours differ by one step in a smooth field that was rounded.
double share_of_single_steps(const Census& census) {
  double all = 0;
  double by_one_step = 0;
  for (const auto& [pair, count] : census.contacts) {
    all += count;
    const auto next = census.regions.upper_bound(pair.first);
    if (next != census.regions.end() && next->first == pair.second) by_one_step += count;
  }
  return all > 0 ? by_one_step / all : 0;
}

/// Judges by a part of the volume. A picture has far more runs than labels do, and counting them all is slow.
bool is_plainly_picture(const Census& census) {
  constexpr double telling_runs = 20000;
  constexpr size_t most_contacts_each = 24;
  double runs = 0;
  for (const auto& [value, region] : census.regions) runs += region.runs;
  if (runs < telling_runs) return false;
  const size_t count = census.regions.size();
  return !are_solid(census) || census.contacts.size() > most_contacts_each * count ||
         (count > few_labels + 1 && share_of_single_steps(census) > graded_share);
}

Census take_census(const kernels::Voxels& voxels) {
  std::atomic<bool> has_failed = false;
  const auto slices = static_cast<size_t>(voxels.dims.z);
  const auto parts = map_chunks(slices, slices / census_tasks + 1, [&](size_t first, size_t end) {
    Census census;
    std::vector<double> row(voxels.dims.x);
    for (size_t z = first; z < end; ++z) {
      for (int y = 0; y < voxels.dims.y && !has_failed; ++y) {
        if (!count_row(voxels, y, static_cast<int>(z), row, census)) has_failed = true;
      }
      if (is_plainly_picture(census)) has_failed = true;
    }
    return census;
  });
  Census whole;
  if (has_failed) return whole;
  for (const Census& part : parts) whole.add(part);
  return whole;
}

/// It is large if each value has a place of its own. The shades of an enlarged picture are spread all over
/// it.
double separation_of_places(const Census& census) {
  glm::dvec3 centre_sum{0};
  double between = 0;
  double within = 0;
  double count = 0;
  for (const auto& [value, region] : census.regions) {
    if (value == 0) continue;
    // Each region weighs in by the root of its size: neither specks nor one large region decide.
    const double weight = std::sqrt(region.voxels);
    const glm::dvec3 centre = region.position_sum / region.voxels;
    centre_sum += weight * centre;
    between += weight * glm::dot(centre, centre);
    within += weight * (region.square_sum / region.voxels - glm::dot(centre, centre));
    count += weight;
  }
  return (between - glm::dot(centre_sum, centre_sum) / count) / std::max(within, DBL_MIN);
}

}  // namespace

LabelGuess guess_labels(const kernels::Voxels& voxels) {
  // A guess is close within this factor of the least separation, or this far from the graded share.
  constexpr double close_factor = 1.5;
  constexpr double close_share = 0.1;
  const Census census = take_census(voxels);
  std::vector<double> labels;
  for (const auto& [value, region] : census.regions) {
    if (value > 0) labels.push_back(value);
  }
  if (labels.empty() || !are_solid(census)) return {};
  const double steps = share_of_single_steps(census);
  if (labels.size() <= few_labels) return {labels, labels.size() > 2 && steps > graded_share};
  const double separation = separation_of_places(census);
  const auto passes = [&](double sign) {
    return steps <= graded_share + sign * close_share &&
           separation > least_separation * std::pow(close_factor, -sign);
  };
  return {passes(0) ? labels : std::vector<double>(), passes(1) != passes(-1)};
}

}  // namespace isolens
