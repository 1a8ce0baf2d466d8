#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "base/bad_data.h"
#include "io/decode/stored_array.h"
#include "io/decode/text.h"
#include "io/streams/source.h"

namespace isolens {

/// gemmi parses from memory.
inline std::string read_whole_file(Source& source) {
  constexpr size_t block_size = 1 << 20;
  // This is ten times the largest entry of the PDB, and stops a compressed file that never ends.
  constexpr size_t largest_file = size_t{4} << 30;
  std::string text;
  while (const size_t size = source.peek(block_size).size()) {
    if (text.size() > largest_file) throw BadData("it is past the limit of 4 GiB");
    text += source.read_text(size, "the file");
  }
  source.finish();
  return text;
}

/// gemmi starts a message with the text's name, the line, and perhaps the column and the offset, as in
/// "line:12:3(456)". This leaves "line 12" of that.
inline std::string with_plain_place(std::string message) {
  constexpr std::string_view start = "line:";
  if (!message.starts_with(start)) return message;
  message[start.size() - 1] = ' ';
  const size_t after_line = message.find_first_not_of("0123456789", start.size());
  const size_t bracket = message.find_first_not_of(":(0123456789", after_line);
  if (bracket != std::string::npos && message[bracket] == ')')
    message.erase(after_line, bracket + 1 - after_line);
  return message;
}

/// Runs `read`, and turns what gemmi throws into BadData.
template <class Read>
auto through_gemmi(Read read) {
  constexpr size_t longest_message = 300;
  try {
    return read();
  } catch (const std::runtime_error& error) {
    throw BadData(with_plain_place(printable(error.what(), longest_message)));
  } catch (const std::logic_error& error) {
    throw BadData(printable(error.what(), longest_message));
  }
}

}  // namespace isolens
