// Two small codecs of literal runs and back references.
#pragma once

#include <cstddef>
#include <span>

namespace isolens {

/// One block of LZ4, with no frame around it, as VTK writes. False unless it exactly fills `output`.
bool decode_lz4(std::span<const std::byte> input, std::span<std::byte> output);

/// LZF, as h5py writes. Returns how much of `output` was filled, and zero if it is corrupt or does not fit.
size_t decode_lzf(std::span<const std::byte> input, std::span<std::byte> output);

}  // namespace isolens
