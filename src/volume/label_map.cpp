#include "volume/label_map.h"

#include <algorithm>
#include <atomic>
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
  return census.regions.size() <= max_labels + 1;
}

/// Most values fill regions. In a picture only the background and what is saturated do.
bool are_solid(const Census& census) {
  const auto solid = std::ranges::count_if(census.regions, [](const auto& entry) {
    return entry.first > 0 && entry.second.voxels >= least_solid_run * entry.second.runs;
  });
  return 2 * solid >= std::ssize(census.regions);
}

/// Neighbours differ by one step, as in a smooth field that was rounded.
bool are_graded(const Census& census) {
  double all = 0;
  double by_one_step = 0;
  for (const auto& [pair, count] : census.contacts) {
    all += count;
    const auto next = census.regions.upper_bound(pair.first);
    if (next != census.regions.end() && next->first == pair.second) by_one_step += count;
  }
  return by_one_step > graded_share * all;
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
         (count > few_labels + 1 && are_graded(census));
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

/// Each value has a place of its own. The shades of an enlarged picture are spread all over it.
bool are_localised(const Census& census) {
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
  return between - glm::dot(centre_sum, centre_sum) / count > least_separation * within;
}

}  // namespace

std::vector<double> find_labels(const kernels::Voxels& voxels) {
  const Census census = take_census(voxels);
  std::vector<double> labels;
  for (const auto& [value, region] : census.regions) {
    if (value > 0) labels.push_back(value);
  }
  if (labels.empty() || labels.size() > max_labels || !are_solid(census)) return {};
  if (labels.size() > few_labels && (are_graded(census) || !are_localised(census))) return {};
  return labels;
}

Colour default_surface_colour(size_t surface) {
  constexpr std::array<Colour, 6> palette{{{0xe6, 0xcf, 0xb4},
                                           {0x58, 0x9c, 0xe0},
                                           {0xe0, 0x6c, 0x58},
                                           {0x6c, 0xc0, 0x84},
                                           {0xb0, 0x84, 0xd8},
                                           {0xe8, 0xc0, 0x48}}};
  return palette[surface % palette.size()];
}

int colour_distance(Colour one, Colour other) {
  const glm::ivec3 step(one.red - other.red, one.green - other.green, one.blue - other.blue);
  return 3 * step.x * step.x + 4 * step.y * step.y + 2 * step.z * step.z;
}

std::vector<Colour> distinct_colours(size_t count) {
  // Candidates are neither dark, which hides the shading, nor grey, nor glaring.
  constexpr int least_brightness = 144;
  constexpr int least_chroma = 32;
  constexpr int most_chroma = 160;
  // Each of red, green and blue takes this many shades.
  constexpr int shades = 12;
  constexpr int darkest_shade = 64;
  constexpr int shade_step = 16;
  std::vector<Colour> candidates;
  for (int code = 0; code < shades * shades * shades; ++code) {
    const auto channel = [](int step) {
      return static_cast<uint8_t>(darkest_shade + shade_step * (step % shades));
    };
    const Colour colour{channel(code), channel(code / shades), channel(code / shades / shades)};
    const auto [least, most] = std::minmax({colour.red, colour.green, colour.blue});
    if (most >= least_brightness && most - least >= least_chroma && most - least <= most_chroma)
      candidates.push_back(colour);
  }

  constexpr size_t default_colours = 6;
  std::vector<int> distances(candidates.size(), INT_MAX);
  std::vector<Colour> colours;
  while (colours.size() < count) {
    colours.push_back(colours.size() < default_colours
                          ? default_surface_colour(colours.size())
                          : candidates[std::ranges::max_element(distances) - distances.begin()]);
    for (size_t i = 0; i < candidates.size(); ++i)
      distances[i] = std::min(distances[i], colour_distance(candidates[i], colours.back()));
  }
  return colours;
}

}  // namespace isolens
