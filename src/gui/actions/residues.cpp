#include "gui/actions/residues.h"

#include <algorithm>

#include "base/setting_error.h"
#include "gui/actions/camera.h"
#include "gui/session/session.h"
#include "gui/window/chrome.h"
#include "gui/workspace.h"
#include "scene/fields/field_table.h"
#include "volume/structure/structure.h"

namespace isolens::gui {

void choose_residues(Workspace& workspace, const std::string& text) {
  constexpr std::string_view topic = "residue";
  try {
    const SceneField& field = scene_field("residue");
    field.access.set(field, text, workspace.session.scene, 0);
    workspace.chrome.notices.dismiss(topic);
    if (text.empty()) reset_view(workspace);
  } catch (const SettingError& error) {
    workspace.chrome.notices.post(Notice::Kind::hint, topic, "That residue cannot be shown",
                                  error.message().worded(Spelling::keyword));
  }
}

void choose_residue_at(Workspace& workspace, const glm::dvec3& point) {
  const SceneSource* const source = atoms_source(workspace.session.scene, workspace.session.scene.model());
  if (source == nullptr || !source->volume->structure) return;
  const std::vector<Atom>& atoms = source->volume->atoms;
  const auto nearest = std::ranges::min_element(
      atoms, {}, [&](const Atom& atom) { return glm::distance(atom.position, point); });
  const Structure& structure = *source->volume->structure;
  choose_residues(workspace, structure.address_of(structure.residue_of_atom[nearest - atoms.begin()]));
}

}  // namespace isolens::gui
