// Works out something about a volume's voxels in the background, and again when they or the question change.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "gui/jobs/jobs.h"
#include "scene/scene.h"

namespace isolens::gui {

/// Names a source's voxels as they are at one moment, without keeping them in memory.
class VolumeVersion {
 public:
  explicit VolumeVersion(const SceneSource& source)
      : id_(source.id),
        input_(source.volume->source),
        options_(source.volume->read_options),
        volume_(source.volume),
        revision_(source.volume->revision()) {}

  /// A reload or a caller's update gives other voxels of the same origin.
  bool has_origin_of(const VolumeVersion& other) const {
    return id_ == other.id_ && input_ == other.input_ && options_ == other.options_;
  }
  bool operator==(const VolumeVersion& other) const {
    return id_ == other.id_ && volume_.lock() == other.volume_.lock() && revision_ == other.revision_;
  }

 private:
  SourceId id_;
  std::string input_;
  ReadOptions options_;
  std::weak_ptr<const Volume> volume_;
  uint64_t revision_;
};

template <class Question, class Findings>
class Study {
 public:
  /// `earlier` answered another question about the same voxels, or is null.
  using Work = Findings (*)(const Volume& volume, const Question& question, const Findings* earlier,
                            Progress& progress);

  explicit Study(Work work) : work_(work) {}

  /// Call it on each frame. A job runs to its end unless the origin changes, so a stream of updates still
  /// gets answers.
  void follow(const SceneSource& source, const Question& question, Jobs& jobs) {
    const VolumeVersion version(source);
    if (!is_of(source)) {
      job_.cancel();
      findings_.reset();
      asked_.reset();
      failure_.clear();
    }
    take_answer();
    if (!jobs.holds_studies && !job_.is_busy() && asked_ != Asked{version, question}) {
      const auto earlier = asked_ && asked_->version == version && failure_.empty() ? findings_ : nullptr;
      job_.start([work = work_, volume = source.volume, question,
                  earlier](Progress& progress) { return work(*volume, question, earlier.get(), progress); },
                 jobs.wake);
      asked_ = {version, question};
    }
    jobs.awaits_study |= job_.is_busy();
  }

  /// They may answer an earlier question, or be of earlier voxels of the same origin. Null until there are
  /// any.
  const Findings* findings() const { return findings_.get(); }
  bool is_of(const SceneSource& source) const {
    return asked_ && asked_->version.has_origin_of(VolumeVersion(source));
  }
  /// Says why the last question got no answer, or is empty.
  const std::string& failure() const { return failure_; }

 private:
  struct Asked {
    VolumeVersion version;
    Question question;

    bool operator==(const Asked&) const = default;
  };

  void take_answer() {
    try {
      std::optional<Findings> answer = job_.take();
      if (!answer) return;
      findings_ = std::make_shared<const Findings>(std::move(*answer));
      failure_.clear();
    } catch (const std::exception& error) {
      failure_ = cause_of(error);
    }
  }

  Work work_;
  std::optional<Asked> asked_;
  std::shared_ptr<const Findings> findings_;
  std::string failure_;
  LatestJob<Findings> job_;
};

}  // namespace isolens::gui
