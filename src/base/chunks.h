// Threaded loops over chunks whose bounds do not depend on the thread count, so that sums do not either.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace isolens {

/// Calls `work(first, end)` for each run of `chunk_size` items out of `count`, and rethrows what it throws.
void for_each_chunk(size_t count, size_t chunk_size, const std::function<void(size_t, size_t)>& work);

/// Calls `work` in the same way, and returns its result for each chunk, in order.
template <class Work>
auto map_chunks(size_t count, size_t chunk_size, Work work) {
  std::vector<decltype(work(count, count))> results((count + chunk_size - 1) / chunk_size);
  for_each_chunk(count, chunk_size,
                 [&](size_t first, size_t end) { results[first / chunk_size] = work(first, end); });
  return results;
}

}  // namespace isolens
