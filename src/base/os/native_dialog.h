// The system's own dialog that chooses a file. Only Windows has one that a program may count on.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace isolens::os {

struct NativeFileRequest {
  enum class Kind : uint8_t { open, folder, save };

  Kind kind = Kind::open;
  std::string title;
  std::filesystem::path folder;
  /// When saving, this is the name that is suggested.
  std::string name;
  /// They have their dots. With none, every file is listed.
  std::vector<std::string> extensions;
  /// What the list of types calls such files. If it is empty, the list shows the extensions.
  std::string type_name;
};

bool has_native_file_dialog();

/// Waits for the answer, on the thread of the window that it then covers. When saving, the user has agreed to
/// replace a file that exists.
std::optional<std::filesystem::path> ask_for_file(const NativeFileRequest& request);

}  // namespace isolens::os
