#pragma once

#include <string>

namespace isolens::os {

/// As in "570.86.15". Empty when the system does not say.
std::string nvidia_driver_version();

}  // namespace isolens::os
