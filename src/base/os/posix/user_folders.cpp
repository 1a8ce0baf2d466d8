#include "base/os/user_folders.h"

#include <cstdlib>

namespace isolens::os {
namespace {

/// The XDG specification has relative paths ignored: they would lead into the working directory.
std::filesystem::path absolute_path_in(const char* variable) {
  const char* value = std::getenv(variable);
  if (value == nullptr || !std::filesystem::path(value).is_absolute()) return {};
  return value;
}

}  // namespace

std::filesystem::path home_folder() { return absolute_path_in("HOME"); }

std::filesystem::path state_folder() {
  if (const auto state = absolute_path_in("XDG_STATE_HOME"); !state.empty()) return state / "isolens";
  if (const auto home = home_folder(); !home.empty()) return home / ".local" / "state" / "isolens";
  return {};
}

}  // namespace isolens::os
