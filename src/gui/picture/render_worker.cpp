#include "gui/picture/render_worker.h"

#include <cmath>

#include "gui/session/scene_queries.h"
#include "render/interruptible_backend.h"

namespace isolens::gui {

namespace {

/// A count this quick comes with its picture, so that the figures never flicker.
constexpr double quick_count_milliseconds = 1.5;
/// While requests keep coming, counting takes no more than this share of the time.
constexpr double share_for_counting = 0.1;

}  // namespace

RenderWorker::RenderWorker(std::shared_ptr<kernels::Backend> backend, Wake wake)
    : backend_(std::make_shared<InterruptibleBackend>(backend)),
      engine_(backend_),
      preview_(std::move(backend), engine_.pipeline().blocks()),
      wake_(std::move(wake)),
      fetcher_(engine_.pipeline().blocks(),
               [this] {
                 const std::scoped_lock lock(mutex_);
                 has_new_plan_ = true;
                 changed_.notify_all();
               }),
      thread_([this] { work(); }) {}

RenderWorker::~RenderWorker() {
  const std::scoped_lock lock(mutex_);
  is_stopping_ = true;
  if (is_rendering_) backend_->set_interrupted(true);
  changed_.notify_all();
}

void RenderWorker::request(Scene scene, bool is_draft) {
  fetcher_.follow(scene, is_draft);
  const std::scoped_lock lock(mutex_);
  followed_ = has_volume_that_follows_view(scene) ? std::optional(scene) : std::nullopt;
  // Nothing else interrupts, so that a stream of requests, as from a file that never rests, still gives
  // pictures.
  if (is_rendering_ && ((is_draft && yields_to_drafts_) || scene.first_volume()->source != rendered_source_))
    backend_->set_interrupted(true);
  request_ = std::move(scene);
  is_draft_ = is_draft;
  changed_.notify_all();
}

void RenderWorker::load_ahead(std::vector<Scene> scenes) {
  const std::scoped_lock lock(mutex_);
  upcoming_ = std::move(scenes);
  changed_.notify_all();
}

void RenderWorker::add_task(std::function<void(app::Engine&)> task) {
  const std::scoped_lock lock(mutex_);
  tasks_.push_back(std::move(task));
  changed_.notify_all();
}

void RenderWorker::collect(std::chrono::milliseconds patience,
                           const std::function<void(const Result&)>& use) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, patience, [this] { return result_ || !(request_ || is_rendering_); });
  std::optional<Result> result = std::exchange(result_, std::nullopt);
  if (!result) return;
  lock.unlock();
  use(*result);
  result.reset();  // The pipeline may now draw into the same pixels again.
  lock.lock();
  stream_is_lent_ = false;
  changed_.notify_all();
}

bool RenderWorker::is_busy() const {
  const std::scoped_lock lock(mutex_);
  return request_ || is_rendering_ || result_;
}

bool RenderWorker::is_sharpening() const {
  const bool is_reading = !fetcher_.state().is_finished;
  const std::scoped_lock lock(mutex_);
  return is_reading || has_new_plan_;
}

std::optional<RenderWorker::Result> RenderWorker::take_counted() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(counted_, std::nullopt);
}

bool RenderWorker::is_counting() const {
  const std::scoped_lock lock(mutex_);
  return uncounted_ || is_counting_ || counted_;
}

void RenderWorker::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [this] {
      return is_stopping_ || (!stream_is_lent_ && (request_ || has_new_plan_ || !tasks_.empty() ||
                                                   !upcoming_.empty() || is_count_due()));
    });
    if (std::exchange(has_new_plan_, false) && !request_) request_ = followed_;
    if (!tasks_.empty()) {
      run_next_task(lock);
      wake_();
    } else if (is_count_due()) {
      count_last_picture(lock);
      wake_();
    } else if (std::optional<Scene> scene = std::exchange(request_, std::nullopt); scene && !is_stopping_) {
      render_request(lock, std::move(*scene));
      wake_();
    } else if (!is_stopping_) {
      if (!upcoming_.empty()) load_next(lock);
    } else {
      return;
    }
  }
}

