#include "scene/map_zone.h"

#include <algorithm>

namespace isolens {
namespace {

const Volume* atomic_model(const Scene& scene) {
  const SceneSource* const source = atoms_source(scene, scene.model());
  return source != nullptr && source->volume->structure ? source->volume.get() : nullptr;
}

}  // namespace

std::vector<glm::dvec3> atoms_of_zone(const Scene& scene) {
  const Volume* const model = atomic_model(scene);
  if (model == nullptr || scene.model().residues != all_residues) return chosen_atoms(scene);
  std::vector<glm::dvec3> places(model->atoms.size());
  std::ranges::transform(model->atoms, places.begin(), &Atom::position);
  return places;
}

std::string_view usual_whole_model(const Scene& scene) {
  // Cutting the zone takes longer with each atom, and nobody has asked to wait for it.
  constexpr size_t most_atoms = 20000;
  const Volume* const model = atomic_model(scene);
  const bool has_crystal = std::ranges::any_of(scene.sources, [](const SceneSource& source) {
    return source.volume->quantity == Quantity::crystal_density;
  });
  return has_crystal && model != nullptr && model->atoms.size() <= most_atoms ? all_residues : "";
}

}  // namespace isolens
