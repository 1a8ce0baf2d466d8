#include "kernels/threads.h"

#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <catch2/catch_test_macros.hpp>
#include <chrono>
#include <thread>
#include <utility>

namespace isolens::kernels {

TEST_CASE("A thread that waits for an inner loop takes up no job of the outer one", "[kernels]") {
  // It takes three threads or more to go wrong, however few cores there are.
  constexpr int threads = 8;
  const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, threads);
  static thread_local bool is_in_job = false;
  std::atomic<int> nested = 0;
  const auto outer_job = [&](size_t job) {
    nested += std::exchange(is_in_job, true) ? 1 : 0;
    parallel_for(4, [job](size_t item) {
      std::this_thread::sleep_for(std::chrono::microseconds(200 * item * (job % 3)));
    });
    is_in_job = false;
  };
  tbb::task_arena(threads).execute([&] {
    for (int round = 0; round < 60; ++round) parallel_for(12, outer_job);
  });
  CHECK(nested == 0);
}

}  // namespace isolens::kernels
