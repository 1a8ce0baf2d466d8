// Work that takes a while lets other Python threads run, and obeys Ctrl+C.
#pragma once

#include <nanobind/nanobind.h>

#include <chrono>
#include <functional>
#include <future>
#include <type_traits>

#include "base/progress.h"

namespace isolens::python {

/// While one lives, this thread does not hold the GIL.
class ReleasedGil {
 public:
  ReleasedGil() : state_(PyEval_SaveThread()) {}
  ReleasedGil(const ReleasedGil&) = delete;
  ReleasedGil& operator=(const ReleasedGil&) = delete;
  ~ReleasedGil();

 private:
  PyThreadState* state_;
};

/// Calls `is_done` with a time to wait, until it returns true. Throws what a signal's handler raises.
void wait_until(const std::function<bool(std::chrono::milliseconds)>& is_done);

template <class Future>
void wait_for(const Future& future) {
  wait_until(
      [&](std::chrono::milliseconds time) { return future.wait_for(time) == std::future_status::ready; });
}

void run_on_worker(const std::function<void(Progress&)>& work);

/// Returns what `work(Progress&)` does, which must not touch Python. Only the main thread can run signal
/// handlers, and a kernel cannot stop to ask for them, so the work has a thread of its own.
template <class Work, class Result = std::invoke_result_t<Work&, Progress&>>
Result long_call(Work work) {
  std::packaged_task<Result(Progress&)> task(std::move(work));
  run_on_worker(std::ref(task));
  return task.get_future().get();
}

/// The interpreter calls this as it ends. It cancels the long calls of daemon threads, which would otherwise
/// run on while the libraries that they use are torn down.
void stop_other_threads();
/// A forked process calls this, since it has none of them.
void forget_other_threads();

}  // namespace isolens::python
