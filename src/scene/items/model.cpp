#include "scene/items/model.h"

#include <climits>

#include "mesh/molecule.h"
#include "scene/draw_list.h"
#include "scene/fields/field_access.h"

namespace isolens {
namespace {

/// The parameters are the atomic number, and 1 if the cell wraps.
Mesh balls_and_sticks(const MeshRecipe& recipe) {
  return element_mesh(*recipe.volume, static_cast<int>(recipe.parameters[0]), recipe.parameters[1] != 0);
}

}  // namespace

std::vector<SceneField> Model::fields() {
  // clang-format off
  return {
      {.name = "atoms", .help = "Show the atoms that the file lists, and their bonds.",
       .access = member<&Model::visible>},
      {.name = "atoms-volume", .form = "N", .help = "The volume whose atoms are shown, counted from 0; by default the first that has any.",
       .min = 0, .max = INT_MAX, .access = member<&Model::source>, .storage = FieldStorage::if_changed},
  };
  // clang-format on
}

void Model::add_draws(const Scene& scene, size_t index, DrawList& list) {
  const Model& model = scene.items.of<Model>()[index];
  const SceneSource* const source = atoms_source(scene, model);
  if (!model.visible || source == nullptr) return;
  for (const int element : elements_of(*source->volume)) {
    list.draws.push_back(
        {.geometry = MeshRecipe{balls_and_sticks, source->volume, {1.0 * element, scene.wrap ? 1.0 : 0.0}},
         .index_to_world = source->volume->index_to_world,
         .colour = element_colour(element)});
  }
}

const SceneSource* atoms_source(const Scene& scene, const Model& model) {
  for (const SceneSource& source : scene.sources) {
    if (source.id == model.source.value_or(source.id) && !source.volume->atoms.empty()) return &source;
  }
  return nullptr;
}

}  // namespace isolens
