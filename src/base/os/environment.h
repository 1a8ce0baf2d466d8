// The variables of this process, which its children inherit.
#pragma once

#include <string>

namespace isolens::os {

/// Another thread that reads the environment meanwhile could crash, so call this before any is started.
void set_environment(const std::string& name, const std::string& value);

}  // namespace isolens::os
