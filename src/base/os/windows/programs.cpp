#include "base/os/programs.h"

#include <windows.h>

#include <string>

namespace isolens::os {

std::filesystem::path own_file() {
  std::wstring name(UNICODE_STRING_MAX_CHARS, L'\0');
  name.resize(GetModuleFileNameW(nullptr, name.data(), UNICODE_STRING_MAX_CHARS));
  return name;
}

std::optional<std::filesystem::path> program_in(const std::filesystem::path& folder, std::string_view name) {
  std::filesystem::path file = folder / name;
  file += ".exe";
  if (std::error_code ignored; std::filesystem::is_regular_file(file, ignored)) return file;
  return std::nullopt;
}

}  // namespace isolens::os
