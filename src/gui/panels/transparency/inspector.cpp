// False-colour views of the fragments, and a list of those under the pointer.
#include <fmt/format.h>

#include <array>
#include <cmath>

#include "gui/panels/transparency/inspector.h"
#include "gui/widgets/choices.h"
#include "gui/widgets/ui_report.h"
#include "gui/widgets/value_controls.h"
#include "gui/widgets/widgets.h"
#include "gui/window/picture_points.h"
#include "gui/workspace.h"
#include "scene/fields/field_table.h"

namespace isolens::gui {
namespace {

void draw_view_choice(Workspace& workspace) {
  Scene& scene = workspace.session.scene;
  start_row("Show", scene_field("inspect").help);
  scene.inspection =
      dropdown_choice(enum_table<Inspection>, scene.inspection, {}, rest_of_row()).value_or(scene.inspection);
  if (scene.inspection == Inspection::none || scene.inspection == Inspection::count) return;
  const int last = std::max(layer_count(scene) - 1, 1);
  const ValueControl control{"Layer",
                             scene_field("inspect-layer").help,
                             {.min = 0, .max = static_cast<double>(last), .whole_numbers = true}};
  if (const auto layer = slider_row(control, scene.inspected_layer, workspace.chrome.notices))
    scene.inspected_layer = static_cast<int>(*layer);
}

void draw_table(const FragmentLayers& layers) {
  const bool has_faces = layers.primitive == kernels::Primitive::triangles;
  if (!ImGui::BeginTable("fragments", 4, ImGuiTableFlags_SizingStretchProp)) return;
  const auto draw_row = [](const std::array<std::string, 4>& cells, ImU32 colour) {
    for (const std::string& cell : cells) {
      ImGui::TableNextColumn();
      text(cell, colour);
    }
  };
  draw_row({"", has_faces ? "Face" : "Point", "Depth", has_faces ? "Barycentrics" : "Distance²"},
           colours::muted);
  std::string indices;
  for (int layer = 0; layer < layers.layers && layers.index[layer] >= 0; ++layer) {
    const std::string place = has_faces ? fmt::format("{:.2f} {:.2f} {:.2f}", layers.bary[layer].x,
                                                      layers.bary[layer].y, layers.bary[layer].z)
                                        : fmt::format("{:.3g}", layers.dists[layer]);
    draw_row({std::to_string(layer), std::to_string(layers.index[layer]),
              fmt::format("{:.5g}", layers.zbuf[layer]), place},
             colours::text);
    indices += fmt::format("{} ", layers.index[layer]);
  }
  ImGui::EndTable();
  report_value("fragments", indices);
}

/// The list stays when the pointer leaves the picture, so that it can be scrolled to.
class Inspector {
 public:
  void operator()(Workspace& workspace) {
    draw_view_choice(workspace);
    follow_pointer(workspace);
    if (!listed_) {
      paragraph("Point at the picture to list its fragments.", colours::muted);
      return;
    }
    const bool is_empty = listed_->layers.index.front() < 0;
    text(fmt::format("Pixel {}, {}{}", listed_->pixel.x, listed_->pixel.y, is_empty ? ": no fragments" : ""),
         colours::muted);
    ImGui::PushFont(nullptr, text_size::caption);
    if (!is_empty) draw_table(listed_->layers);
    ImGui::PopFont();
  }

 private:
  struct Listed {
    glm::ivec2 pixel;
    FragmentLayers layers;
  };

  /// A query holds no volume, since a folded section must not keep one alive.
  struct Query {
    Scene settings;
    const Volume* volume;
    uint64_t revision;
    glm::ivec2 pixel;

    bool operator==(const Query&) const = default;
  };

  void follow_pointer(Workspace& workspace) {
    if (answer_.valid()) {
      if (!is_ready(answer_)) return;
      try {
        listed_ = answer_.get();
      } catch (const std::exception& error) {
        workspace.chrome.notices.post(Notice::Kind::error, "inspector", "Could not list the fragments",
                                      cause_of(error));
      }
      answer_ = {};
    }
    const ImGuiIO& io = ImGui::GetIO();
    if (!ImGui::IsMousePosValid() || ImGui::IsAnyMouseDown() || workspace.picture.is_busy() ||
        io.MousePos.x < viewport_area().corner.x)
      return;
    const auto pixel = picture_placement(workspace).pixel_at(in_pixels(io.MousePos));
    const auto view = view_under_pointer(workspace);
    if (!pixel || !view || view->is_on_slices) return;

    Scene scene = workspace.picture.shown()->scene;
    // An opaque picture uses one layer, but what lies behind it is worth listing.
    scene.inspection = Inspection::count;
    Query query{scene, scene.first_volume().get(), scene.revision(), *pixel};
    query.settings.sources.clear();
    if (query == asked_) return;
    asked_ = query;
    answer_ = workspace.picture.worker().submit([scene, at = *pixel](app::Engine& engine) {
      return Listed{at, engine.pipeline().layers(scene, {at.x, at.y, at.x + 1, at.y + 1})};
    });
  }

  std::optional<Query> asked_;
  std::shared_future<Listed> answer_;
  std::optional<Listed> listed_;
};

}  // namespace

std::function<void(Workspace&)> make_inspector() { return Inspector(); }

}  // namespace isolens::gui
