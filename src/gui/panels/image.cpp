#include <fmt/format.h>

#include <array>
#include <cmath>

#include "gui/panel.h"
#include "gui/widgets/colour_control.h"
#include "gui/widgets/dropdowns.h"
#include "gui/widgets/value_controls.h"
#include "gui/widgets/widgets.h"
#include "gui/workspace.h"
#include "scene/fields/field_table.h"

namespace isolens::gui {
namespace {

struct Preset {
  int width, height;
  std::string_view note;
};

constexpr auto presets = std::to_array<Preset>({{1280, 720, "HD"},
                                                {1920, 1080, "Full HD"},
                                                {3840, 2160, "4K"},
                                                {1600, 1200, "4:3"},
                                                {1024, 1024, "Square"},
                                                {2048, 2048, "Large square"},
                                                {1080, 1920, "Portrait"}});

void draw_presets(Workspace& workspace) {
  Scene& scene = workspace.session.scene;
  for (const Preset& preset : presets) {
    const bool is_current =
        !workspace.session.fit_window && scene.width == preset.width && scene.height == preset.height;
    if (menu_row(fmt::format("{} × {}", preset.width, preset.height).c_str(), preset.note, is_current)) {
      scene.width = preset.width;
      scene.height = preset.height;
      workspace.session.fit_window = false;
    }
  }
}

/// `other` follows if there is a ratio, which is `other` over `side`.
void draw_side(Workspace& workspace, const char* name, int& side, int& other, std::optional<double> ratio) {
  const SceneField& field = scene_field("size");
  // The knee gives everyday sizes the middle of the travel.
  const ValueControl control{
      .name = name,
      .help = field.help,
      .scale = {.min = field.min, .max = field.max, .knee = 400, .whole_numbers = true},
      .colour = workspace.session.fit_window ? colours::faint : colours::accent};
  if (const auto pixels = slider_row(control, side, workspace.chrome.notices)) {
    side = static_cast<int>(std::min(*pixels, field.max / ratio.value_or(1)));
    if (ratio) other = static_cast<int>(std::clamp(std::round(side * *ratio), field.min, field.max));
    workspace.session.fit_window = false;
  }
}

/// `aspect` is the height over the width while that is locked. Keeping it stops rounding from wearing it
/// away.
void draw_image_section(Workspace& workspace, std::optional<double>& aspect) {
  Scene& scene = workspace.session.scene;
  const float swatch = ImGui::GetFrameHeight() + ImGui::GetStyle().ItemSpacing.x;
  const float width = std::floor(shared_width(2) - swatch / 2 - px(27));
  if (toggle_button("Fit window", workspace.session.fit_window, width,
                    "Keep the image at the size of the viewport.")) {
    workspace.session.fit_window = !workspace.session.fit_window;
  }
  ImGui::SameLine();
  if (begin_dropdown("Presets", rest_of_row() - swatch - px(54), "Common image sizes.")) {
    draw_presets(workspace);
    ImGui::EndPopup();
  }
  ImGui::SameLine();
  const double shape = 1.0 * scene.height / scene.width;
  if (toggle_button("Lock", aspect.has_value(), rest_of_row() - swatch,
                    "Keep the image's shape while you change its width or height."))
    aspect = aspect ? std::nullopt : std::optional(shape);
  // A preset, the window or an undo may have given it another shape.
  if (aspect && std::abs(scene.width * *aspect - scene.height) > std::max(*aspect, 1.0)) aspect = shape;
  ImGui::SameLine();
  const Colour usual = Scene().background;
  const std::array<Colour, 6> backgrounds{
      {usual, {0, 0, 0}, {0x60, 0x66, 0x72}, {0xe4, 0xe7, 0xec}, {0xff, 0xff, 0xff}, {0, 0, 0, 0}}};
  colour_control("Background", scene.background, backgrounds, "The background: a colour, or transparent.");

  draw_side(workspace, "Width", scene.width, scene.height, aspect);
  draw_side(workspace, "Height", scene.height, scene.width,
            aspect ? std::optional(1 / *aspect) : std::nullopt);
}

}  // namespace

Panel image_panel() {
  return {Place::section, "Image", [aspect = std::optional<double>()](Workspace& workspace) mutable {
            draw_image_section(workspace, aspect);
          }};
}

}  // namespace isolens::gui
