#include "kernels/threads.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>

namespace isolens::kernels {
namespace {

enum class Pool { unused, started, lost };

std::atomic<Pool> pool = Pool::unused;

}  // namespace

void forget_threads() {
  if (pool == Pool::started) pool = Pool::lost;
}

bool may_use_threads() {
  if (pool == Pool::unused) pool = Pool::started;
  return pool == Pool::started;
}

void parallel_for(size_t count, const std::function<void(size_t)>& job) {
  // A thread that waits for this loop must not take up a job of an outer one, which may want a lock that it
  // holds.
  if (may_use_threads()) return run_isolated([&] { tbb::parallel_for(size_t{0}, count, job); });
  for (size_t item = 0; item < count; ++item) job(item);
}

void run_isolated(const std::function<void()>& work) {
  if (may_use_threads()) return tbb::this_task_arena::isolate(work);
  work();
}

}  // namespace isolens::kernels
