// Decodes blocks of LZ4 and LZF.
#pragma once

#include <cstddef>
#include <span>

namespace isolens {

/// Decodes one block with no frame around it, as VTK writes. Returns false unless it exactly fills `output`.
bool decode_lz4(std::span<const std::byte> input, std::span<std::byte> output);

/// Decodes what h5py writes. Returns how much of `output` was filled, and zero if it is corrupt or does not
/// fit.
size_t decode_lzf(std::span<const std::byte> input, std::span<std::byte> output);

}  // namespace isolens
