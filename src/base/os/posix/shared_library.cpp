#include "base/os/shared_library.h"

#include <dlfcn.h>

namespace isolens::os {

bool has_shared_library(const char* name) {
  void* const library = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
  if (library != nullptr) dlclose(library);
  return library != nullptr;
}

void keep_loaded(const char* name) { dlopen(name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE); }

}  // namespace isolens::os
