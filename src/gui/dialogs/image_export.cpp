#include "gui/dialogs/image_export.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/errors.h"
#include "export/picture.h"
#include "export/video.h"
#include "gui/jobs/render_worker.h"
#include "io/open/file_names.h"
#include "scene/fields/scene_fields.h"

namespace isolens::gui {
namespace {

constexpr double millimetres_per_inch = 25.4;

/// The user has agreed to the name that was typed, but has not seen those with numbers.
void check_numbered_names_are_free(const std::filesystem::path& path, int count) {
  for (int picture = 0; picture < count; ++picture) {
    const std::filesystem::path file = numbered_path(path, picture);
    if (path_exists(file)) throw OutputError(file.string(), "it is there already; choose another name");
  }
}

}  // namespace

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

ImageExport::ImageExport(RenderWorker& worker, Scene scene, std::optional<Animation> animation,
                         std::filesystem::path path, const PngOptions& options)
    : title_(fmt::format("Saved a {} × {} {}", scene.width, scene.height, animation ? "video" : "image")),
      detail_(path.string()) {
  const int numbered = animation && !is_video_path(path) ? picture_count(scene, *animation) : 0;
  if (numbered > 0) {
    title_ = fmt::format("Saved {} images", numbered);
    detail_ = fmt::format("{} to {}", numbered_path(path, 0).string(),
                          numbered_path(path, numbered - 1).filename().string());
    left_by_cancel_ = "The images that were finished are kept.";
  }
  done_ = worker.submit([scene = std::move(scene), animation, path = std::move(path), options, numbered,
                         progress = progress_](Pipeline& pipeline) {
    check_numbered_names_are_free(path, numbered);
    if (animation) {
      save_animation(pipeline, scene, *animation, path, options, *progress);
    } else {
      save_picture(pipeline, scene, path, options, *progress);
    }
  });
}

bool ImageExport::report(Notices& notices) {
  if (!is_ready(done_)) return false;
  try {
    done_.get();
    notices.post(Notice::Kind::success, "image", title_, detail_);
  } catch (const Cancelled&) {
    notices.post(Notice::Kind::hint, "image", "The export was cancelled", left_by_cancel_);
  } catch (const std::exception& error) {
    notices.post(Notice::Kind::error, "image", "The export failed", cause_of(error));
  }
  return true;
}

}  // namespace isolens::gui
