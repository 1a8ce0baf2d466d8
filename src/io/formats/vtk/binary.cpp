#include "io/formats/vtk/binary.h"

#include <libdeflate.h>
#include <lzma.h>

#include <algorithm>
#include <array>
#include <new>

#include "base/chunks.h"
#include "base/os/large_memory.h"
#include "io/decode/byte_order.h"
#include "io/decode/message.h"
#include "io/decode/stored_array.h"
#include "io/decode/text.h"
#include "io/streams/decompressor.h"
#include "io/streams/lz_blocks.h"

namespace isolens {
namespace {

using Bytes = std::span<std::byte>;

constexpr uint8_t not_a_digit = 255;
/// Base64 is decoded this many letters at a time.
constexpr size_t text_block_size = 1 << 16;
/// LZMA's strongest preset needs about half of this.
constexpr uint64_t max_lzma_memory = 128 << 20;
/// A block that does not compress grows by less than its own size plus this.
constexpr uint64_t max_block_overhead = 256;
constexpr auto base64_digits = [] {
  std::array<uint8_t, 256> digits{};
  digits.fill(not_a_digit);
  constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  for (size_t i = 0; i < alphabet.size(); ++i)
    digits[static_cast<uint8_t>(alphabet[i])] = static_cast<uint8_t>(i);
  return digits;
}();

/// The header is often encoded apart from the bytes after it, so padding may come in the middle.
class Decoder {
 public:
  Decoder(Source& source, const VtkBinary& binary) : source_(source), binary_(binary) {}

  void read(Bytes bytes, std::optional<ProgressSpan> span = {}) {
    if (!binary_.is_base64) return source_.read_into(bytes, "the values", span);
    for (size_t done = 0; done < bytes.size();) {
      const std::string_view text = source_.peek(text_block_size);
      if (text.empty())
        refuse("the file is truncated: it has {} of the {} bytes of the values", done, bytes.size());
      source_.skip_up_to(decode(text, bytes, done));
      if (span) source_.progress().report(span->at(done, bytes.size()));
    }
  }

  uint64_t number() {
    std::array<char, 8> bytes{};
    read(std::as_writable_bytes(std::span(bytes).first(binary_.has_wide_header ? 8 : 4)));
    const std::string_view text(bytes.data(), bytes.size());
    return binary_.has_wide_header ? load_number<uint64_t>(text, binary_.byte_order)
                                   : load_number<uint32_t>(text, binary_.byte_order);
  }

 private:
  /// Returns how much of the text it used.
  size_t decode(std::string_view text, Bytes bytes, size_t& done) {
    uint32_t bits = bits_;
    uint32_t count = bit_count_;
    size_t filled = done;
    size_t used = 0;
    for (; used < text.size() && filled < bytes.size(); ++used) {
      if (const uint8_t digit = base64_digits[static_cast<uint8_t>(text[used])]; digit != not_a_digit) {
        bits = bits << 6 | digit;
        count += 6;
        if (count < 8) continue;
        count -= 8;
        bytes[filled++] = static_cast<std::byte>(bits >> count & 255);
      } else if (text[used] == '=') {
        count = 0;
      } else if (white_space.find(text[used]) == std::string_view::npos) {
        refuse("its base64 is cut short or corrupt: byte {} is {}", source_.position() + used,
               in_quotes(text.substr(used, 1)));
      }
    }
    bits_ = bits;
    bit_count_ = count;
    done = filled;
    return used;
  }

  Source& source_;
  const VtkBinary& binary_;
  uint32_t bits_ = 0;
  uint32_t bit_count_ = 0;
};

using Decompress = bool (*)(std::span<const std::byte> input, Bytes output);

bool decode_zlib(std::span<const std::byte> input, Bytes output) {
  return libdeflate_zlib_decompress(new_decompressor().get(), input.data(), input.size(), output.data(),
                                    output.size(), nullptr) == LIBDEFLATE_SUCCESS;
}

bool decode_lzma(std::span<const std::byte> input, Bytes output) {
  uint64_t memory_limit = max_lzma_memory;
  size_t used = 0;
  size_t written = 0;
  return lzma_stream_buffer_decode(&memory_limit, 0, nullptr, reinterpret_cast<const uint8_t*>(input.data()),
                                   &used, input.size(), reinterpret_cast<uint8_t*>(output.data()), &written,
                                   output.size()) == LZMA_OK &&
         written == output.size();
}

Decompress find_decompressor(std::string_view name) {
  const std::string lowered = lower_case(name);
  if (lowered == "vtkzlibdatacompressor") return decode_zlib;
  if (lowered == "vtklz4datacompressor") return decode_lz4;
  if (lowered == "vtklzmadatacompressor") return decode_lzma;
  refuse("its compressor, {}, is not supported", in_quotes(name));
}

std::unique_ptr<std::byte[]> read_blocks(Decoder& decoder, Source& source, Decompress decompress, size_t size,
                                         ProgressSpan span) {
  // None of the three codecs reaches this ratio.
  constexpr uint64_t max_ratio = 8192;
  const uint64_t blocks = decoder.number();
  const uint64_t block_size = decoder.number();
  const uint64_t last_size = decoder.number();
  if (block_size == 0 || blocks != (size - 1) / block_size + 1 ||
      (last_size == 0 ? block_size : last_size) != (size - 1) % block_size + 1) {
    refuse("its {} blocks of {} bytes do not make the {} bytes that the grid needs", blocks, block_size,
           size);
  }
  std::vector<uint64_t> starts{0};
  while (starts.size() <= blocks) {
    const uint64_t packed_size = decoder.number();
    source.require(packed_size, "a block");
    if (packed_size == 0 || packed_size > 2 * std::min<uint64_t>(block_size, size) + max_block_overhead) {
      refuse("block {} claims to have {} bytes", starts.size(), packed_size);
    }
    starts.push_back(starts.back() + packed_size);
  }
  source.require(std::max(starts.back(), size / max_ratio), "the compressed values");
  require_memory(size + starts.back());
  const auto packed = os::allocate_large(starts.back());
  decoder.read({packed.get(), starts.back()}, span);
  auto values = os::allocate_large(size);
  for_each_chunk(blocks, 1, [&](size_t block, size_t /*end*/) {
    source.progress().check();
    const size_t first = block * block_size;
    if (!decompress({&packed[starts[block]], starts[block + 1] - starts[block]},
                    {&values[first], std::min<size_t>(block_size, size - first)})) {
      refuse("compressed block {} of {} is corrupt", block + 1, blocks);
    }
  });
  return values;
}

}  // namespace

std::unique_ptr<std::byte[]> read_vtk_binary(Source& source, const VtkBinary& binary, size_t size,
                                             ProgressSpan span) {
  Decoder decoder(source, binary);
  if (!binary.compressor.empty())
    return read_blocks(decoder, source, find_decompressor(binary.compressor), size, span);
  const uint64_t declared = decoder.number();
  if (declared != size) refuse("it has {} bytes, and the grid needs {}", declared, size);
  source.require(size, "the values");
  require_memory(size);
  auto values = os::allocate_large(size);
  decoder.read({values.get(), size}, span);
  return values;
}

}  // namespace isolens
