#include "scene/items/model.h"

#include <algorithm>
#include <climits>
#include <glm/gtc/matrix_transform.hpp>

#include "base/setting_error.h"
#include "mesh/elements.h"
#include "mesh/molecule.h"
#include "scene/draw_list.h"
#include "scene/fields/field_access.h"
#include "scene/figure/world_lines.h"
#include "scene/map_zone.h"
#include "scene/views/subject.h"
#include "volume/structure/structure.h"

namespace isolens {
namespace {

/// The parameters are the atomic number, 1 if the cell wraps, and 1 for bonds across its faces.
Mesh balls_and_sticks(const MeshRecipe& recipe) {
  return element_mesh(*recipe.volume, static_cast<int>(recipe.parameters[0]), recipe.parameters[1] != 0,
                      recipe.parameters[2] != 0);
}

/// The parameters are the group, and then the members of a StructureLook.
Mesh group_of_structure(const MeshRecipe& recipe) {
  const std::vector<double>& numbers = recipe.parameters;
  return structure_mesh(*recipe.volume,
                        {static_cast<ModelStyle>(numbers[1]),
                         numbers[2] != 0,
                         {numbers.begin() + 4, numbers.end()},
                         numbers[3]},
                        static_cast<int>(numbers[0]));
}

Colour group_colour(int group) {
  constexpr Colour chosen_carbon{0xf0, 0xb8, 0x38};
  constexpr std::array<Colour, chain_colour_count> chains{{{0x5a, 0xb4, 0xa0},
                                                           {0xe8, 0x98, 0x58},
                                                           {0x90, 0x88, 0xd8},
                                                           {0xd8, 0x80, 0xa8},
                                                           {0x98, 0xc0, 0x58},
                                                           {0x68, 0xa8, 0xe0},
                                                           {0xe0, 0xc8, 0x60},
                                                           {0xb8, 0x90, 0x70},
                                                           {0x70, 0xd0, 0xd8},
                                                           {0xd8, 0x70, 0x68}}};
  if (group == chosen_carbon_group) return chosen_carbon;
  return group >= 0 ? element_colour(group) : chains[chain_group(0) - group];
}

const Structure* structure_of(const Scene& scene, const Model& model) {
  const SceneSource* const source = atoms_source(scene, model);
  return source == nullptr ? nullptr : source->volume->structure.get();
}

void set_residues(const SceneField& field, const FieldValue& value, Scene& scene, size_t index) {
  const std::string text = is_none(value) ? "" : to_text(field, value);
  auto& model = owner_at<Model>(scene, index);
  if (scene.sources.empty()) return;
  const Structure* const structure = structure_of(scene, model);
  if (structure == nullptr && !text.empty())
    throw SettingError({SettingName{"residue"}, " needs an atomic model, as ", SettingName{"model"}});
  try {
    const std::vector<size_t> residues =
        is_whole_model(text) ? std::vector<size_t>() : structure->find_residues(text);
    model.residues = text;
    if (index == 0 && !residues.empty())
      face_points(scene, atoms_of_residues(*atoms_source(scene, model)->volume, residues), model.context);
  } catch (const std::invalid_argument& error) {
    throw SettingError(field.name, error.what());
  }
}

FieldValue get_residues(const Scene& scene, size_t index) {
  const Model& model = scene.items.of<Model>()[index];
  if (model.residues == all_residues && structure_of(scene, model) != nullptr) return model.residues;
  return chosen_residues(scene, model).empty() ? FieldValue() : model.residues;
}

void add_cell_outline(const Scene& scene, DrawList& list) {
  const auto periodic = std::ranges::find_if(
      scene.sources, [](const SceneSource& source) { return source.volume->is_periodic; });
  if (periodic == scene.sources.end()) return;
  const Volume& volume = *periodic->volume;
  const glm::dmat4 cell =
      glm::scale(volume.index_to_world, glm::dvec3(volume.dims) / glm::dvec3(volume.repeats));
  // The lines of more cells than this would hide what is in them, so then one stands for all.
  constexpr double most_cells = 64;
  const bool has_few = 1.0 * volume.repeats.x * volume.repeats.y * volume.repeats.z <= most_cells;
  const glm::ivec3 count = has_few ? volume.repeats : glm::ivec3(1);
  for (int index = 0; index < count.x * count.y * count.z; ++index) {
    const glm::ivec3 place(index % count.x, index / count.x % count.y, index / (count.x * count.y));
    list.draws.push_back(outline_draw(scene, glm::translate(cell, glm::dvec3(place))));
  }
}

}  // namespace

std::vector<SceneField> Model::fields() {
  using enum FieldStorage;
  // clang-format off
  return {
      {.name = "atoms", .help = "Show the atoms that the file lists, and their bonds.",
       .access = member<&Model::visible>},
      {.name = "atoms-volume", .form = "N", .help = "The volume whose atoms are shown, counted from 0; by default the first that has any.",
       .min = 0, .max = INT_MAX, .access = member<&Model::source>, .stage = FieldStage::source, .storage = if_changed},
      {.name = "model-style", .help = "How an atomic model is drawn. By itself, a large one is a tube with its ligands, and a small one sticks.",
       .access = member<&Model::style>, .storage = if_changed},
      {.name = "model-colours", .help = "Colour it by element or by chain.",
       .access = member<&Model::colours>, .storage = if_changed},
      {.name = "residue", .form = "LIST", .help = "Centre on these residues, and show the maps only near them: A:170, A:10-20, a name such as NDP, all or none.",
       .access = {set_residues, get_residues}, .scope = FieldScope::mesh, .stage = FieldStage::preset, .storage = if_changed},
      {.name = "residue-context", .form = "LENGTH", .help = "Also show the residues that come this near to them, in ångströms.",
       .min = 0, .max = 1000, .access = member<&Model::context>, .stage = FieldStage::frame, .storage = if_changed},
      {.name = "residue-zone", .form = "LENGTH", .help = "How far from their atoms the maps are shown, in ångströms. 0 shows them whole.",
       .min = 0, .max = 50, .access = member<&Model::zone>, .scope = FieldScope::mesh, .storage = if_changed},
      {.name = "cell", .help = "Outline the unit cell of a periodic grid.",
       .access = member<&Model::shows_cell>, .storage = if_changed},
      {.name = "bonds-across", .help = "Also draw the bonds that cross the faces of its cell.",
       .access = member<&Model::bonds_across>, .storage = if_changed},
  };
  // clang-format on
}

void Model::add_draws(const Scene& scene, size_t index, DrawList& list) {
  const Model& model = scene.items.of<Model>()[index];
  if (model.shows_cell) add_cell_outline(scene, list);
  const SceneSource* const source = atoms_source(scene, model);
  if (!model.visible || source == nullptr) return;
  const std::shared_ptr<const Volume>& volume = source->volume;
  const auto add = [&](MeshRecipe recipe, int group) {
    list.draws.push_back({.geometry = std::move(recipe),
                          .index_to_world = volume->index_to_world,
                          .colour = group_colour(group)});
  };
  if (!volume->structure) {
    for (const int element : elements_of(*volume))
      add({balls_and_sticks, volume, {1.0 * element, scene.wrap ? 1.0 : 0.0, model.bonds_across ? 1.0 : 0.0}},
          std::max(element, 0));
    return;
  }
  const StructureLook look = look_of(scene, model);
  for (const int group : colour_groups(*volume->structure, look)) {
    MeshRecipe recipe{
        group_of_structure,
        volume,
        {1.0 * group, 1.0 * static_cast<int>(look.style), look.by_chain ? 1.0 : 0.0, look.reach}};
    for (const size_t residue : look.chosen) recipe.parameters.push_back(static_cast<double>(residue));
    add(std::move(recipe), group);
  }
}

const SceneSource* atoms_source(const Scene& scene, const Model& model) {
  for (const SceneSource& source : scene.sources) {
    if (source.id == model.source.value_or(source.id) && !source.volume->atoms.empty()) return &source;
  }
  return nullptr;
}

std::vector<size_t> chosen_residues(const Scene& scene, const Model& model) {
  const Structure* const structure = is_whole_model(model.residues) ? nullptr : structure_of(scene, model);
  try {
    return structure == nullptr ? std::vector<size_t>() : structure->find_residues(model.residues);
  } catch (const std::invalid_argument&) {
    // The file has been read anew, and has lost that residue.
    return {};
  }
}

std::vector<glm::dvec3> chosen_atoms(const Scene& scene) {
  const std::vector<size_t> residues = chosen_residues(scene, scene.model());
  return residues.empty() ? std::vector<glm::dvec3>()
                          : atoms_of_residues(*atoms_source(scene, scene.model())->volume, residues);
}

StructureLook look_of(const Scene& scene, const Model& model) {
  constexpr size_t most_atoms_as_sticks = 600;
  const Structure& structure = *structure_of(scene, model);
  StructureLook look{.style = model.style, .chosen = chosen_residues(scene, model)};
  if (!look.chosen.empty()) look.reach = model.context;
  if (look.style == ModelStyle::automatic) {
    const bool has_backbone = std::ranges::any_of(
        structure.residues, [](const Residue& residue) { return residue.trace_atom != Residue::no_atom; });
    const bool is_large = look.chosen.empty() && structure.residue_of_atom.size() > most_atoms_as_sticks;
    look.style = is_large && has_backbone ? ModelStyle::tube : ModelStyle::sticks;
  }
  look.by_chain = model.colours == AtomColours::automatic ? look.style == ModelStyle::tube
                                                          : model.colours == AtomColours::chain;
  return look;
}

}  // namespace isolens
