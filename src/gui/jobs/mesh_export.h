#pragma once

#include <filesystem>
#include <future>
#include <memory>
#include <string>
#include <vector>

#include "gui/common/notices.h"
#include "gui/jobs/background_job.h"
#include "io/writers/mesh_finish.h"
#include "io/writers/write_mesh.h"

namespace isolens::gui {

class RenderWorker;

inline bool is_for_printing(const MeshFormat& format) { return format.extension == ".stl"; }

/// Extracts a scene's surfaces on the render thread, and writes them on a thread of their own. The file is
/// finished even if the window closes first: whichever of this and the worker goes last waits for it.
class MeshExport {
 public:
  MeshExport(std::filesystem::path path, Scene scene, const MeshOptions& options, RenderWorker& worker,
             Wake wake, const MeshFinish& finish = {}, bool is_split = false);

  const std::filesystem::path& path() const { return path_; }
  double fraction() const { return progress_->fraction(); }
  void cancel() { progress_->cancel(); }

  /// Once it has ended, says how and returns true. It is then of no more use.
  bool report(Notices& notices, std::string_view topic);

 private:
  struct Saved {
    /// Words such as "1,200 triangles", followed for a print by its size.
    std::string amount;
    std::vector<std::string> warnings;
    bool is_split = false;
    /// Only a print is checked for this.
    bool is_closed = false;
  };
  using Writing = std::unique_ptr<BackgroundJob<Saved>>;

  static Saved write(const std::filesystem::path& path, const Scene& scene, std::vector<Mesh> meshes,
                     const MeshOptions& options, const MeshFinish& finish, bool is_split, Progress& progress);

  std::filesystem::path path_;
  std::shared_ptr<Progress> progress_ = std::make_shared<Progress>();
  std::future<Writing> extraction_;
  Writing writing_;
};

}  // namespace isolens::gui
