#include "python/bindings/long_calls.h"

#include <optional>
#include <set>
#include <thread>

namespace isolens::python {
namespace {

constexpr std::chrono::milliseconds time_between_looks(20);

// The GIL guards these two.
std::set<Progress*> running;
std::optional<std::thread::id> last_thread;

[[noreturn]] void sleep_for_ever() {
  while (true) std::this_thread::sleep_for(std::chrono::hours(1));
}

void sleep_if_stopped() {
  if (!last_thread || last_thread == std::this_thread::get_id()) return;
  const ReleasedGil released;
  sleep_for_ever();
}

}  // namespace

ReleasedGil::~ReleasedGil() {
  try {
    PyEval_RestoreThread(state_);
  } catch (...) {
    // Before 3.14, an interpreter that is ending unwinds the thread from here, which would abort the process.
    sleep_for_ever();
  }
}

void wait_until(const std::function<bool(std::chrono::milliseconds)>& is_done) {
  while (true) {
    if (const ReleasedGil released; is_done(time_between_looks)) return;
    if (PyErr_CheckSignals() != 0) throw nanobind::python_error();
  }
}

void run_on_worker(const std::function<void(Progress&)>& work) {
  sleep_if_stopped();
  Progress progress;
  const std::future<void> done = std::async(std::launch::async, work, std::ref(progress));
  running.insert(&progress);
  try {
    wait_for(done);
  } catch (...) {
    progress.cancel();
    {
      const ReleasedGil released;
      done.wait();
    }
    running.erase(&progress);
    throw;
  }
  running.erase(&progress);
  sleep_if_stopped();
}

void stop_other_threads() {
  last_thread = std::this_thread::get_id();
  for (Progress* const progress : running) progress->cancel();
  while (!running.empty()) {
    const ReleasedGil released;
    std::this_thread::sleep_for(time_between_looks);
  }
}

void forget_other_threads() { running.clear(); }

}  // namespace isolens::python