void RenderWorker::run_next_task(std::unique_lock<std::mutex>& lock) {
  const auto task = std::move(tasks_.front());
  tasks_.pop_front();
  lock.unlock();
  task(engine_);
  lock.lock();
}

void RenderWorker::load_next(std::unique_lock<std::mutex>& lock) {
  const Scene scene = std::move(upcoming_.front());
  upcoming_.erase(upcoming_.begin());
  const bool is_preview = is_draft_ && preview_.is_needed();
  lock.unlock();
  try {
    is_preview ? preview_.load_ahead(scene) : engine_.pipeline().load_ahead(scene);
    lock.lock();
  } catch (const std::exception&) {
    // Rendering that frame will say what is wrong.
    lock.lock();
    upcoming_.clear();
  }
}

void RenderWorker::count(Result& result) {
  engine_.pipeline().count(result.scene, *result.frame);
  count_time_ = std::chrono::steady_clock::now();
  count_milliseconds_ = result.frame->count_milliseconds;
}

bool RenderWorker::is_count_due() const {
  if (!uncounted_ || is_stopping_) return false;
  const std::chrono::duration<double, std::milli> since = std::chrono::steady_clock::now() - count_time_;
  if (count_milliseconds_ && since.count() * share_for_counting > *count_milliseconds_) return true;
  // Another draft or the exact picture will follow a draft, and must not wait for a slow count.
  return !request_ && (!is_draft_ || !count_milliseconds_);
}

void RenderWorker::count_last_picture(std::unique_lock<std::mutex>& lock) {
  Result result = *std::exchange(uncounted_, std::nullopt);
  is_counting_ = true;
  lock.unlock();
  try {
    count(result);
  } catch (const std::exception& error) {
    result.error = cause_of(error);
  }
  lock.lock();
  is_counting_ = false;
  counted_ = std::move(result);
}

void RenderWorker::render(Result& result, bool is_draft) {
  const DetailFetcher::State detail = fetcher_.state();
  result.is_sharpening = !detail.is_finished;
  result.detail_error = detail.error;
  preview_.follow(result.scene);
  result.is_preview = is_draft && preview_.is_needed();
  const Frame& frame =
      result.frame.emplace(result.is_preview ? preview_.render(result.scene, detail.plan)
                                             : engine_.pipeline().draw(result.scene, detail.plan));
  if (!frame.is_counted && count_milliseconds_ && *count_milliseconds_ < quick_count_milliseconds)
    count(result);
  // The exact picture tells how a first drag would go. Its samples share the surfaces' cost.
  // A first draft mostly tells how long fresh memory takes.
  if (is_draft ? result.number > 1 : !preview_.is_needed())
    preview_.adapt(frame, frame.spent_milliseconds / std::sqrt(result.scene.samples));
}

void RenderWorker::render_request(std::unique_lock<std::mutex>& lock, Scene scene) {
  is_rendering_ = true;
  const bool is_draft = is_draft_;
  if (std::exchange(rendered_source_, scene.first_volume()->source) != scene.first_volume()->source)
    count_milliseconds_.reset();
  yields_to_drafts_ = !is_draft && preview_.is_needed();
  uncounted_.reset();
  lock.unlock();
  const uint64_t revision = scene.revision();
  Result result{.scene = std::move(scene), .revision = revision, .number = ++pictures_begun_};
  bool is_given_up = false;
  try {
    render(result, is_draft);
  } catch (const Cancelled&) {
    is_given_up = true;
  } catch (const std::exception& error) {
    result.frame.reset();
    result.error = cause_of(error);
  }
  lock.lock();
  is_rendering_ = false;
  backend_->set_interrupted(false);
  if (is_given_up) return;
  stream_is_lent_ = result.frame && !result.frame->pixels->is_on_host();
  if (result.frame && !result.frame->is_counted) {
    uncounted_ = result;
    uncounted_->frame->pixels.reset();
  }
  result_ = std::move(result);
  changed_.notify_all();
}

}  // namespace isolens::gui
