#include "gui/jobs/image_export.h"

#include <fmt/format.h>

#include "app/engine.h"
#include "base/errors.h"
#include "export/video.h"
#include "gui/jobs/background_job.h"
#include "io/open/file_names.h"

namespace isolens::gui {
namespace {

/// The user has agreed to the name that was typed, but has not seen those with numbers.
void check_numbered_names_are_free(const std::filesystem::path& path, int count) {
  for (int picture = 0; picture < count; ++picture) {
    const std::filesystem::path file = numbered_path(path, picture);
    if (path_exists(file)) throw OutputError(file.string(), "it is there already; choose another name");
  }
}

}  // namespace

ImageExport::ImageExport(const BackendChoice& backend, Scene scene, std::optional<Animation> animation,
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
  done_ = std::async(std::launch::async, [backend, scene = std::move(scene), animation,
                                          path = std::move(path), options, numbered, progress = progress_] {
    if (animation) check_animation(scene, *animation);
    check_numbered_names_are_free(path, numbered);
    app::Engine engine(open_backend(backend).backend);
    if (animation) {
      engine.save_animation(scene, *animation, path, options, *progress);
    } else {
      engine.save_picture(scene, path, options, *progress);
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
