#include "gui/state/last_view.h"

#include <utility>

#include "app/files.h"
#include "base/errors.h"
#include "gui/session/scene_queries.h"
#include "io/samples/samples.h"
#include "scene/first_picture.h"

namespace isolens::gui {

namespace fs = std::filesystem;

fs::path last_view_file(const fs::path& state_folder) { return state_folder / "last-view.json"; }

fs::path earlier_view_file(const fs::path& state_folder) { return state_folder / "earlier-view.json"; }

bool is_welcome_view(const Scene& scene) {
  if (scene.sources.empty() || scene.first_volume()->source != default_sample) return false;
  Scene welcome = make_window_scene(scene.first_volume());
  welcome.width = scene.width;
  welcome.height = scene.height;
  return scene == welcome;
}

LastView::LastView(fs::path state_folder) : folder_(std::move(state_folder)) {
  std::error_code ignored;
  has_earlier_view_ = !folder_.empty() && fs::copy_file(last_view_file(folder_), earlier_view_file(folder_),
                                                        fs::copy_options::overwrite_existing, ignored);
}

std::optional<double> LastView::follow(const Scene& scene, double now) {
  if (!can_be_stored(scene) || folder_.empty()) return std::nullopt;
  if (scene != scene_) {
    scene_ = scene;
    is_written_ = is_welcome_view(scene);
  }
  if (is_written_) return std::nullopt;
  if (now < next_write_) return next_write_;
  write();
  next_write_ = now + seconds_between_writes;
  return std::nullopt;
}

void LastView::write() {
  if (std::exchange(is_written_, true)) return;
  std::error_code ignored;
  fs::create_directories(folder_, ignored);
  try {
    app::save_scene_without_hashes(scene_, last_view_file(folder_));
  } catch (const OutputError&) {
    return;  // A read-only home is no reason to interrupt anyone.
  }
}

}  // namespace isolens::gui
