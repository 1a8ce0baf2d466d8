#include "base/os/shared_library.h"

#include <windows.h>

namespace isolens::os {

bool has_shared_library(const char* name) {
  const HMODULE library =
      LoadLibraryExA(name, nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);  // NOLINT(misc-misplaced-const)
  if (library != nullptr) FreeLibrary(library);
  return library != nullptr;
}

void keep_loaded(const char* name) {
  HMODULE library = nullptr;
  GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_PIN, name, &library);
}

}  // namespace isolens::os
