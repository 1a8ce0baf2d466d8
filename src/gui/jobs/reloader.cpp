#include "gui/jobs/reloader.h"

#include <algorithm>
#include <cstring>
#include <set>

#include "gui/session/next_scene.h"
#include "io/open/open_volume.h"
#include "io/open/volume_files.h"

namespace isolens::gui {
namespace {

namespace fs = std::filesystem;
using Seconds = std::chrono::duration<double>;

double seconds() { return Seconds(std::chrono::steady_clock::now().time_since_epoch()).count(); }

std::vector<os::FileStamp> stamps_of(const std::vector<fs::path>& paths) {
  std::vector<os::FileStamp> stamps(paths.size());
  std::ranges::transform(paths, stamps.begin(), os::stamp_of);
  return stamps;
}

/// Another file has taken the name of a volume's only one, as when a writer renames what it has finished.
bool is_replaced(const std::vector<os::FileStamp>& before, const std::vector<os::FileStamp>& after) {
  return before.size() == 1 && after.size() == 1 && before.front().identity != after.front().identity;
}

/// So that touching a file, or saving a picture among the slices, disturbs nothing.
bool shows_the_same(const Volume& a, const Volume& b) {
  const auto facts = [](const Volume& volume) {
    return std::tie(volume.dims, volume.frames, volume.frame_names, volume.type, volume.slope,
                    volume.intercept, volume.index_to_world, volume.has_geometry, volume.is_lps, volume.units,
                    volume.is_periodic);
  };
  const auto is_same_atom = [](const Atom& x, const Atom& y) {
    return x.atomic_number == y.atomic_number && x.position == y.position;
  };
  return facts(a) == facts(b) && std::ranges::equal(a.atoms, b.atoms, is_same_atom) &&
         std::memcmp(a.data.get(), b.data.get(), a.bytes_per_frame() * a.frames) == 0;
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

Reloader::Reloader(Wake wake) : wake_(std::move(wake)), thread_([this] { work(); }) {}

Reloader::~Reloader() {
  const std::scoped_lock lock(mutex_);
  is_stopping_ = true;
  for (const auto& entry : entries_) entry->progress.cancel();
  changed_.notify_all();
}

void Reloader::follow(const std::vector<std::shared_ptr<const Volume>>& volumes,
                      std::chrono::system_clock::time_point start) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(entries_, [&](const auto& entry) {
    const bool is_closed = std::ranges::find(volumes, entry->volume.lock()) == volumes.end();
    if (is_closed) entry->progress.cancel();
    return is_closed;
  });
  for (const auto& volume : volumes) {
    const auto watches_it = [&](const auto& entry) { return entry->volume.lock() == volume; };
    if (volume->format == "built-in sample" || std::ranges::any_of(entries_, watches_it)) continue;
    entries_.push_back(std::make_shared<Entry>(volume, start));
    changed_.notify_all();
  }
}

std::vector<Reloader::Reload> Reloader::take() {
  const std::scoped_lock lock(mutex_);
  std::vector<Reload> reloads;
  for (const auto& entry : entries_) {
    if (!entry->fresh) continue;
    reloads.push_back(
        {entry->volume.lock(), std::exchange(entry->fresh, nullptr), entry->fresh_may_be_partial});
    entry->volume = reloads.back().fresh;
    entry->volume_may_be_partial = entry->fresh_may_be_partial;
  }
  return reloads;
}

bool Reloader::may_be_partial(const Volume& volume) const {
  const std::scoped_lock lock(mutex_);
  return std::ranges::any_of(entries_, [&](const auto& entry) {
    return entry->volume_may_be_partial && entry->volume.lock().get() == &volume;
  });
}

void Reloader::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [this] { return is_stopping_ || !entries_.empty(); });
    if (is_stopping_) return;
    double looking = 0;
    bool awaits_pause = false;
    for (const auto& entry : std::vector(entries_)) {
      lock.unlock();
      const double now = seconds();
      const bool has_changed = entry->watch.has_changed(now);
      looking += seconds() - now;
      if (!std::exchange(entry->has_looked, true)) mark_newest(*entry, entry->watch.may_be_partial());
      if (has_changed) reload(*entry);
      awaits_pause |= entry->watch.awaits_pause();
      lock.lock();
    }
    // Thousands of slices, or a slow disk, are looked at less often.
    const double wait =
        awaits_pause ? std::max(10 * looking, VolumeWatch::pause_seconds / 2) : std::max(200 * looking, 0.4);
    changed_.wait_for(lock, Seconds(std::min(wait, 4.0)), [this] { return is_stopping_; });
  }
}

void Reloader::reload(Entry& entry) {
  std::shared_ptr<const Volume> fresh = entry.watch.read(entry.progress);
  if (!fresh) return;
  std::unique_lock lock(mutex_);
  const std::shared_ptr<const Volume> newest = entry.fresh ? entry.fresh : entry.volume.lock();
  lock.unlock();
  if (!newest) return;
  if (shows_the_same(*newest, *fresh)) {
    // What equals a whole volume is whole.
    if (!entry.watch.may_be_partial()) mark_newest(entry, false);
    return;
  }
  lock.lock();
  entry.fresh = std::move(fresh);
  entry.fresh_may_be_partial = entry.watch.may_be_partial();
  wake_();
}

void Reloader::mark_newest(Entry& entry, bool may_be_partial) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(entry.newest_may_be_partial(), may_be_partial) != may_be_partial) wake_();
}

}  // namespace isolens::gui
