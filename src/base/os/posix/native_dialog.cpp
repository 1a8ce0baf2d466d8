#include "base/os/native_dialog.h"

namespace isolens::os {

bool has_native_file_dialog() { return false; }

std::optional<std::filesystem::path> ask_for_file(const NativeFileRequest& /*request*/) {
  return std::nullopt;
}

}  // namespace isolens::os
