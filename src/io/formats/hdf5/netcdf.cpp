#include "io/formats/hdf5/netcdf.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "base/chunks.h"
#include "base/os/large_memory.h"
#include "io/decode/geometry.h"
#include "io/decode/real_values.h"
#include "io/decode/text.h"
#include "io/decode/units.h"
#include "io/formats/cf_conventions.h"

namespace isolens {
namespace {

using SpatialDimensions = std::array<const Hdf5Dimension*, 3>;

/// Returns x, y, z or t, and otherwise a question mark.
char role_of(const Hdf5Dimension& dimension) {
  const char letter =
      axis_letter_of(is_one_of(lower_case(dimension.axis), "x y z t") ? dimension.axis : dimension.name);
  return letter == '?' && !dimension.positive.empty() ? 'z' : letter;
}

/// Returns why the axes make no grid in space, or nothing if they make one.
std::string objection_to(const SpatialDimensions& axes) {
  for (size_t axis = 0; axis < 3; ++axis) {
    const Hdf5Dimension& dimension = *axes[axis];
    if (dimension.coordinates.empty()) return fmt::format("there are none along {}", "xyz"[axis]);
    if (!is_monotonic(dimension.coordinates))
      return fmt::format("those of {} are not numbers that all rise or all fall", in_quotes(dimension.name));
  }
  const auto is_length = [](const Hdf5Dimension* axis) { return find_length_unit(axis->units).has_value(); };
  const auto is_like_x = [&](const Hdf5Dimension* axis) { return axis->units == axes[0]->units; };
  if (std::ranges::all_of(axes, is_length) || std::ranges::all_of(axes, is_like_x)) return "";
  return fmt::format("their units, {}, {} and {}, are not all lengths", in_quotes(axes[0]->units),
                     in_quotes(axes[1]->units), in_quotes(axes[2]->units));
}

/// An attribute may be signed when the voxels are not.
double as_stored(double value, const Hdf5Dataset& dataset) {
  const ElementType element = dataset.element;
  if (element.kind == ElementType::Kind::real) return mark_as_stored(value, element);
  const bool wraps = dataset.sign == Hdf5Dataset::Sign::unsigned_bits && value < 0;
  return wraps ? value + std::ldexp(1.0, static_cast<int>(8 * element.size)) : value;
}

size_t count_value(const Volume& volume, size_t count, double value) {
  if (std::isnan(value)) return 0;
  constexpr size_t values_per_chunk = 1 << 13;
  size_t total = 0;
  for (const auto found : map_chunks(count, values_per_chunk, [&](size_t first, size_t end) {
         std::vector<double> values(end - first);
         load_values(volume, first, values);
         return std::ranges::count(values, value);
       })) {
    total += static_cast<size_t>(found);
  }
  return total;
}

/// Integers become reals, since only those have NaN.
void blank_values(Volume& volume, size_t count, std::span<const double> marks) {
  const ScalarType type = real_type_for(volume.type);
  std::unique_ptr<std::byte[]> reals;
  if (type != volume.type) {
    require_memory(count * kernels::size_of(type));
    reals = os::allocate_large(count * kernels::size_of(type));
  }
  fill_reals(reals ? reals.get() : volume.owned_bytes().get(), type, count,
             [&](size_t first, std::span<double> values) {
               load_values(volume, first, values);
               blank_marked(values, marks);
             });
  volume.type = type;
  if (reals) volume.set_voxels(std::move(reals));
}

}  // namespace

std::string netcdf_axis_order(const std::vector<Hdf5Dimension>& dimensions) {
  std::string order;
  for (const Hdf5Dimension& dimension : std::views::reverse(dimensions)) order += role_of(dimension);
  if (std::ranges::count(order, 'x') != 1 || std::ranges::count(order, 'y') != 1 ||
      std::ranges::count(order, 'z') > 1)
    return "";
  if (order.find('z') == std::string::npos) {
    // An axis after x and y is more likely one of components.
    size_t place = order.rfind('?', order.find_last_of("xy"));
    if (place == std::string::npos) place = order.find('?');
    order[place == std::string::npos ? order.rfind('t') : place] = 'z';
  }
  std::ranges::replace(order, '?', 't');
  return order;
}

void place_by_coordinates(const std::vector<Hdf5Dimension>& dimensions, const StoredArray& array,
                          Volume& volume) {
  volume.is_time_series = std::ranges::count(dimensions, 't', role_of) > 0;
  SpatialDimensions axes{};
  std::ranges::transform(array.spatial_axes, axes.begin(), [&](size_t axis) { return &dimensions[axis]; });
  if (std::ranges::all_of(axes, [](const Hdf5Dimension* axis) { return axis->coordinates.empty(); })) return;
  if (const std::string objection = objection_to(axes); !objection.empty()) {
    volume.warnings.push_back("its coordinates are not applied, so lengths are in voxels: " + objection);
    return;
  }
  const std::optional<LengthUnit> common = find_length_unit(axes[0]->units);
  std::array<std::vector<double>, 3> coordinates;
  for (int axis = 0; axis < 3; ++axis) {
    const Hdf5Dimension& dimension = *axes[axis];
    const std::optional<LengthUnit> own = find_length_unit(dimension.units);
    double factor = own && common ? own->millimetres / common->millimetres : 1;
    // With depth as z, the world would be a mirror image.
    if (lower_case(dimension.positive) == "down") factor = -factor;
    for (const double coordinate : dimension.coordinates) coordinates[axis].push_back(coordinate * factor);
  }
  // Even coordinates are often written with few digits, which moves them by up to this share of a step.
  constexpr double tolerance = 0.01;
  place_rectilinear(volume, coordinates, tolerance);
  // The conventions write 1 for no unit.
  if (axes[0]->units != "1") volume.units = common ? std::string(common->symbol) : printable(axes[0]->units);
}

void unpack_netcdf_values(const Hdf5Dataset& dataset, Volume& volume) {
  const bool has_scale = std::isnormal(dataset.slope) && std::isfinite(dataset.intercept);
  const double slope = has_scale ? dataset.slope : 1;
  const double intercept = has_scale ? dataset.intercept : 0;
  const size_t count = volume.voxels_per_frame() * static_cast<size_t>(volume.frames);
  const double fill = as_stored(dataset.fill, dataset);
  const double missing = as_stored(dataset.missing, dataset);
  const size_t filled = count_value(volume, count, fill);
  const size_t missed = missing == fill ? 0 : count_value(volume, count, missing);
  if (blanks_marked_voxels(dataset.element, slope, intercept)) {
    if (filled + missed > 0) blank_values(volume, count, std::array{fill, missing});
  } else {
    const auto warn = [&](size_t voxels, std::string_view attribute, double value) {
      if (voxels > 0)
        volume.warnings.push_back(
            fmt::format("{} voxel(s) hold its {}, {}, and count as values", voxels, attribute, value));
    };
    warn(filled, "_FillValue", fill);
    warn(missed, "missing_value", missing);
  }
  volume.slope = slope;
  volume.intercept = intercept;
}

}  // namespace isolens
