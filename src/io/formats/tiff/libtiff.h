// What TiffFile and TiffDecoder share in their use of libtiff.
#pragma once

#include <tiffio.h>

#include <cstdint>

namespace isolens {

/// Zstandard, which goes furthest, stays below this.
inline constexpr uint64_t max_tiff_compression_ratio = 40000;

/// Returns the value of a tag on the current page, or else TIFF's default for it, or else zero.
template <class Value>
Value tiff_field(TIFF* handle, uint32_t tag) {
  Value value{};
  TIFFGetFieldDefaulted(handle, tag, &value);
  return value;
}

}  // namespace isolens
