// The crop box in the view, with a knob on each face.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "gui/panel.h"
#include "gui/session/cuts.h"
#include "gui/tools/handles.h"
#include "gui/widgets/widgets.h"
#include "gui/workspace.h"
#include "scene/views/slice_layout.h"

namespace isolens::gui {
namespace {

constexpr ImU32 edge_colour = IM_COL32(0xe9, 0xec, 0xf2, 0xb0);

class CropHandles {
 public:
  void draw(Workspace& workspace) {
    Session& session = workspace.session;
    if (!workspace.chrome.tool.is(crop_tool)) return;
    const std::optional<CutTarget> target = cut_target(session);
    if (!target) return workspace.chrome.tool.put_down();
    draw_handles(workspace, [&](const HandleView& shown) { draw_box(session.scene, *target, shown); });
  }

 private:
  void draw_box(Scene& scene, const CutTarget& target, const HandleView& shown) {
    const Volume& volume = *scene.volume(target.source);
    const VoxelBox box = crop_of(scene, target);
    for (const auto& [from, to] : box_edges(box, volume)) shown.draw_edge(from, to, edge_colour);

    std::vector<Face> faces = faces_of(box, volume, shown);
    for (Face& face : faces) {
      const int axis = face.named.axis;
      face.grip = shown.knob(fmt::format("Crop {} {}", "xyz"[axis], face.side == 0 ? "first" : "last"),
                             face.place, knob_radius, "Drag to move this face of the crop box.");
      if (face.grip == Grip::taken) {
        slide_ = Slide(shown, face.centre, volume.index_to_world[axis]);
        place_at_press_ = even_position(volume, box[face.side])[axis];
      }
      if (face.grip != Grip::dragged) continue;
      const glm::dvec3 place(place_at_press_ + slide_.travel(shown));
      move_crop_face(scene, target, axis, face.side, voxel_at_even_position(volume, place)[axis]);
    }
    std::ranges::reverse(faces);
    for (const Face& face : faces)
      shown.draw_knob(face.place, ImGui::GetColorU32(to_imgui(face.named.colour), face.is_behind ? 0.55F : 1),
                      face.grip);
  }

  struct Face {
    NamedAxis named;
    int side;
    glm::dvec3 centre;
    ImVec2 place;
    bool is_behind;
    Grip grip = Grip::none;
  };

  /// Returns the faces, with the nearest first.
  static std::vector<Face> faces_of(const VoxelBox& box, const Volume& volume, const HandleView& shown) {
    const glm::dvec3 middle = glm::dvec3(box[0] + box[1]) / 2.0;
    const auto depth_of = [&](const glm::dvec3& point) {
      return glm::dot(point - world_position(volume, middle), shown.view().forward);
    };
    std::vector<Face> faces;
    for (const NamedAxis& named : named_axes(volume)) {
      for (int side = 0; side < 2; ++side) {
        glm::dvec3 voxel = middle;
        voxel[named.axis] = box[side][named.axis];
        const glm::dvec3 centre = world_position(volume, voxel);
        if (const auto place = shown.place_of(centre))
          faces.push_back({named, side, centre, *place, depth_of(centre) > shown.units_per_point()});
      }
    }
    std::ranges::stable_sort(faces, {}, [&](const Face& face) { return depth_of(face.centre); });
    return faces;
  }

  Slide slide_;
  double place_at_press_ = 0;
};

}  // namespace

Panel crop_handles_panel() { return make_panel<CropHandles>(Place::viewport, "Crop handles"); }

}  // namespace isolens::gui
