#pragma once

#include <filesystem>
#include <string>

namespace isolens {

/// On Windows a path can only be made of UTF-8, and a header or a scene may name a file in any bytes.
inline std::string path_fault(const std::filesystem::filesystem_error& error) {
  if (error.code() == std::errc::illegal_byte_sequence) return "it names a file in text that is not UTF-8";
  return error.code().message();
}

}  // namespace isolens
