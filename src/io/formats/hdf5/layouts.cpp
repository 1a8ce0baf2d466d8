#include "io/formats/hdf5/layouts.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <glm/matrix.hpp>

#include "io/decode/geometry.h"
#include "io/decode/text.h"
#include "io/decode/units.h"
#include "io/formats/map_axes.h"
#include "io/open/first_views.h"

namespace isolens {
namespace {

using Warnings = std::vector<std::string>;

/// Imaris writes its numbers as text. The extents are those of the outer voxels' faces, at every resolution.
std::optional<Hdf5Layout> imaris_layout(const Hdf5File& file, const Hdf5Entry& entry, Warnings& warnings) {
  constexpr std::string_view image = "/DataSetInfo/Image";
  const auto number = [&](std::string_view path, const std::string& name) {
    return to_number<double>(trimmed(file.attribute(path, name).text)).value_or(NAN);
  };
  const std::optional<LengthUnit> unit = find_length_unit(file.attribute(image, "Unit").text);
  Hdf5Layout layout{.units = std::string(unit ? unit->symbol : "um"), .view = image_stack_view};
  for (int axis = 0; axis < 3; ++axis) {
    const double size = number(hdf5_parent(entry.path), fmt::format("ImageSize{}", "XYZ"[axis]));
    const double min = number(image, fmt::format("ExtMin{}", axis));
    const double step = (number(image, fmt::format("ExtMax{}", axis)) - min) / size;
    const bool fits = size >= 1 && size <= static_cast<double>(entry.sizes()[axis]);
    if (!fits || !std::isnormal(step)) {
      warnings.emplace_back(
          "it is from Imaris, but lacks its sizes or extents, so lengths are in voxels and any padding "
          "stays");
      return std::nullopt;
    }
    layout.used_sizes.push_back(static_cast<uint64_t>(size));
    layout.placement[axis][axis] = step;
    layout.placement[3][axis] = min + step / 2;
  }
  return layout;
}

/// Chimera leaves out the attributes that have their defaults.
std::optional<Hdf5Layout> chimera_layout(const Hdf5File& file, const Hdf5Entry& entry, Warnings& warnings) {
  const std::string group = hdf5_parent(entry.path);
  const bool is_from_chimera = group.starts_with("/Chimera/");
  if (!is_from_chimera && file.attribute(group, "step").numbers.size() != 3) return std::nullopt;
  const auto vector = [&](std::string_view path, std::string_view name, const glm::dvec3& usual) {
    const std::vector<double> numbers = file.attribute_numbers(path, name, {usual.x, usual.y, usual.z});
    return glm::dvec3(numbers[0], numbers[1], numbers[2]);
  };
  const std::optional<glm::dmat4> rotation = rotation_about(
      vector(group, "rotation_axis", {0, 0, 1}), file.attribute_numbers(group, "rotation_angle", {0})[0]);
  if (!rotation) warnings.emplace_back("its rotation has no axis or no angle, so it is not turned");
  const glm::dvec3 spacing =
      vector(group, "step", glm::dvec3(1)) * vector(entry.path, "subsample_spacing", glm::dvec3(1));
  Hdf5Layout layout{.units = is_from_chimera ? "angstrom" : "", .view = molecular_view};
  layout.placement = rotation.value_or(glm::dmat4(1)) *
                     cell_directions(vector(group, "cell_angles", glm::dvec3(90)), warnings);
  layout.placement *= grid_placement(spacing, warnings);
  layout.placement[3] = {vector(group, "origin", glm::dvec3(0)), 1};
  return layout;
}

std::optional<Hdf5Layout> eman_layout(const Hdf5File& file, const Hdf5Entry& entry, Warnings& warnings) {
  const std::string group = hdf5_parent(entry.path);
  if (file.attribute(group, "EMAN.apix_x").numbers.empty()) return std::nullopt;
  const auto vector = [&](std::string_view name) {
    glm::dvec3 numbers(0);
    for (int axis = 0; axis < 3; ++axis)
      numbers[axis] = file.attribute_numbers(group, fmt::format("EMAN.{}_{}", name, "xyz"[axis]), {0})[0];
    return numbers;
  };
  Hdf5Layout layout{grid_placement(vector("apix"), warnings), "angstrom", molecular_view};
  layout.placement[3] = {vector("origin"), 1};
  return layout;
}

}  // namespace

std::optional<Hdf5Layout> find_hdf5_layout(const Hdf5File& file, const Hdf5Entry& entry, Warnings& warnings) {
  if (entry.geometry == Hdf5Dataset::Geometry::fiji) {
    const auto [x, y, z] = entry.spacing;
    return Hdf5Layout{grid_placement({x, y, z}, warnings), "um", image_stack_view};
  }
  if (entry.rank != 3) return std::nullopt;
  if (entry.path.starts_with("/DataSet/ResolutionLevel ")) return imaris_layout(file, entry, warnings);
  if (entry.path.starts_with("/MDF/images/")) return eman_layout(file, entry, warnings);
  return chimera_layout(file, entry, warnings);
}

void cut_padding(const Hdf5Layout& layout, StoredArray& array, std::byte* bytes) {
  const std::vector<uint64_t>& used = layout.used_sizes;
  if (used.empty() || used == array.sizes) return;
  const size_t row_size = used[0] * array.element.size;
  for (size_t row = 0; row < used[1] * used[2]; ++row) {
    const size_t stored_row = row / used[1] * array.sizes[1] + row % used[1];
    std::memmove(bytes + row * row_size, bytes + stored_row * array.sizes[0] * array.element.size, row_size);
  }
  array.sizes = used;
}

void place_by_layout(const Hdf5Layout& layout, const StoredArray& array, Volume& volume) {
  // Exchanging two axes of the array exchanges the same two of the world.
  glm::dmat4 exchange(1);
  for (int axis = 0; axis < 3; ++axis) {
    const auto is_faster = [&](size_t other) { return other < array.spatial_axes[axis]; };
    exchange[axis] = glm::dmat4(1)[static_cast<int>(std::ranges::count_if(array.spatial_axes, is_faster))];
  }
  place_volume(volume, glm::transpose(exchange) * layout.placement * exchange);
  volume.units = layout.units;
  volume.suggested_view = layout.view;
}

}  // namespace isolens
