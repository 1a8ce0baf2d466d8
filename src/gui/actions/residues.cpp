#include "gui/actions/residues.h"

#include <algorithm>

#include "base/setting_error.h"
#include "gui/actions/camera.h"
#include "gui/session/session.h"
#include "gui/window/chrome.h"
#include "gui/workspace.h"
#include "scene/fields/field_table.h"
#include "scene/map_zone.h"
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
