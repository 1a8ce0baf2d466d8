#pragma once

#include <memory>
#include <string>

#include "kernels/backend.h"

namespace isolens {

/// Draws a small ball in a few ways, here and on the CPU. Returns how the back end failed, or nothing if all
/// pixels agree.
std::string fault_of_backend(const std::shared_ptr<kernels::Backend>& backend);

}  // namespace isolens
