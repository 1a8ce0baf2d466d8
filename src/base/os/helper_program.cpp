#include "base/os/helper_program.h"

#include <dlfcn.h>
#include <link.h>

#include <filesystem>
#include <string>
#include <system_error>
#include <vector>

#include "base/bad_data.h"
#include "base/os/child_process.h"

namespace isolens::os {
namespace {

/// This code is part of either the program or the Python module.
std::filesystem::path own_file() {
  Dl_info symbol{};
  link_map* object = nullptr;
  dladdr1(reinterpret_cast<void*>(&own_file), &symbol, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
  const bool is_program = object == nullptr || *object->l_name == '\0';
  std::error_code ignored;
  return is_program ? std::filesystem::read_symlink("/proc/self/exe", ignored) : object->l_name;
}

std::string find_helper(std::string_view name) {
  std::error_code ignored;
  const std::filesystem::path folder = own_file().parent_path();
  for (const std::filesystem::path& path : {folder / name, folder / "../libexec/isolens" / name}) {
    if (!folder.empty() && std::filesystem::exists(path, ignored)) return path.string();
  }
  throw BadData("its reader, " + std::string(name) + ", is not installed in " + folder.string());
}

}  // namespace

std::unique_ptr<Channel> start_helper(std::string_view name) {
  const std::string path = find_helper(name);
  try {
    return std::make_unique<ChildProcess>(std::vector{path});
  } catch (const std::system_error& error) {
    throw BadData("its reader, " + path + ", does not start: " + error.code().message());
  }
}

}  // namespace isolens::os
