#pragma once

#include <chrono>
#include <exception>
#include <list>
#include <optional>
#include <string>

#include "app/open.h"
#include "base/progress.h"
#include "gui/jobs/background_job.h"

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
    /// It may be opened again once the user has described its voxels, or agreed to its URLs.
    bool needs_answer = false;
    /// The request's settings, those of them that did not suit the volume, and those that have no effect.
    SceneSettings settings;
    std::vector<SettingMessage> refusals;
    app::Notes notes;
  };

  struct Status {
    std::string input;
    double fraction = 0;
  };

  explicit VolumeLoader(Wake wake) : wake_(std::move(wake)) {}
  VolumeLoader(const VolumeLoader&) = delete;
  VolumeLoader& operator=(const VolumeLoader&) = delete;
  ~VolumeLoader() { cancel(); }

  /// The settings are applied in the background too, since a level such as 3sigma reads voxels. A raw file
  /// that is opened again with a description keeps the additions and the settings that it had.
  void open(app::Input input, SceneSettings settings = {});
  /// Returns at once. A cancelled load has no outcome.
  void cancel();

  /// Describes the load that is under way, if there is one.
  std::optional<Status> status() const;
  std::optional<Outcome> take_outcome();

 private:
  struct Request {
    app::Input input;
    SceneSettings settings;
  };

  struct Load {
    Load(Request asked, const Wake& wake);

    Request request;
    std::chrono::system_clock::time_point start = std::chrono::system_clock::now();
    bool is_wanted = true;
    Progress progress;
    BackgroundJob<Outcome> job;
  };

  static Outcome load(const Request& request, Progress& progress);

  Wake wake_;
  /// The last request, if it failed for lack of such an answer.
  std::optional<Request> undescribed_;
  /// Only the last can be wanted; the others are winding down.
  std::list<Load> loads_;
};

}  // namespace isolens::gui
