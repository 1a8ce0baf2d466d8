// The part of sources.h that warns of volumes that do not belong together.
#include <fmt/format.h>

#include <glm/geometric.hpp>
#include <glm/vector_relational.hpp>

#include "scene/sources.h"
#include "volume/structure/structure.h"

namespace isolens {
namespace {

/// Symmetry puts density around any model, so only the cells can tell that a map is another crystal's.
std::string describe_other_crystal(const Volume& model, const Volume& map) {
  constexpr double tolerance = 0.02;
  if (!model.structure->cell || !map.crystal) return {};
  const glm::dvec3 own = *model.structure->cell;
  glm::dvec3 cell = map.is_periodic ? map.dims / map.repeats : map.crystal->sampling;
  for (int axis = 0; axis < 3; ++axis) cell[axis] *= glm::length(map.index_to_world[axis]);
  if (glm::all(glm::lessThan(glm::abs(cell - own), tolerance * own))) return {};
  return fmt::format(
      "warning: {} and {} seem to be of different crystals: their cells are {:.1f} x {:.1f} x {:.1f} and "
      "{:.1f} x {:.1f} x {:.1f} Å",
      model.name, map.name, own.x, own.y, own.z, cell.x, cell.y, cell.z);
}

std::string describe_speck(const Volume& smaller, const Volume& larger) {
  return fmt::format("{} is too small to be seen beside {}; check their units", smaller.name, larger.name);
}

}  // namespace

std::string describe_mismatch(const Scene& scene, SourceId source) {
  const Volume& first = *scene.first_volume();
  const Volume& other = *scene.volume(source);
  // A model's grid is only a box around its atoms, which a crystal's map reaches by its symmetry.
  if (first.structure && other.quantity == Quantity::crystal_density)
    return describe_other_crystal(first, other);
  if (other.structure && first.quantity == Quantity::crystal_density)
    return describe_other_crystal(other, first);
  if (first.units != other.units) {
    const auto units = [](const Volume& volume) {
      return volume.units.empty() ? "unknown units" : volume.units;
    };
    return fmt::format("{} is in {} and {} in {}; their coordinates are used as they are", first.name,
                       units(first), other.name, units(other));
  }
  if (first.has_geometry != other.has_geometry) {
    return fmt::format("{} has no geometry, so its voxel indices stand for world coordinates",
                       first.has_geometry ? other.name : first.name);
  }
  const BoundingSphere one = bounding_sphere({.sources = {scene.sources.front()}});
  const BoundingSphere two = bounding_sphere({.sources = {{source, scene.volume(source)}}});
  if (glm::distance(one.centre, two.centre) > one.radius + two.radius)
    return fmt::format("{} and {} do not overlap", first.name, other.name);
  // Beyond this ratio, the smaller volume covers about one pixel of a picture of both.
  constexpr double most_size_ratio = 500;
  if (one.radius > most_size_ratio * two.radius) return describe_speck(other, first);
  if (two.radius > most_size_ratio * one.radius) return describe_speck(first, other);
  return {};
}

}  // namespace isolens
