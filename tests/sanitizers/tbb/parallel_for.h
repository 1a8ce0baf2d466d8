// Found before TBB's own in the `threads` preset. ThreadSanitizer cannot see how a prebuilt TBB hands work
// between threads, and would call all of it a race.
#pragma once

#include <atomic>
#include <cstddef>
#include <future>

namespace tbb {

template <class Job>
void parallel_for(size_t first, size_t end, const Job& job) {
  // Relaxed, so that nothing orders one item before another.
  std::atomic<size_t> next = first;
  const auto work = [&] {
    for (size_t item = 0; (item = next.fetch_add(1, std::memory_order_relaxed)) < end;) job(item);
  };
  std::future<void> other = std::async(end - first > 1 ? std::launch::async : std::launch::deferred, work);
  work();
  other.get();
}

}  // namespace tbb
