#include "base/os/large_memory.h"

#include <sys/mman.h>
#include <unistd.h>
#include <memory>

#include <algorithm>
#include <fstream>

namespace isolens::os {

uint64_t installed_memory() {
  return static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
}

uint64_t resident_memory() {
  uint64_t reserved = 0;
  uint64_t resident = 0;
  uint64_t of_files = 0;
  std::ifstream("/proc/self/statm") >> reserved >> resident >> of_files;
  return (resident - std::min(resident, of_files)) * static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
}

void prefer_large_pages([[maybe_unused]] std::span<std::byte> bytes) {
#ifdef MADV_HUGEPAGE
  constexpr size_t large_page = size_t{2} << 20;
  void* first = bytes.data();
  size_t size = bytes.size();
  if (std::align(large_page, large_page, first, size) != nullptr) {
    madvise(first, size - size % large_page, MADV_HUGEPAGE);
  }
#endif
}

void prepare_memory([[maybe_unused]] std::span<std::byte> bytes) {
#ifdef __linux__
  // This is MADV_POPULATE_WRITE, which older headers lack and kernels before 5.14 refuse.
  constexpr int populate = 23;
  const auto page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  void* first = bytes.data();
  size_t size = bytes.size();
  if (std::align(page, page, first, size) == nullptr) return;
  // The address space is locked during each call, so each covers only one large page.
  constexpr size_t step = size_t{2} << 20;
  for (size_t done = 0; done < size; done += step)
    madvise(static_cast<std::byte*>(first) + done, std::min(step, size - done), populate);
#endif
}

}  // namespace isolens::os
