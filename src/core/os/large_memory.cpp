#include "core/os/large_memory.h"

#include <sys/mman.h>
#include <unistd.h>

namespace isolens::os {

uint64_t installed_memory() {
  return static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
}

std::unique_ptr<std::byte[]> allocate_large(size_t size) {
  auto bytes = std::make_unique_for_overwrite<std::byte[]>(size);
#ifdef MADV_HUGEPAGE
  constexpr size_t large_page = size_t{2} << 20;
  void* first = bytes.get();
  if (std::align(large_page, large_page, first, size) != nullptr) {
    madvise(first, size - size % large_page, MADV_HUGEPAGE);
  }
#endif
  return bytes;
}

}  // namespace isolens::os
