#pragma once

#include <cstddef>

namespace isolens::kernels {

/// Asks the system to back a fresh block with large pages, which fill several times as fast and spare the
/// processor's address cache. It does nothing where there is no such request.
void prefer_large_pages(void* block, size_t bytes);

}  // namespace isolens::kernels
