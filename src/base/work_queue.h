#pragma once

#include <algorithm>
#include <atomic>
#include <functional>
#include <future>
#include <utility>
#include <vector>

#include "base/chunks.h"

namespace isolens {

/// Hands out numbered pieces of work to a few threads, where each needs too much memory for all to run at
/// once.
class WorkQueue {
 public:
  WorkQueue(size_t count, std::function<void(size_t)> work) : count_(count), work_(std::move(work)) {}

  void run(size_t most_threads) {
    for_each_chunk(std::min(count_, std::max<size_t>(most_threads, 1)), 1,
                   [&](size_t /*first*/, size_t /*end*/) { take_turns(); });
  }

  /// Requests to a server mostly wait, so they get threads of their own, however few cores there are.
  void run_requests(size_t most_threads) {
    constexpr size_t requests_at_once = 8;
    std::vector<std::future<void>> others;
    for (size_t other = 1; other < std::min({count_, most_threads, requests_at_once}); ++other)
      others.push_back(std::async(std::launch::async, [&] { take_turns(); }));
    take_turns();
    for (std::future<void>& other : others) other.get();
  }

 private:
  /// Works until nothing is left. Once any piece throws, no other is begun.
  void take_turns() {
    try {
      for (size_t number = next_++; number < count_; number = next_++) work_(number);
    } catch (...) {
      next_ = count_;
      throw;
    }
  }

  size_t count_;
  std::function<void(size_t)> work_;
  std::atomic<size_t> next_ = 0;
};

}  // namespace isolens
