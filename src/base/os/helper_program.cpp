#include "base/os/helper_program.h"

#include <filesystem>
#include <string>
#include <system_error>
#include <vector>

#include "base/bad_data.h"
#include "base/os/child_process.h"
#include "base/os/programs.h"

namespace isolens::os {
namespace {

std::string find_helper(std::string_view name) {
  const std::filesystem::path folder = own_file().parent_path();
  for (const std::filesystem::path& place : {folder, folder / "../libexec/isolens"}) {
    if (const auto helper = program_in(place, name); helper && !folder.empty()) return helper->string();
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
