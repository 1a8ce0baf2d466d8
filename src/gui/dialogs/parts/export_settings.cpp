#include "gui/dialogs/parts/export_settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "scene/fields/field_table.h"
#include "scene/figure/layout.h"

namespace isolens::gui {

Scene ExportSettings::applied_to(Scene scene) const {
  scene.width = width;
  scene.height = height;
  scene.samples = samples;
  if (is_transparent) {
    scene.background = {0, 0, 0, 0};
  } else if (scene.background.alpha == 0) {
    scene.background = Scene().background;
  }
  return scene;
}

int ExportSettings::pixels_for(double millimetres) const {
  return static_cast<int>(std::lround(millimetres / millimetres_per_inch * dots_per_inch));
}

void ExportSettings::set_width(int pixels) {
  const double longest = scene_field("size").max;
  const double scale = std::min(1.0 * pixels / width, longest / std::max(width, height));
  for (int* const side : {&width, &height}) *side = std::max(1, static_cast<int>(std::lround(*side * scale)));
}

void ExportSettings::suit_figure(const Scene& scene) {
  if (figure_graphics(scene).empty()) return;
  // At this size the type of a figure comes out as the window has shown it.
  set_width(pixels_for(scene.figure.print_width));
  height = std::max(height - static_cast<int>(lay_out(applied_to(scene)).spare_height), 1);
}

std::string ExportSettings::printed_size() const {
  const double pixel = millimetres_per_inch / dots_per_inch;
  return fmt::format("{:.0f} × {:.0f} mm", width * pixel, height * pixel);
}

Scene preview_of(Scene scene, int side) {
  const double scale = std::min(1.0, static_cast<double>(side) / std::max(scene.width, scene.height));
  for (int* const length : {&scene.width, &scene.height})
    *length = std::max(1, static_cast<int>(std::lround(*length * scale)));
  scene.point_radius *= scale;
  scene.softness *= scale;
  return scene;
}

}  // namespace isolens::gui
