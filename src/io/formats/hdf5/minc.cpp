#include "io/formats/hdf5/minc.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <numeric>
#include <utility>

#include "base/chunks.h"
#include "io/decode/geometry.h"
#include "io/decode/message.h"
#include "io/decode/text.h"
#include "io/decode/units.h"
#include "io/open/arrays/components.h"

namespace isolens {
namespace {

/// No scan has values near this, and below it every scaled value fits a float.
constexpr double max_real_value = 1e30;
/// An irregular axis counts as even if no sample is further than this share of a step from its even place.
constexpr double spacing_tolerance = 0.01;
constexpr size_t values_per_chunk = 1 << 16;

/// Returns the names of a dataset's axes, slowest first.
std::vector<std::string> axis_names(const Hdf5File& file, const Hdf5Entry& entry) {
  const std::string order = file.attribute(entry.path, "dimorder").text;
  const std::vector<std::string_view> names = split_words(order, ", ");
  return {names.begin(), names.end()};
}

bool is_spatial(std::string_view name) {
  return is_one_of(name, "xspace yspace zspace xfrequency yfrequency zfrequency");
}

/// The spatial axes keep their stored order, whichever directions they have.
StoredArray describe_minc_array(const Hdf5Entry& image, const std::vector<std::string>& names) {
  StoredArray array{.element = image.element, .sizes = image.sizes()};
  std::vector<size_t> spatial;
  for (size_t axis = 0; axis < names.size(); ++axis) {
    if (is_spatial(names[axis])) spatial.push_back(axis);
  }
  if (spatial.size() != 3) refuse("it has {} axes in space, and a surface needs a 3D volume", spatial.size());
  std::ranges::copy(spatial, array.spatial_axes.begin());
  checked_size(array);
  return array;
}

struct Sampling {
  double start;
  double step;
};

Sampling sampling_of(const Hdf5File& file, const std::string& path, uint64_t length,
                     std::vector<std::string>& warnings) {
  const Hdf5Entry* const list = file.find(path);
  if (list == nullptr || list->sizes() != std::vector{length} ||
      !file.attribute(path, "spacing").text.starts_with("irregular"))
    return {file.attribute_numbers(path, "start", {0})[0], file.attribute_numbers(path, "step", {1})[0]};
  const std::vector<double> places = file.numbers(*list);
  const Sampling even{places.front(), (places.back() - places.front()) / static_cast<double>(length - 1)};
  for (size_t i = 0; i < places.size(); ++i) {
    if (std::abs(places[i] - even.start - even.step * static_cast<double>(i)) <=
        spacing_tolerance * std::abs(even.step))
      continue;
    warnings.push_back(fmt::format(
        "its samples along {} are unevenly spaced, and are spread evenly from the first to the last",
        list->name()));
    break;
  }
  return even;
}

/// Each axis starts at a distance along its own direction, so the origin is the sum of three vectors.
void place(const Hdf5File& file, const StoredArray& array, const std::vector<std::string>& names,
           Volume& volume) {
  glm::dmat4 to_ras(1);
  glm::dvec3 spacing(1);
  for (int axis = 0; axis < 3; ++axis) {
    const size_t stored = array.spatial_axes[axis];
    const std::string path = "/minc-2.0/dimensions/" + names[stored];
    std::vector<double> cosines(3);
    cosines[names[stored][0] - 'x'] = 1;
    cosines = file.attribute_numbers(path, "direction_cosines", cosines);
    to_ras[axis] = glm::normalize(glm::dvec4(cosines[0], cosines[1], cosines[2], 0));
    const std::optional<LengthUnit> unit = find_length_unit(file.attribute(path, "units").text);
    const double millimetres = unit ? unit->millimetres : 1;
    const Sampling sampling = sampling_of(file, path, array.sizes[stored], volume.warnings);
    spacing[axis] = sampling.step * millimetres;
    to_ras[3] += to_ras[axis] * (sampling.start * millimetres);
  }
  place_volume(volume, scaled_world(to_ras * grid_placement(spacing, volume.warnings), {-1, -1, 1}));
  volume.is_lps = volume.is_stored_as_ras = true;
  volume.is_time_series = true;
  volume.units = "mm";
}

/// The valid range of the stored integers maps to a range of real values, which each run of voxels has for
/// itself.
struct Scale {
  double valid_min = 0;
  double valid_max = 0;
  std::vector<double> minima;
  std::vector<double> maxima;

