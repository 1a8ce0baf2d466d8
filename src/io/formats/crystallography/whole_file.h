#pragma once

#include <regex>
#include <stdexcept>
#include <string>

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

/// Runs `read`, and turns what gemmi throws into BadData.
template <class Read>
auto through_gemmi(Read read) {
  constexpr size_t longest_message = 300;
  try {
    return read();
  } catch (const std::runtime_error& error) {
    // gemmi starts with the name that it was given for the text, the line, and perhaps the column and the
    // offset.
    static const std::regex place(R"(^line:(\d+)(:\d+\(\d+\))?)");
    throw BadData(std::regex_replace(printable(error.what(), longest_message), place, "line $1"));
  } catch (const std::logic_error& error) {
    throw BadData(printable(error.what(), longest_message));
  }
}

}  // namespace isolens
