#pragma once

#include <optional>
#include <vector>

#include "base/enum_table.h"
#include "mesh/structure_meshes.h"
#include "scene/items/item.h"

namespace isolens {

struct SceneSource;

template <>
inline constexpr auto enum_table<ModelStyle> =
    std::to_array<EnumEntry<ModelStyle>>({{ModelStyle::automatic, "auto", "Automatic"},
                                          {ModelStyle::sticks, "sticks", "Sticks"},
                                          {ModelStyle::ball_and_stick, "ball-and-stick", "Balls and sticks"},
                                          {ModelStyle::balls, "balls", "Balls"},
                                          {ModelStyle::tube, "tube", "Backbone tube"}});

enum class AtomColours : uint8_t { automatic, element, chain };

template <>
inline constexpr auto enum_table<AtomColours> =
    std::to_array<EnumEntry<AtomColours>>({{AtomColours::automatic, "auto", "Automatic"},
                                           {AtomColours::element, "element", "Element"},
                                           {AtomColours::chain, "chain", "Chain"}});

/// The atoms that a source lists. Those of a grid's file are balls and sticks, and an atomic model has
/// styles.
struct Model : Item {
  /// A density and its potential list the same atoms, so with none the first source that has any speaks for
  /// all.
  std::optional<SourceId> source;
  bool visible = false;
  ModelStyle style = ModelStyle::automatic;
  AtomColours colours = AtomColours::automatic;
  /// It names the residues that are looked at, as Structure::find_residues takes them. It is empty for all.
  std::string residues;
  /// Other residues are shown if they come this near to those. Lengths are in ångströms.
  double context = 3.5;
  /// Surfaces are shown only this near to them. Zero shows the whole.
  double zone = 2;
  /// These two apply to periodic grids.
  bool shows_cell = false;
  bool bonds_across = false;

  static constexpr ItemKind kind{.list = "models", .is_built_in = true};
  static std::vector<SceneField> fields();
  static void add_draws(const Scene& scene, size_t index, DrawList& list);
  bool operator==(const Model&) const = default;
};

/// The source whose atoms the model shows. Null when there are none to show.
const SceneSource* atoms_source(const Scene& scene, const Model& model);

/// The places of the chosen residues among those of the model. There are none if the text matches nothing.
std::vector<size_t> chosen_residues(const Scene& scene, const Model& model);
std::vector<glm::dvec3> chosen_atoms(const Scene& scene);

/// Settles what is automatic. The model must show a source that has a structure.
StructureLook look_of(const Scene& scene, const Model& model);

}  // namespace isolens
