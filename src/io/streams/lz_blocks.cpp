#include "io/streams/lz_blocks.h"

#include <lz4.h>

#include <algorithm>

namespace isolens {
namespace {

/// Once a step is out of bounds, `is_sound` stays false and no step does anything.
struct LzfDecoder {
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

  /// Copies byte by byte, since a match may overlap what it writes.
  void copy_match(size_t distance, size_t length) {
    is_sound = is_sound && distance > 0 && distance <= written && length <= output.size() - written;
    if (!is_sound) return;
    for (const size_t end = written + length; written < end; ++written)
      output[written] = output[written - distance];
  }
};

}  // namespace

bool decode_lz4(std::span<const std::byte> input, std::span<std::byte> output) {
  if (input.size() > LZ4_MAX_INPUT_SIZE || output.size() > LZ4_MAX_INPUT_SIZE) return false;
  const auto size = static_cast<int>(output.size());
  return LZ4_decompress_safe(reinterpret_cast<const char*>(input.data()),
                             reinterpret_cast<char*>(output.data()), static_cast<int>(input.size()),
                             size) == size;
}

size_t decode_lzf(std::span<const std::byte> input, std::span<std::byte> output) {
  LzfDecoder decoder{input, output};
  while (decoder.has_more()) {
    const size_t control = decoder.next();
    // The top three bits are a match's length, or 0 for literals, or 7 when a further byte of length follows.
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
