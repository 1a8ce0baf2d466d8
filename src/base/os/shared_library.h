#pragma once

namespace isolens::os {

/// Whether a shared library of this name can be loaded.
bool has_shared_library(const char* name);

/// If the library is loaded, it stays so for the rest of the process.
void keep_loaded(const char* name);

}  // namespace isolens::os
