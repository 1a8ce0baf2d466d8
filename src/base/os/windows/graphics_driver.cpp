#include "base/os/graphics_driver.h"

namespace isolens::os {

std::string nvidia_driver_version() { return {}; }

}  // namespace isolens::os

/// On a laptop with two GPUs, NVIDIA's driver draws the window of a program that exports this. Interop needs
/// that.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" __declspec(dllexport) const unsigned NvOptimusEnablement = 1;
