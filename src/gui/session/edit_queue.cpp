#include "gui/session/edit_queue.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "app/check_scene.h"
#include "base/errors.h"
#include "gui/session/next_scene.h"
#include "gui/session/session.h"

namespace isolens::gui {

// Edits, futures and scenes are released outside the lock throughout, since their destructors may run a
// caller's code, such as the owner of a borrowed array.

std::future<bool> EditQueue::post_volume(SourceId source, std::shared_ptr<const Volume> volume) {
  const auto promise = std::make_shared<std::promise<bool>>();
  std::future<bool> future = promise->get_future();
  auto run = [promise, source, fresh = std::move(volume)](Scene& scene) -> Answer {
    if (!fresh || !fresh->has_voxels()) throw UsageError("the update has no voxels");
    if (!has_source(scene, source))
      throw UsageError(fmt::format("the scene has no source {}", static_cast<uint32_t>(source)));
    if (scene.volume(source) == fresh) fresh->mark_changed();
    replace_volume(scene, source, fresh);
    return [promise] { promise->set_value(true); };
  };
  push({.run = std::move(run),
        .fail = [promise](const std::exception_ptr& error) { promise->set_exception(error); },
        .undoable = Undoable::no,
        .source = source,
        .overtake = [promise] { promise->set_value(false); }});
  return future;
}

void EditQueue::push(Edit edit) {
  std::unique_lock lock(mutex_);
  if (!is_open_) {
    lock.unlock();
    edit.fail(std::make_exception_ptr(WindowClosed()));
    return;
  }
  std::optional<Edit> overtaken;
  const auto earlier = edit.source ? std::ranges::find(waiting_, edit.source, &Edit::source) : waiting_.end();
  if (earlier != waiting_.end()) {
    overtaken = std::move(*earlier);
    waiting_.erase(earlier);
  }
  waiting_.push_back(std::move(edit));
  if (wake_) wake_();
  lock.unlock();
  if (overtaken) overtaken->overtake();
}

std::optional<EditQueue::Edit> EditQueue::pop() {
  const std::scoped_lock lock(mutex_);
  if (waiting_.empty()) return std::nullopt;
  Edit edit = std::move(waiting_.front());
  waiting_.pop_front();
  return edit;
}

void EditQueue::apply(Session& session, bool is_dragging) {
  std::unique_lock lock(mutex_);
  // Later edits wait for the next frame, so that a stream of them cannot keep the window from drawing.
  const size_t count = waiting_.size();
  lock.unlock();
  for (size_t done = 0; done < count; ++done) {
    const std::optional<Edit> edit = pop();
    if (!edit) return;
    Scene scene = session.scene;
    Answer answer;
    try {
      answer = edit->run(scene);
      app::check_scene(scene);
    } catch (...) {
      edit->fail(std::current_exception());
      continue;
    }
    const History::Activity activity{.is_unfinished = is_dragging, .is_playing = session.is_playing};
    const History::State before = session.state();
    session.history.follow(before, activity);
    // A size that was asked for would otherwise give way to the viewport's at once.
    if (scene.width != before.scene.width || scene.height != before.scene.height) session.fit_window = false;
    session.scene = std::move(scene);
    if (edit->undoable == Undoable::yes) {
      session.history.follow(session.state(), activity);
    } else {
      session.history.overlook(before, session.state());
    }
    publish(session.scene);
    answer();
  }
}

void EditQueue::publish(const Scene& scene) {
  // Only this thread writes the pointer, so it can read it with no lock.
  if (*published_ == scene) return;
  std::shared_ptr<const Scene> other = std::make_shared<Scene>(scene);
  const std::scoped_lock lock(mutex_);
  published_.swap(other);
}

Scene EditQueue::published_scene() const {
  const std::scoped_lock lock(mutex_);
  return *published_;
}

void EditQueue::connect(std::function<void()> wake) {
  const std::scoped_lock lock(mutex_);
  wake_ = std::move(wake);
}

bool EditQueue::is_open() const {
  const std::scoped_lock lock(mutex_);
  return is_open_;
}

void EditQueue::close() {
  std::unique_lock lock(mutex_);
  is_open_ = false;
  if (const auto wake = std::exchange(wake_, nullptr)) wake();
  const std::deque<Edit> abandoned = std::exchange(waiting_, {});
  lock.unlock();
  for (const Edit& edit : abandoned) edit.fail(std::make_exception_ptr(WindowClosed()));
}

}  // namespace isolens::gui
