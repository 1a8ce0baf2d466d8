// Clicks choose the pieces of the selected surface that are kept, or those that go.
#include <imgui.h>
#include "gui/panel.h"
#include "gui/tools/picking.h"
#include "gui/tools/point_marks.h"

namespace isolens::gui {
namespace {

/// Shows the surface by itself, so that a click passes through whatever hides it.
Scene with_only(Scene scene, ItemId id) {
  for (Surface& surface : scene.surfaces()) surface.visible &= surface.id == id;
  for (Model& model : scene.items.of<Model>()) model.visible = false;
  for (LabelMap& map : scene.label_maps()) map.visible = false;
  scene.slices().in_3d = Axes::none;
  return scene;
}

class PiecePicker {
 public:
  void draw(Workspace& workspace) {
    ActiveTool& tool = workspace.chrome.tool;
    const std::optional<size_t> selected = workspace.session.selected();
    if (!selected && (tool.is(piece_tool) || tool.is(remove_tool))) tool.put_down();
    const auto kept = keeper_.follow(workspace);
    const auto removed = remover_.follow(workspace);
    if (!tool.is(piece_tool)) marked_.clear();
    if (!selected) return;

    Surface& surface = workspace.session.scene.surfaces()[*selected];
    const ItemId id = surface.id;
    if (kept) {
      keeper_.pick(workspace, with_only(workspace.picture.shown()->scene, id), *kept,
                   [this](const glm::dvec3& point, Workspace& /*later*/) { marked_.push_back(point); });
    }
    if (removed) {
      remover_.pick(workspace, with_only(workspace.picture.shown()->scene, id), *removed,
                    [id](const glm::dvec3& point, Workspace& later) {
                      if (auto* const found = later.session.scene.items.find<Surface>(id))
                        found->pieces.removed_points.push_back(point);
                    });
    }
    draw_point_marks(workspace, marked_, false);
    // The other pieces must stay in view for as long as more are to be clicked.
    if (marked_.empty() || keeper_.is_waiting() || ImGui::GetIO().KeyShift) return;
    keep_marked(surface.pieces);
    tool.put_down();
  }

 private:
  void keep_marked(PieceFilter& filter) const {
    filter.keep = Keep::nearest;
    filter.point = marked_.front();
    filter.kept_points.assign(marked_.begin() + 1, marked_.end());
  }

  static constexpr std::string_view advice =
      "Only the surface that is selected under Isosurface takes clicks. Esc leaves the tool.";
  PointPicker keeper_{piece_tool, advice};
  PointPicker remover_{remove_tool, advice};
  std::vector<glm::dvec3> marked_;
};

}  // namespace

Panel piece_picker_panel() { return make_panel<PiecePicker>(Place::viewport, "Piece picker"); }

}  // namespace isolens::gui
