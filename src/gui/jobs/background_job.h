#pragma once

#include <chrono>
#include <exception>
#include <functional>
#include <future>
#include <new>
#include <string>
#include <thread>
#include <utility>

#include "base/progress.h"

namespace isolens::gui {

/// Tells the window, from any thread, that there is something new to show.
using Wake = std::function<void()>;

template <class Result>
bool is_ready(const std::future<Result>& future) {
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

/// A background job that is told to stop before it is waited for.
template <class Result>
struct StoppableJob {
  template <class Function>
  StoppableJob(Function function, const Wake& wake)
      : job([this, run = std::move(function)] { return run(progress); }, wake) {}
  StoppableJob(const StoppableJob&) = delete;
  StoppableJob& operator=(const StoppableJob&) = delete;
  ~StoppableJob() { progress.cancel(); }

  Progress progress;
  BackgroundJob<Result> job;
};

}  // namespace isolens::gui
