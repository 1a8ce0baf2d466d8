// A click chooses the one piece of the selected surface that is kept.
#include "gui/panel.h"
#include "gui/tools/picking.h"

namespace isolens::gui {
namespace {

/// Shows the surface by itself, so that a click passes through whatever hides it.
Scene with_only(Scene scene, ItemId id) {
  for (Surface& surface : scene.surfaces()) surface.visible &= surface.id == id;
  for (Model& model : scene.items.of<Model>()) model.visible = false;
  scene.slices().in_3d = Axes::none;
  return scene;
}

class PiecePicker {
 public:
  void draw(Workspace& workspace) {
    const std::optional<size_t> selected = workspace.session.selected();
    if (!selected && workspace.chrome.tool.is(piece_tool)) workspace.chrome.tool.put_down();
    const auto pixel = picker_.follow(workspace);
    if (!pixel || !selected) return;
    const ItemId id = workspace.session.scene.surfaces()[*selected].id;
    picker_.pick(workspace, with_only(workspace.picture.shown()->scene, id), *pixel,
                 [id](const glm::dvec3& point, Workspace& later) {
                   auto* const surface = later.session.scene.items.find<Surface>(id);
                   if (surface == nullptr) return;
                   PieceFilter& filter = surface->pieces;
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
