#include "base/os/programs.h"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

namespace isolens::os {

std::filesystem::path own_file() {
  Dl_info symbol{};
  link_map* object = nullptr;
  dladdr1(reinterpret_cast<void*>(&own_file), &symbol, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
  const bool is_program = object == nullptr || *object->l_name == '\0';
  std::error_code ignored;
  return is_program ? std::filesystem::read_symlink("/proc/self/exe", ignored) : object->l_name;
}

std::optional<std::filesystem::path> program_in(const std::filesystem::path& folder, std::string_view name) {
  std::filesystem::path file = folder / name;
  std::error_code ignored;
  if (std::filesystem::is_regular_file(file, ignored) && access(file.c_str(), X_OK) == 0) return file;
  return std::nullopt;
}

}  // namespace isolens::os
