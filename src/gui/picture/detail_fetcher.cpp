#include "gui/picture/detail_fetcher.h"

#include <chrono>
#include <utility>

namespace isolens::gui {
namespace {

/// Each unfinished plan costs a picture, so they come this far apart at first, and then ever further.
constexpr std::chrono::milliseconds first_pause(300);
constexpr std::chrono::milliseconds longest_pause(2400);

}  // namespace

DetailFetcher::DetailFetcher(std::shared_ptr<BlockCache> blocks, Wake on_change)
    : blocks_(std::move(blocks)), on_change_(std::move(on_change)), thread_([this] { work(); }) {}

DetailFetcher::~DetailFetcher() {
  const std::scoped_lock lock(mutex_);
  is_stopping_ = true;
  if (progress_ != nullptr) progress_->cancel();
  changed_.notify_all();
}

void DetailFetcher::follow(Scene scene, bool is_draft) {
  // A draft differs from its exact picture in this alone.
  scene.samples = 1;
  const bool is_needed = has_volume_that_follows_view(scene);
  const std::scoped_lock lock(mutex_);
  const bool is_known = is_needed ? latest_ == scene : !latest_;
  if (is_known && (is_draft || !has_request_)) return;
  const bool has_other_sources = !latest_ || latest_->sources != scene.sources;
  if (progress_ != nullptr && (!is_draft || has_other_sources)) progress_->cancel();
  state_ = {.plan = has_other_sources ? State().plan : state_.plan, .is_finished = !is_needed};
  latest_ = is_needed ? std::optional(std::move(scene)) : std::nullopt;
  has_request_ = is_needed;
  changed_.notify_all();
}

DetailFetcher::State DetailFetcher::state() const {
  const std::scoped_lock lock(mutex_);
  return state_;
}

void DetailFetcher::publish(DetailPlan plan, const Progress& progress) {
  const std::scoped_lock lock(mutex_);
  progress.check();
  if (plan != *state_.plan) state_.plan = std::make_shared<DetailPlan>(std::move(plan));
}

void DetailFetcher::fetch(const Scene& scene, const DetailPlan& earlier, const Progress& progress) {
  std::chrono::milliseconds pause = first_pause;
  auto due = std::chrono::steady_clock::now() + pause;
  const PlanStep show_so_far = [&](const std::function<DetailPlan()>& so_far) {
    if (std::chrono::steady_clock::now() < due) return;
    publish(so_far(), progress);
    on_change_();
    pause = std::min(2 * pause, longest_pause);
    due = std::chrono::steady_clock::now() + pause;
  };
  publish(plan_detail(scene, *blocks_, earlier, progress, show_so_far), progress);
}

void DetailFetcher::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [this] { return is_stopping_ || (has_request_ && latest_); });
    if (is_stopping_ || !latest_) return;
    has_request_ = false;
    Progress progress;
    progress_ = &progress;
    const Scene scene = *latest_;
    const std::shared_ptr<const DetailPlan> earlier = state_.plan;
    lock.unlock();
    std::string error;
    try {
      fetch(scene, *earlier, progress);
    } catch (const std::exception& failure) {
      error = cause_of(failure);
    }
    lock.lock();
    progress_ = nullptr;
    if (progress.is_cancelled()) continue;
    if (!has_request_) state_ = {state_.plan, true, std::move(error)};
    lock.unlock();
    on_change_();
    lock.lock();
  }
}

}  // namespace isolens::gui
