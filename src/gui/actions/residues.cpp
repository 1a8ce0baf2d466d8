#include "gui/actions/residues.h"

#include <algorithm>

#include "base/setting_error.h"
#include "gui/actions/camera.h"
#include "gui/session/session.h"
#include "gui/window/chrome.h"
#include "gui/workspace.h"
#include "scene/fields/field_table.h"
#include "scene/map_zone.h"
#include "scene/surface_points.h"
#include "volume/structure/structure.h"

namespace isolens::gui {

void choose_residues(Workspace& workspace, const std::string& text) {
  constexpr std::string_view topic = "residue";
  try {
    const SceneField& field = scene_field("residue");
    Scene& scene = workspace.session.scene;
    field.access.set(field, text.empty() ? std::string(usual_whole_model(scene)) : text, scene, 0);
    workspace.chrome.notices.dismiss(topic);
    if (is_whole_model(text)) reset_view(workspace);
  } catch (const SettingError& error) {
    const std::string cause = error.what();
    workspace.chrome.notices.post(Notice::Kind::hint, topic, "That residue cannot be shown",
                                  cause.substr(cause.find(' ') + 1));
  }
}

void label_residues(Scene& scene) {
  constexpr size_t most_labels = 12;
  std::vector<size_t> residues = chosen_residues(scene, scene.model());
  if (residues.size() > most_labels) residues = {residues.front(), residues.back()};
  for (const size_t residue : residues) {
    const Volume& volume = *atoms_source(scene, scene.model())->volume;
    const std::string title = volume.structure->title_of(residue);
    if (std::ranges::count(scene.annotations(), title, &Annotation::text) > 0) continue;
    // The label goes to the atom that is nearest to the middle, since the middle itself may be empty.
    const std::vector<glm::dvec3> atoms = atoms_of_residues(volume, std::vector{residue});
    const glm::dvec3 middle = sphere_around(atoms).centre;
    const auto from_middle = [&](const glm::dvec3& atom) { return glm::distance(atom, middle); };
    scene.items.add(Annotation{.text = title, .point = std::ranges::min(atoms, {}, from_middle)});
  }
}

std::optional<NamedResidue> residue_at(const Scene& scene, const glm::dvec3& point) {
  // No ball is larger than this many ångströms.
  constexpr double reach = 3;
  const SceneSource* const source = atoms_source(scene, scene.model());
  if (source == nullptr || !source->volume->structure) return std::nullopt;
  const std::vector<Atom>& atoms = source->volume->atoms;
  const auto nearest = std::ranges::min_element(
      atoms, {}, [&](const Atom& atom) { return glm::distance(atom.position, point); });
  if (glm::distance(nearest->position, point) > reach) return std::nullopt;
  const Structure& structure = *source->volume->structure;
  const size_t residue = structure.residue_of_atom[nearest - atoms.begin()];
  return NamedResidue{structure.address_of(residue), structure.title_of(residue)};
}

}  // namespace isolens::gui
