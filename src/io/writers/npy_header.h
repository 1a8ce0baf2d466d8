#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "io/decode/byte_order.h"

namespace isolens {

/// Returns what comes before an array's bytes in a .npy file, for a type such as "<f4" and a shape such as
/// "5, 3".
inline std::string npy_header(std::string_view type, std::string_view shape) {
  constexpr size_t preamble = 10;
  constexpr size_t alignment = 64;
  std::string text = "{'descr': '";
  text.append(type).append("', 'fortran_order': False, 'shape': (").append(shape).append("), }");
  text.append(alignment - 1 - (preamble + text.size()) % alignment, ' ').push_back('\n');
  std::string header("\x93NUMPY\x01\x00", 8);
  append_number(header, static_cast<uint16_t>(text.size()));
  return header + text;
}

}  // namespace isolens
