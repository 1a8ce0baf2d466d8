#include "base/os/wildcards.h"

#include <windows.h>
// It needs the types of the header above.
#include <shlwapi.h>

#include <algorithm>
#include <filesystem>

namespace isolens::os {

std::vector<std::string> expand_wildcards(const std::vector<std::string>& names) {
  std::vector<std::string> expanded;
  for (std::string name : names) {
    // Windows PowerShell turns the last backslash of 'My Scans\' into a quote, which no name can hold.
    if (name.ends_with('"')) name.pop_back();
    const std::filesystem::path pattern(name);
    const std::filesystem::path last = pattern.filename();
    const auto count = std::ssize(expanded);
    if (last.native().find_first_of(L"*?") != std::wstring::npos) {
      // FindFirstFile would match the short names too, and so take a.mrcs for *.mrc.
      std::error_code error;
      for (std::filesystem::directory_iterator entry(pattern.parent_path() / ".", error), end;
           !error && entry != end; entry.increment(error)) {
        const std::filesystem::path found = entry->path().filename();
        if (!found.native().starts_with(L'.') && PathMatchSpecW(found.c_str(), last.c_str()) != 0)
          expanded.push_back((pattern.parent_path() / found).string());
      }
    }
    std::sort(expanded.begin() + count, expanded.end());
    if (std::ssize(expanded) == count) expanded.push_back(name);
  }
  return expanded;
}

}  // namespace isolens::os
