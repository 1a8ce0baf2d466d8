// Reads voxels that are written out as text. Failures throw BadData.
#pragma once

#include <span>

#include "io/decode/stored_array.h"
#include "io/streams/source.h"

namespace isolens {

/// Stores one number, or returns false if the word is none or does not fit.
using StoreWord = bool (*)(std::string_view word, std::byte* destination);
StoreWord word_storer(ElementType element);

// These two read to the end of the source.

/// Reads numbers between white space or commas, which must fit `element` and exactly fill `voxels`.
void read_decimal_values(Source& source, ElementType element, std::span<std::byte> voxels, ProgressSpan span);

/// Reads two digits for each byte, with white space anywhere.
void read_hex_bytes(Source& source, std::span<std::byte> voxels, ProgressSpan span);

}  // namespace isolens
