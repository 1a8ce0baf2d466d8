#pragma once

#include <chrono>
#include <exception>
#include <list>
#include <optional>
#include <string>

#include "base/progress.h"
#include "gui/jobs/background_job.h"
#include "io/scene/open_scene.h"

namespace isolens::gui {

/// Opens volumes and scenes in the background. The latest request wins.
class VolumeLoader {
 public:
  struct Outcome {
    std::string input;
    ReadOptions options;
    std::chrono::system_clock::time_point start;
    /// This is empty after a failure.
    std::optional<OpenedScene> opened;
    std::exception_ptr failure;
    std::string error;
  };

  struct Status {
    std::string input;
    double fraction = 0;
  };

  explicit VolumeLoader(Wake wake) : wake_(std::move(wake)) {}
  VolumeLoader(const VolumeLoader&) = delete;
  VolumeLoader& operator=(const VolumeLoader&) = delete;
  ~VolumeLoader() { cancel(); }

  /// A raw file that is opened again with a description keeps the additions that it had.
  void open(const std::string& input, const ReadOptions& options = {},
            std::vector<AddedVolume> additions = {});
  /// Returns at once. A cancelled load has no outcome.
  void cancel();

  /// Describes the load that is under way, if there is one.
  std::optional<Status> status() const;
  std::optional<Outcome> take_outcome();

 private:
  struct Load {
    Load(std::string name, ReadOptions read_options, std::vector<AddedVolume> added, const Wake& wake);

    std::string input;
    ReadOptions options;
    std::vector<AddedVolume> additions;
    std::chrono::system_clock::time_point start = std::chrono::system_clock::now();
    bool is_wanted = true;
    Progress progress;
    BackgroundJob<OpenedScene> job;
  };

  Wake wake_;
  /// These remember the last load, if it failed for lack of a description of its voxels.
  std::string undescribed_input_;
  std::vector<AddedVolume> undescribed_additions_;
  /// Only the last can be wanted; the others are winding down.
  std::list<Load> loads_;
};

}  // namespace isolens::gui
