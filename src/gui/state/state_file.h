// The small files that the window keeps between runs. Each has its version in its name and its header, so
// that releases with different layouts leave each other's alone.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "base/bad_data.h"
#include "base/errors.h"
#include "base/os/files.h"

namespace isolens::gui {

/// Returns up to 64 kB of what follows the header, or nothing if the file cannot be read or starts otherwise.
inline std::optional<std::string> read_state_file(const std::filesystem::path& path,
                                                  std::string_view header) {
  std::string content(size_t{1} << 16, '\0');
  try {
    content.resize(os::InputFile(path).read_at(0, std::as_writable_bytes(std::span(content))));
  } catch (const BadData&) {
    return std::nullopt;
  }
  return content.starts_with(header) ? std::optional(content.substr(header.size())) : std::nullopt;
}

/// Makes the file's folder too. With an empty path it does nothing.
inline void write_state_file(const std::filesystem::path& path, std::string_view content) {
  if (path.empty()) return;
  std::error_code ignored;
  std::filesystem::create_directories(path.parent_path(), ignored);
  try {
    os::OutputFile file(path);
    file.write(content);
    file.commit();
  } catch (const OutputError&) {
    return;  // A read-only home is no reason to interrupt anyone.
  }
}

}  // namespace isolens::gui
