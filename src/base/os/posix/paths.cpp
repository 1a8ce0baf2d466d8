#include "base/os/paths.h"

namespace isolens::os {

std::error_code rename(const std::filesystem::path& from, const std::filesystem::path& to) {
  std::error_code error;
  std::filesystem::rename(from, to, error);
  return error;
}

}  // namespace isolens::os
