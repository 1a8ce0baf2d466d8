#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace isolens::os {

/// In bytes.
uint64_t installed_memory();

/// Not initialised, and on large pages where the system has them, which makes filling it much faster.
std::unique_ptr<std::byte[]> allocate_large(size_t size);

}  // namespace isolens::os
