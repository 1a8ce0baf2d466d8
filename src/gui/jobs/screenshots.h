#pragma once

#include <filesystem>
#include <list>
#include <string>

#include "gui/common/notices.h"
#include "gui/jobs/background_job.h"
#include "scene/scene.h"

namespace isolens::gui {

class RenderWorker;

/// Renders and writes PNGs in the background. The destructor waits until all are written.
class Screenshots {
 public:
  explicit Screenshots(Wake wake) : wake_(std::move(wake)) {}

  /// An empty folder stands for the working directory.
  std::filesystem::path folder;
  bool embeds_scene = true;

  /// Saves into `folder`, under a name that is free.
  void save(const Scene& scene, RenderWorker& worker);
  /// Says where each finished one went, or why it failed.
  void report(Notices& notices);
  bool is_busy() const { return !jobs_.empty(); }

 private:
  struct Saved {
    std::filesystem::path path;
    int width, height;
  };

  Wake wake_;
  std::list<BackgroundJob<Saved>> jobs_;
};

/// Returns the start of a saved file's name: the volume's name, less its extensions and any troublesome
/// characters.
std::string screenshot_stem(std::string_view volume_name);

}  // namespace isolens::gui
