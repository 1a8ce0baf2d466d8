#include "gui/jobs/loading/volume_watch.h"

#include <algorithm>
#include <set>
#include <utility>

#include "gui/session/next_scene.h"
#include "io/open/open_volume.h"
#include "io/open/volume_files.h"

namespace isolens::gui {
namespace {

namespace fs = std::filesystem;

std::vector<os::FileStamp> stamps_of(const std::vector<fs::path>& paths) {
  std::vector<os::FileStamp> stamps(paths.size());
  std::ranges::transform(paths, stamps.begin(), os::stamp_of);
  return stamps;
}

/// Another file has taken the name of a volume's only one, as when a writer renames what it has finished.
bool is_replaced(const std::vector<os::FileStamp>& before, const std::vector<os::FileStamp>& after) {
  return before.size() == 1 && after.size() == 1 && before.front().identity != after.front().identity;
}

}  // namespace

VolumeWatch::VolumeWatch(const Volume& volume, std::chrono::system_clock::time_point start)
    : description_(without_voxels(volume)), start_(start) {}

VolumeWatch::Stamps VolumeWatch::look() {
  // Which files there are can only change with a header or a folder, so at rest none is opened or listed.
  Stamps folder_stamps = stamps_of(folders_);
  if (!folders_.empty() && folder_stamps == folder_stamps_ && stamps_of(files_) == seen_) return seen_;
  files_ = files_of(*description_);
  writes_.follow(files_);
  std::set<fs::path> folders{description_->source};
  for (const fs::path& file : files_) folders.insert(file.parent_path() / ".");
  if (!std::ranges::equal(folders, folders_)) folder_stamps.clear();
  folders_.assign(folders.begin(), folders.end());
  folder_stamps_ = std::move(folder_stamps);
  return stamps_of(files_);
}

bool VolumeWatch::has_changed(double now) {
  Stamps stamps = look();
  if (!seen_since_) {
    loaded_files_ = stamps.size();
    const auto is_older = [&](const os::FileStamp& stamp) { return stamp.changed < start_; };
    may_be_partial_ = !std::ranges::all_of(stamps, is_older);
    if (!may_be_partial_) tried_ = stamps;
  }
  // Writes through a memory map may leave no new stamp.
  if (!writes_.has_any() && std::exchange(awaits_close_, false)) tried_.clear();
  const bool was_replaced = is_replaced(seen_, stamps);
  const bool is_shrunken = stamps.size() < loaded_files_;
  if (!restless_since_ || (is_shrunken && stamps.size() != seen_.size())) restless_since_ = now;
  if (!seen_since_ || stamps != seen_) {
    seen_ = std::move(stamps);
    seen_since_ = now;
  }

  state_ = State::usual;
  const double rest = now - *seen_since_;
  if (seen_ == tried_ || rest >= (is_shrunken ? shrunken_rest_seconds : rest_seconds)) {
    restless_since_.reset();
    return seen_ != tried_;
  }
  if (now - *restless_since_ < (is_shrunken ? shrunken_rest_seconds : patience_seconds)) return false;
  state_ = rest >= pause_seconds || was_replaced ? State::in_pause : State::awaiting_pause;
  if (is_in_pause()) restless_since_ = now;
  return is_in_pause();
}

std::shared_ptr<const Volume> VolumeWatch::read(Progress& progress) {
  // A write that is under way may leave no later stamp, so what a pause gave is read again at rest.
  if (!is_in_pause()) tried_ = seen_;
  awaits_close_ = writes_.has_any();
  // With the file gone, its name might open a built-in sample.
  if (os::stamp_of(description_->source) == os::FileStamp{}) return nullptr;
  try {
    auto volume = open_volume(description_->source, progress, description_->read_options);
    const Stamps after = look();
    if (after != seen_ && !(is_in_pause() && is_replaced(seen_, after))) return nullptr;
    loaded_files_ = seen_.size();
    may_be_partial_ = is_in_pause() || awaits_close_;
    return volume;
  } catch (const std::exception&) {
    return nullptr;
  }
}

}  // namespace isolens::gui
