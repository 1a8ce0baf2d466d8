#pragma once

#include <string>

namespace isolens::os {

/// Returns a text such as "570.86.15", or nothing when the system does not say.
std::string nvidia_driver_version();

}  // namespace isolens::os
