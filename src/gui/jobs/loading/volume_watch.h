#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <vector>

#include "base/os/file_stamp.h"
#include "base/os/unclosed_writes.h"
#include "base/progress.h"
#include "volume/volume.h"

namespace isolens::gui {

/// Decides when one volume's files have changed and are whole again. It looks at their stamps, since network
/// file systems give no word of what another machine writes.
class VolumeWatch {
 public:
  /// How long the files must have been left alone.
  static constexpr double rest_seconds = 0.25;
  /// The wait is longer when there are fewer files than before, since a folder that is being refilled looks
  /// whole after each slice or frame.
  static constexpr double shrunken_rest_seconds = 3;
  /// Files that have had no such rest for `patience_seconds` are read in any pause as long as this.
  static constexpr double pause_seconds = 0.02;
  static constexpr double patience_seconds = 1;

  /// `start` is when the volume began to load.
  VolumeWatch(const Volume& volume, std::chrono::system_clock::time_point start);

  /// Whether the files differ from those that were last read or tried, and now is the time to read them.
  bool has_changed(double now);
  /// The files keep changing, and only frequent looks will find a pause.
  bool awaits_pause() const { return state_ == State::awaiting_pause; }
  /// Returns null if the files cannot be read, or changed meanwhile.
  std::shared_ptr<const Volume> read(Progress& progress);
  /// The newest volume was read in a mere pause, or before its writer had closed it. Once that is over, the
  /// files count as changed.
  bool may_be_partial() const { return may_be_partial_; }

 private:
  using Stamps = std::vector<os::FileStamp>;

  enum class State : uint8_t { usual, awaiting_pause, in_pause };

  Stamps look();
  bool is_in_pause() const { return state_ == State::in_pause; }

  std::shared_ptr<const Volume> description_;
  std::chrono::system_clock::time_point start_;
  std::vector<std::filesystem::path> files_, folders_;
  Stamps folder_stamps_, seen_, tried_;
  std::optional<double> seen_since_, restless_since_;
  State state_ = State::usual;
  size_t loaded_files_ = 0;
  os::UnclosedWrites writes_;
  bool awaits_close_ = false;
  bool may_be_partial_ = false;
};

}  // namespace isolens::gui
