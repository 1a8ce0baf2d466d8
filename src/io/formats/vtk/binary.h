// The binary values of one array in VTK's XML: a header of sizes, and then the bytes, whole or in compressed
// blocks.
#pragma once

#include <bit>
#include <memory>
#include <string_view>

#include "io/streams/source.h"

namespace isolens {

struct VtkBinary {
  bool is_base64 = false;
  /// Of the header.
  std::endian byte_order = std::endian::little;
  /// Its numbers have 64 bits, not 32.
  bool has_wide_header = false;
  /// VTK's class, or empty.
  std::string_view compressor;
};

/// Throws BadData unless there are exactly `size` bytes.
std::unique_ptr<std::byte[]> read_vtk_binary(Source& source, const VtkBinary& binary, size_t size,
                                             ProgressSpan span);

}  // namespace isolens
