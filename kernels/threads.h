// The process's pool of threads, which is TBB's.
#pragma once

#include <cstddef>
#include <functional>

namespace isolens::kernels {

/// A forked process calls this first. If its parent has used TBB, it inherits locks that no thread is left to
/// release, so from then on all work runs on the thread that asks for it.
void forget_threads();
/// Ask this before any call of TBB.
bool may_use_threads();

/// Calls `job` for each number below `count`, in any order, and rethrows what it throws.
void parallel_for(size_t count, const std::function<void(size_t)>& job);
/// While this thread waits for the loops within `work`, it takes up no other task. So it may hold a lock that
/// such a task would want.
void run_isolated(const std::function<void()>& work);

}  // namespace isolens::kernels
