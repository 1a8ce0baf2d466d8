#include "base/chunks.h"

#include <algorithm>

#include "kernels/threads.h"

namespace isolens {

void for_each_chunk(size_t count, size_t chunk_size, const std::function<void(size_t, size_t)>& work) {
  kernels::parallel_for((count + chunk_size - 1) / chunk_size, [&](size_t chunk) {
    work(chunk * chunk_size, std::min(count, (chunk + 1) * chunk_size));
  });
}

}  // namespace isolens
