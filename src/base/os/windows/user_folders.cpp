#include "base/os/user_folders.h"

#include <cstdlib>

namespace isolens::os {
namespace {

std::filesystem::path path_in(const wchar_t* variable) {
  const wchar_t* const value = _wgetenv(variable);
  return value == nullptr ? L"" : value;
}

}  // namespace

std::filesystem::path home_folder() { return path_in(L"USERPROFILE"); }

std::filesystem::path state_folder() {
  std::filesystem::path all = path_in(L"XDG_STATE_HOME");
  if (all.empty()) all = path_in(L"APPDATA");
  return all.empty() ? all : all / "isolens";
}

}  // namespace isolens::os
