#pragma once

#include "kernels/cuda/device.h"

namespace isolens::kernels {

struct ElementJob;

namespace cuda {
void run_elements(const Device& device, size_t count, const ElementJob& job);
}

}  // namespace isolens::kernels
