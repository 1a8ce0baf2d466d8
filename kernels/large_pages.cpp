#include "kernels/large_pages.h"

#include <memory>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace isolens::kernels {

void prefer_large_pages([[maybe_unused]] void* block, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr size_t large_page = size_t{2} << 20;
  if (std::align(large_page, large_page, block, bytes) != nullptr)
    madvise(block, bytes - bytes % large_page, MADV_HUGEPAGE);
#endif
}

}  // namespace isolens::kernels
