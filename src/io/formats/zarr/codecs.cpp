#include "io/formats/zarr/codecs.h"

#include <blosc.h>
#include <libdeflate.h>
#include <zstd.h>

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "io/decode/byte_order.h"
#include "io/decode/message.h"
#include "io/streams/decompressor.h"
#include "io/streams/lz_blocks.h"

namespace isolens::zarr {
namespace {

using Bytes = std::span<const std::byte>;

constexpr auto codec_names =
    std::to_array<std::string_view>({"blosc", "zstd", "gzip", "zlib", "lz4", "crc32c"});
constexpr size_t word_size = sizeof(uint32_t);

uint32_t word_at(Bytes bytes) {
  return load_number<uint32_t>({reinterpret_cast<const char*>(bytes.data()), word_size}, std::endian::little);
}

/// Google's library for this has no source package from which Windows could build it.
uint32_t crc32c_of(Bytes bytes) {
  static constexpr auto remainders = [] {
    constexpr uint32_t castagnoli = 0x82f63b78;
    std::array<uint32_t, 256> table{};
    for (uint32_t byte = 0; byte < table.size(); ++byte) {
      table[byte] = byte;
      for (int bit = 0; bit < 8; ++bit) table[byte] = table[byte] >> 1 ^ (table[byte] & 1) * castagnoli;
    }
    return table;
  }();
  uint32_t sum = UINT32_MAX;
  for (const std::byte byte : bytes)
    sum = remainders[(sum ^ static_cast<uint32_t>(byte)) & UINT8_MAX] ^ sum >> 8;
  return ~sum;
}

Bytes without_checksum(Bytes bytes) {
  const Bytes content = bytes.first(bytes.size() - std::min(bytes.size(), word_size));
  if (bytes.size() < word_size || crc32c_of(content) != word_at(bytes.last(word_size)))
    throw BadData("its checksum is wrong");
  return content;
}

/// Returns whether the bytes are sound, and fill `values` exactly.
bool inflate(Codec codec, Bytes packed, std::span<std::byte> values) {
  if (codec == Codec::zstd)
    return ZSTD_decompress(values.data(), values.size(), packed.data(), packed.size()) == values.size();
  // numcodecs puts the size before the block.
  if (codec == Codec::lz4)
    return packed.size() >= word_size && word_at(packed) == values.size() &&
           decode_lz4(packed.subspan(word_size), values);
  if (codec == Codec::blosc) {
    size_t size = 0;
    return blosc_cbuffer_validate(packed.data(), packed.size(), &size) == 0 && size == values.size() &&
           std::cmp_equal(blosc_decompress_ctx(packed.data(), values.data(), values.size(), 1), size);
  }
  const auto run = codec == Codec::gzip ? libdeflate_gzip_decompress : libdeflate_zlib_decompress;
  return run(new_decompressor().get(), packed.data(), packed.size(), values.data(), values.size(), nullptr) ==
         LIBDEFLATE_SUCCESS;
}

}  // namespace

std::optional<Codec> find_codec(std::string_view name) {
  const auto* const found = std::ranges::find(codec_names, name);
  return found == codec_names.end() ? std::nullopt
                                    : std::optional(static_cast<Codec>(found - codec_names.begin()));
}

void decode(std::span<const Codec> codecs, Bytes stored, std::span<std::byte> values) {
  std::vector<std::byte> inflated;
  for (size_t step = codecs.size(); step-- > 0;) {
    if (codecs[step] == Codec::crc32c) {
      stored = without_checksum(stored);
      continue;
    }
    // All that came before it are checksums.
    if (step > 0) inflated.resize(values.size() + step * word_size);
    if (!inflate(codecs[step], stored, step > 0 ? std::span(inflated) : values))
      refuse("its {} data is damaged, or does not hold the {} bytes of a chunk",
             codec_names.at(static_cast<size_t>(codecs[step])), values.size());
    if (step == 0) return;
    stored = inflated;
  }
  if (stored.size() != values.size())
    refuse("it holds {} bytes, and not the {} of a chunk", stored.size(), values.size());
  std::ranges::copy(stored, values.begin());
}

}  // namespace isolens::zarr
