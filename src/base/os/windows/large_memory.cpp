#include "base/os/large_memory.h"

#include <windows.h>
// It needs the types of the header above.
#include <psapi.h>

namespace isolens::os {

uint64_t installed_memory() {
  // It is asked once, since Wine 8 answers zero to the second of two threads that ask together.
  static const uint64_t bytes = [] {
    MEMORYSTATUSEX status{.dwLength = sizeof status};
    GlobalMemoryStatusEx(&status);
    return status.ullTotalPhys;
  }();
  return bytes;
}

uint64_t resident_memory() {
  PROCESS_MEMORY_COUNTERS counters{};
  GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
  return counters.WorkingSetSize;
}

/// Large pages need a privilege that few accounts have.
void prefer_large_pages(std::span<std::byte> /*bytes*/) {}

void prepare_memory(std::span<std::byte> /*bytes*/) {}

}  // namespace isolens::os
