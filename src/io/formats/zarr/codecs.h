// Turns the stored bytes of a chunk into those of its values. Failures throw BadData.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace isolens::zarr {

enum class Codec : uint8_t { blosc, zstd, gzip, zlib, lz4, crc32c };

/// Takes the names of both versions of Zarr.
std::optional<Codec> find_codec(std::string_view name);

/// `codecs` are in the order in which they were applied, and only one may compress. The result must fill
/// `values` exactly, so that a chunk never takes more memory than its metadata says.
void decode(std::span<const Codec> codecs, std::span<const std::byte> stored, std::span<std::byte> values);

}  // namespace isolens::zarr
