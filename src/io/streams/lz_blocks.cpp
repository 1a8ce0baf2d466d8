#include "io/streams/lz_blocks.h"

#include <algorithm>

namespace isolens {
namespace {

/// Once a step is out of bounds, `is_sound` stays false and no step does anything.
struct Decoder {
  std::span<const std::byte> input;
  std::span<std::byte> output;
  size_t written = 0;
  bool is_sound = true;

  bool has_more() const { return is_sound && !input.empty(); }

  size_t next() {
    is_sound = has_more();
    if (!is_sound) return 0;
    const auto byte = static_cast<size_t>(input.front());
    input = input.subspan(1);
    return byte;
  }

  void copy_literals(size_t length) {
    is_sound = is_sound && length <= input.size() && length <= output.size() - written;
    if (!is_sound) return;
    std::ranges::copy(input.first(length), output.subspan(written).begin());
    input = input.subspan(length);
    written += length;
  }

  /// Byte by byte, since a match may overlap what it writes.
  void copy_match(size_t distance, size_t length) {
    is_sound = is_sound && distance > 0 && distance <= written && length <= output.size() - written;
    if (!is_sound) return;
    for (const size_t end = written + length; written < end; ++written)
      output[written] = output[written - distance];
  }
};

}  // namespace

bool decode_lz4(std::span<const std::byte> input, std::span<std::byte> output) {
  Decoder decoder{input, output};
  const auto whole_length = [&](size_t length) {
    for (size_t more = length == 15 ? 255 : 0; more == 255; length += more) more = decoder.next();
    return length;
  };
  while (decoder.has_more()) {
    const size_t token = decoder.next();
    decoder.copy_literals(whole_length(token >> 4));
    if (!decoder.has_more()) break;
    const size_t low = decoder.next();
    const size_t distance = low | decoder.next() << 8;
    decoder.copy_match(distance, whole_length(token & 15) + 4);
  }
  return decoder.is_sound && decoder.written == output.size();
}

size_t decode_lzf(std::span<const std::byte> input, std::span<std::byte> output) {
  Decoder decoder{input, output};
  while (decoder.has_more()) {
    const size_t control = decoder.next();
    size_t length = control >> 5;
    if (length == 0) {
      decoder.copy_literals(control + 1);
      continue;
    }
    if (length == 7) length += decoder.next();
    decoder.copy_match(((control & 31) << 8 | decoder.next()) + 1, length + 2);
  }
  return decoder.is_sound ? decoder.written : 0;
}

}  // namespace isolens
