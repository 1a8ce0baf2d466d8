#pragma once

#include <vector>

#include "kernels/backend.h"
#include "kernels/shared/labels/prefix_sums.h"

namespace isolens {

/// Holds a few counts for each row of a grid's bricks, and sums them into the places where the rows write.
class RowCounts {
 public:
  RowCounts(kernels::Backend& backend, size_t rows, size_t kinds);

  /// Call it before each count.
  void start();

  /// A job fills in its counts, and they are sums once `sum` has run.
  kernels::PrefixSums of_kind(size_t kind) const;

  /// Waits for the queued work, and returns the total of each of the first `kinds`.
  std::vector<uint64_t> sum(size_t kinds);
  /// The same for one kind, of which only the first `count` are wanted. The others must be zero.
  uint64_t sum_kind(size_t kind, size_t count);

 private:
  kernels::Backend& backend_;
  size_t groups_per_kind_, kinds_;
  kernels::Buffer<uint32_t> counts_, groups_;
};

}  // namespace isolens
