#pragma once

#include <cstddef>

namespace isolens::kernels {

struct ElementJob;

namespace cpu {
void run_elements(const ElementJob& job, size_t first, size_t end);
}

}  // namespace isolens::kernels
