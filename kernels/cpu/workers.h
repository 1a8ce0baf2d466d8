#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace isolens::kernels::cpu {

/// The threads of one CPU back end.
class Workers {
 public:
  /// Zero threads means every core.
  explicit Workers(int threads);
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers();

  int count() const;
  /// Calls `job` for each item, in any order, and returns when all are done.
  void for_each(size_t items, const std::function<void(size_t item)>& job);
  /// Does the same for work so small that it comes in runs [first, end) of `run_length` items.
  void for_each_run(size_t items, size_t run_length,
                    const std::function<void(size_t first, size_t end)>& job);

 private:
  struct Arena;
  std::unique_ptr<Arena> arena_;
};

}  // namespace isolens::kernels::cpu
