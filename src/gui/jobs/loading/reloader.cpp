#include "gui/jobs/loading/reloader.h"
#include "base/url.h"

#include <algorithm>
#include <cstring>

namespace isolens::gui {
namespace {

using Seconds = std::chrono::duration<double>;

/// The files are looked at this often. Thousands of slices, or a slow disk, are looked at less often, so that
/// looking takes at most the given share of the time.
constexpr double shortest_wait_seconds = 0.4;
constexpr double longest_wait_seconds = 4;
constexpr double usual_share_of_time = 0.005;
constexpr double share_of_time_awaiting_pause = 0.1;

double seconds() { return Seconds(std::chrono::steady_clock::now().time_since_epoch()).count(); }

/// A reload is skipped when this holds, so that touching a file, or saving a picture among the slices,
/// disturbs nothing.
bool shows_the_same(const Volume& a, const Volume& b) {
  const auto facts = [](const Volume& volume) {
    return std::tie(volume.dims, volume.frames, volume.frame_names, volume.type, volume.slope,
                    volume.intercept, volume.index_to_world, volume.has_geometry, volume.is_lps, volume.units,
                    volume.is_periodic, volume.has_mask, volume.channels);
  };
  const auto is_same_atom = [](const Atom& x, const Atom& y) {
    return x.atomic_number == y.atomic_number && x.position == y.position;
  };
  // Voxels that are read on demand cannot be compared, since the old ones are gone with their file.
  return a.owned_bytes() && b.owned_bytes() && facts(a) == facts(b) && !a.stretch && !b.stretch &&
         std::ranges::equal(a.atoms, b.atoms, is_same_atom) &&
         std::memcmp(a.owned_bytes().get(), b.owned_bytes().get(), a.bytes_per_frame() * a.frames) == 0;
}

}  // namespace

Reloader::Reloader(Wake wake) : wake_(std::move(wake)), thread_([this] { work(); }) {}

Reloader::~Reloader() {
  const std::scoped_lock lock(mutex_);
  is_stopping_ = true;
  for (const auto& entry : entries_) entry->progress.cancel();
  changed_.notify_all();
}

void Reloader::follow(const std::vector<SceneSource>& sources, std::chrono::system_clock::time_point start) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(entries_, [&](const auto& entry) {
    const bool is_closed = std::ranges::count(sources, entry->volume.lock(), &SceneSource::volume) == 0;
    if (is_closed) entry->progress.cancel();
    return is_closed;
  });
  for (const SceneSource& source : sources) {
    const std::shared_ptr<const Volume>& volume = source.volume;
    const auto watches_it = [&](const auto& entry) { return entry->volume.lock() == volume; };
    if (volume->source.empty() || is_url(volume->source) || volume->is_sample() ||
        std::ranges::any_of(entries_, watches_it))
      continue;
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
    const double wait = awaits_pause
                            ? std::max(looking / share_of_time_awaiting_pause, VolumeWatch::pause_seconds / 2)
                            : std::max(looking / usual_share_of_time, shortest_wait_seconds);
    changed_.wait_for(lock, Seconds(std::min(wait, longest_wait_seconds)), [this] { return is_stopping_; });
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
