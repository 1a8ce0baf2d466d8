// The tools that take one click: to pin a label, and to choose a residue.
#include "gui/actions/residues.h"
#include "gui/panel.h"
#include "gui/picture/live_picture.h"
#include "gui/session/session.h"
#include "gui/tools/picking.h"
#include "gui/window/chrome.h"
#include "gui/workspace.h"

namespace isolens::gui {
namespace {

void pin_label(const glm::dvec3& point, Workspace& workspace) {
  Scene& scene = workspace.session.scene;
  const std::optional<NamedResidue> residue = residue_at(scene, point);
  workspace.chrome.text_to_type =
      scene.items
          .add(Annotation{.text = residue ? residue->title : "Label", .point = tidied_point(scene, point)})
          .id;
  workspace.chrome.tool.put_down();
}

void take_residue(const glm::dvec3& point, Workspace& workspace) {
  if (const auto residue = residue_at(workspace.session.scene, point))
    choose_residues(workspace, residue->address);
  workspace.chrome.tool.put_down();
}

struct PointingTools {
  PointPicker pin{pin_tool, "Click on something in the 3D view, or press Esc."};
  PointPicker residue{residue_tool, "Click on an atom, or press Esc."};

  void draw(Workspace& workspace) {
    if (const auto pixel = pin.follow(workspace))
      pin.pick(workspace, workspace.picture.shown()->scene, *pixel, pin_label);
    if (const auto pixel = residue.follow(workspace)) {
      // The atom is meant, and not the map in front of it.
      Scene atoms = workspace.picture.shown()->scene;
      for (View& view : atoms.views) {
        for (const Surface& surface : atoms.surfaces()) view.hidden.push_back(surface.id);
        std::ranges::sort(view.hidden);
      }
      residue.pick(workspace, std::move(atoms), *pixel, take_residue);
    }
  }
};

}  // namespace

Panel pointing_panel() { return make_panel<PointingTools>(Place::viewport, "Pointing"); }

}  // namespace isolens::gui
