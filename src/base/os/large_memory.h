#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

namespace isolens::os {

/// In bytes.
uint64_t installed_memory();
/// Of that, what this program's own data take. Zero where the system does not say.
uint64_t resident_memory();

/// Not initialised, and on large pages where the system has them, which makes filling it much faster.
std::unique_ptr<std::byte[]> allocate_large(size_t size);

/// Asks the system to back fresh memory now, and not at the first write. Another thread may be writing to it.
void prepare_memory(std::span<std::byte> bytes);

}  // namespace isolens::os
