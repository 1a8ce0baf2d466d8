// A click chooses the one piece of the selected surface that is kept.
#include "gui/panel.h"
#include "gui/tools/picking.h"

namespace isolens::gui {
namespace {

/// Shows the surface by itself, so that a click passes through whatever hides it.
Scene with_only(Scene scene, size_t surface) {
  for (size_t other = 0; other < scene.surfaces.size(); ++other)
    scene.surfaces[other].visible &= other == surface;
  scene.atoms = false;
  scene.slices.in_3d = Axes::none;
  return scene;
}

class PiecePicker {
 public:
  void draw(Workspace& workspace) {
    const auto pixel = picker_.follow(workspace);
    if (!pixel) return;
    const size_t surface = workspace.session.selected();
    picker_.pick(workspace, with_only(workspace.picture.shown()->scene, surface), *pixel,
                 [surface](const glm::dvec3& point, Workspace& later) {
                   if (surface >= later.session.scene.surfaces.size()) return;
                   PieceFilter& filter = later.session.scene.surfaces[surface].pieces;
                   filter = {filter.min_size, Keep::nearest, point};
                   later.chrome.tool.put_down();
                 });
  }

 private:
  PointPicker picker_{piece_tool, "Click on the selected surface, or press Esc."};
};

}  // namespace

Panel piece_picker_panel() { return make_panel<PiecePicker>(Place::viewport, "Piece picker"); }

}  // namespace isolens::gui
