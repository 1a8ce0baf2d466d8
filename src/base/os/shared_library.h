#pragma once

namespace isolens::os {

/// Whether a shared library of this name can be loaded.
bool has_shared_library(const char* name);

}  // namespace isolens::os
