#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

namespace isolens::os {

/// Returns the machine's memory in bytes.
uint64_t installed_memory();
/// Returns how many of those bytes this program's own data take, or zero where the system does not say.
uint64_t resident_memory();

/// Asks for fresh memory to be on large pages, where the system has them. That makes filling it much faster.
void prefer_large_pages(std::span<std::byte> bytes);
/// The memory is not initialised, and prefers large pages.
inline std::unique_ptr<std::byte[]> allocate_large(size_t size) {
  auto bytes = std::make_unique_for_overwrite<std::byte[]>(size);
  prefer_large_pages({bytes.get(), size});
  return bytes;
}

/// Asks the system to back fresh memory now, and not at the first write. Another thread may be writing to it.
void prepare_memory(std::span<std::byte> bytes);

}  // namespace isolens::os