  double slope(size_t run) const { return (maxima[run] - minima[run]) / (valid_max - valid_min); }
  bool is_uniform() const {
    return std::equal(minima.begin() + 1, minima.end(), minima.begin()) &&
           std::equal(maxima.begin() + 1, maxima.end(), maxima.begin());
  }
};

/// `limits` is image-min or image-max, which may vary along the image's slowest axes.
std::vector<double> read_limits(const Hdf5File& file, const Hdf5Entry& limits, const Hdf5Entry& image) {
  std::vector<double> numbers = file.numbers(limits);
  if (numbers.size() != 1) {
    const std::vector<std::string> own = axis_names(file, limits);
    const std::vector<std::string> all = axis_names(file, image);
    const auto rank = static_cast<ptrdiff_t>(limits.rank);
    const bool follows_image =
        limits.rank <= image.rank &&
        std::equal(limits.shape.begin(), limits.shape.begin() + rank, image.shape.begin()) &&
        (own.size() < limits.rank || std::equal(own.begin(), own.begin() + rank, all.begin()));
    if (!follows_image) refuse("its {} does not follow the slowest axes of its image", limits.name());
  }
  if (!std::ranges::all_of(numbers, [](double number) { return std::abs(number) < max_real_value; }))
    refuse("its {} holds a number that is not finite, or is past the limit of {}", limits.name(),
           max_real_value);
  return numbers;
}

/// Reals and labels are stored as they are.
std::optional<Scale> read_scale(const Hdf5File& file, const Hdf5Entry& image) {
  const Hdf5Entry* const minima = file.find(image.path + "-min");
  const Hdf5Entry* const maxima = file.find(image.path + "-max");
  if (image.element.kind == ElementType::Kind::real || (minima == nullptr && maxima == nullptr) ||
      file.attribute("/minc-2.0", "class").text.starts_with("label"))
    return std::nullopt;
  if (minima == nullptr || maxima == nullptr) throw BadData("it has only one of image-min and image-max");

  const double span = std::ldexp(1.0, static_cast<int>(8 * image.element.size));
  const double lowest = image.element.kind == ElementType::Kind::signed_integer ? -span / 2 : 0;
  const std::vector<double> valid =
      file.attribute_numbers(image.path, "valid_range",
                             {file.attribute_numbers(image.path, "valid_min", {lowest})[0],
                              file.attribute_numbers(image.path, "valid_max", {lowest + span - 1})[0]});
  const bool is_range =
      std::abs(valid[0]) <= span && std::abs(valid[1]) <= span && std::abs(valid[1] - valid[0]) >= 1;
  if (!is_range)
    refuse("its valid_range, {} to {}, is no range of {}", valid[0], valid[1], element_name(image.element));
  Scale scale{std::min(valid[0], valid[1]), std::max(valid[0], valid[1]), read_limits(file, *minima, image),
              read_limits(file, *maxima, image)};
  if (scale.minima.size() != scale.maxima.size()) throw BadData("its image-min and image-max differ in size");
  return scale;
}

/// Keeps the integers and returns true, if one slope and intercept give all of their real values.
bool read_as_integers(const Hdf5File& file, const Hdf5Entry& image, const StoredArray& array,
                      const Scale& scale, Volume& volume) {
  if (!scale.is_uniform() || !std::isnormal(scale.slope(0))) return false;
  adopt_array(array, file.values(image, array.element), volume, file.progress());
  volume.slope = scale.slope(0);
  volume.intercept = scale.minima[0] - scale.valid_min * volume.slope;
  const Statistics found = volume.overall_statistics(file.progress());
  const double half_step = std::abs(volume.slope) / 2;
  if (found.min >= std::min(scale.minima[0], scale.maxima[0]) - half_step &&
      found.max <= std::max(scale.minima[0], scale.maxima[0]) + half_step)
    return true;
  volume.set_source(nullptr);
  volume.slope = 1;
  volume.intercept = 0;
  return false;
}

/// Returns how many values lay outside the valid range, to which they are clamped.
template <class Real>
size_t apply_scale(const Scale& scale, std::span<Real> values) {
  const size_t run_length = values.size() / scale.minima.size();
  const std::vector<size_t> counts =
      map_chunks(values.size(), values_per_chunk, [&](size_t first, size_t end) {
        size_t clamped = 0;
        while (first < end) {
          const size_t run = first / run_length;
          const double slope = scale.slope(run);
          for (const size_t stop = std::min(end, (run + 1) * run_length); first < stop; ++first) {
            const double valid = std::clamp<double>(values[first], scale.valid_min, scale.valid_max);
            if (valid != values[first]) ++clamped;
            values[first] = static_cast<Real>((valid - scale.valid_min) * slope + scale.minima[run]);
          }
        }
        return clamped;
      });
  return std::reduce(counts.begin(), counts.end());
}

void read_as_reals(const Hdf5File& file, const Hdf5Entry& image, StoredArray array, const Scale& scale,
                   Volume& volume) {
  // A float holds every integer of 16 bits.
  const bool fits_float = array.element.size <= 2;
  array.element = {ElementType::Kind::real, fits_float ? sizeof(float) : sizeof(double)};
  const size_t count = checked_size(array) / array.element.size;
  auto bytes = file.values(image, array.element);
  const size_t clamped = fits_float
                             ? apply_scale(scale, std::span(reinterpret_cast<float*>(bytes.get()), count))
                             : apply_scale(scale, std::span(reinterpret_cast<double*>(bytes.get()), count));
  if (clamped > 0) {
    volume.warnings.push_back(
        fmt::format("{} voxel(s) lie outside its valid_range, {} to {}, and are clamped to it", clamped,
                    scale.valid_min, scale.valid_max));
  }
  adopt_array(array, std::move(bytes), volume, file.progress());
}

Components components_of(const StoredArray& array, const std::vector<std::string>& names) {
  Components components;
  for (size_t axis = 0; axis < names.size(); ++axis) {
    if (names[axis] == "vector_dimension") return {.count = array.sizes[axis], .stride = components.stride};
    if (!is_spatial(names[axis])) components.stride *= array.sizes[axis];
  }
  return {};
}

}  // namespace

void read_minc(const Hdf5File& file, const Hdf5Entry& image, ReadRequest& request, Volume& volume) {
  volume.format = "MINC 2";
  std::vector<std::string> names = axis_names(file, image);
  if (names.size() < image.rank)
    refuse("its MINC image has {} axes, and its dimorder names {}", image.rank, names.size());
  // As in MINC's own library, names beyond the image's axes are ignored.
  names.resize(image.rank);
  std::ranges::reverse(names);
  const StoredArray array = describe_minc_array(image, names);
  place(file, array, names, volume);
  if (file.attribute(image.path, "complete").text.starts_with("false"))
    volume.warnings.emplace_back("its writer did not mark it as complete, so values may be missing");

  if (const std::optional<Scale> scale = read_scale(file, image); !scale) {
    adopt_array(array, file.values(image, array.element), volume, file.progress());
  } else if (!read_as_integers(file, image, array, *scale, volume)) {
    read_as_reals(file, image, array, *scale, volume);
  }
  choose_component(volume, components_of(array, names), request);
}

}  // namespace isolens
