#pragma once

#include <list>
#include <memory>
#include <optional>
#include <string>

#include "core/progress.h"
#include "core/volume.h"
#include "gui/model/background_job.h"

namespace isolens::gui {

/// Opens volumes in the background. The latest request wins.
class VolumeLoader {
 public:
  struct Outcome {
    std::string input;
    /// Null when it failed.
    std::shared_ptr<const Volume> volume;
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

  void open(const std::string& input);
  /// Returns at once. A cancelled load has no outcome.
  void cancel();

  /// Of the load that is under way.
  std::optional<Status> status() const;
  std::optional<Outcome> take_outcome();

 private:
  struct Load {
    Load(std::string name, const Wake& wake);

    std::string input;
    bool is_wanted = true;
    Progress progress;
    BackgroundJob<std::shared_ptr<const Volume>> job;
  };

  Wake wake_;
  /// Only the last can be wanted; the others are winding down.
  std::list<Load> loads_;
};

}  // namespace isolens::gui
