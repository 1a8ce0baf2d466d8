#pragma once

#include <chrono>
#include <exception>
#include <functional>
#include <future>
#include <list>
#include <new>
#include <optional>
#include <string>
#include <thread>
#include <utility>

#include "base/progress.h"

namespace isolens::gui {

/// Tells the window, from any thread, that there is something new to show.
using Wake = std::function<void()>;

template <class Future>
bool is_ready(const Future& future) {
  return future.valid() && future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

/// Says what went wrong, in words for a person.
inline std::string cause_of(const std::exception& error) {
  return dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? "there is not enough memory" : error.what();
}

/// Runs a function on a thread of its own, and wakes the window once the result can be taken.
/// The destructor waits for it.
template <class Result>
class BackgroundJob {
 public:
  template <class Function>
  BackgroundJob(Function function, Wake wake) {
    std::packaged_task<Result()> task(std::move(function));
    result_ = task.get_future();
    thread_ = std::jthread([run = std::move(task), done = std::move(wake)]() mutable {
      run();
      done();
    });
  }

  bool is_done() const { return is_ready(result_); }
  /// Throws what the function threw.
  Result take() { return result_.get(); }

 private:
  std::future<Result> result_;
  std::jthread thread_;
};

/// Background jobs of which only the latest is wanted. The earlier ones are told to stop, and only the
/// destructor waits for them, since one may be in the middle of a slow read.
template <class Result>
class LatestJob {
 public:
  /// Runs `function(Progress&)`, and lets go of what it holds as soon as it returns.
  template <class Function>
  void start(Function function, const Wake& wake) {
    cancel();
    runs_.emplace_back(std::move(function), wake);
    is_wanted_ = true;
  }
  void cancel() {
    if (std::exchange(is_wanted_, false)) runs_.back().progress.cancel();
    runs_.remove_if([](const Run& run) { return run.job.is_done(); });
  }
  /// Whether there is a result to come, or to take.
  bool is_busy() const { return is_wanted_; }
  /// Gives the latest result once, when it is there. Throws what the function threw.
  std::optional<Result> take() {
    if (!is_wanted_ || !runs_.back().job.is_done()) return std::nullopt;
    is_wanted_ = false;
    std::list<Run> finished;
    finished.splice(finished.end(), runs_, std::prev(runs_.end()));
    return finished.front().job.take();
  }

 private:
  struct Run {
    template <class Function>
    Run(Function function, const Wake& wake)
        : job([this, held = std::move(function)]() mutable { return Function(std::move(held))(progress); },
              wake) {}
    Run(const Run&) = delete;
    Run& operator=(const Run&) = delete;
    ~Run() { progress.cancel(); }

    Progress progress;
    BackgroundJob<Result> job;
  };

  std::list<Run> runs_;
  bool is_wanted_ = false;
};

}  // namespace isolens::gui
