#include "kernels/cpu/workers.h"

#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "kernels/threads.h"

namespace isolens::kernels::cpu {

struct Workers::Arena {
  tbb::task_arena threads;
};

Workers::Workers(int threads) : arena_(std::make_unique<Arena>()) {
  if (!may_use_threads()) return;
  const int cores = tbb::info::default_concurrency();
  arena_->threads.initialize(threads > 0 ? std::min(threads, cores) : cores);
}

Workers::~Workers() = default;

int Workers::count() const { return may_use_threads() ? arena_->threads.max_concurrency() : 1; }

void Workers::for_each(size_t items, const std::function<void(size_t)>& job) {
  if (!may_use_threads()) return parallel_for(items, job);
  arena_->threads.execute([&] { parallel_for(items, job); });
}

void Workers::for_each_run(size_t items, size_t run_length, const std::function<void(size_t, size_t)>& job) {
  for_each((items + run_length - 1) / run_length,
           [&](size_t run) { job(run * run_length, std::min((run + 1) * run_length, items)); });
}

}  // namespace isolens::kernels::cpu
