#pragma once

#include <cstddef>
#include <string_view>

namespace isolens {

/// Returns the length of the printable UTF-8 character that starts `text`, or zero if none does.
inline size_t printable_length(std::string_view text) {
  const auto byte = [&](size_t i) { return i < text.size() ? static_cast<unsigned char>(text[i]) : 0U; };
  const unsigned lead = byte(0);
  if (lead < 0x80) return lead >= 0x20 && lead != 0x7f ? 1 : 0;
  if (lead < 0xc2 || lead > 0xf4) return 0;
  size_t length = 2;
  if (lead >= 0xe0) ++length;
  if (lead >= 0xf0) ++length;
  unsigned code = lead & (0x7fU >> length);
  for (size_t i = 1; i < length; ++i) {
    if ((byte(i) & 0xc0) != 0x80) return 0;
    code = code << 6 | (byte(i) & 0x3f);
  }
  const unsigned least = length == 2 ? 0xa0 : 1U << (5 * length - 4);
  const bool is_surrogate = code >= 0xd800 && code < 0xe000;
  // XML forbids these two, which are no characters.
  const bool is_reserved = code == 0xfffe || code == 0xffff;
  return code >= least && code <= 0x10ffff && !is_surrogate && !is_reserved ? length : 0;
}

}  // namespace isolens
