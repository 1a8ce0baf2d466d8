// In VTK's XML, a binary array is a header of sizes and then the bytes, whole or in compressed blocks.
#pragma once

#include <bit>
#include <memory>
#include <string_view>

#include "io/streams/source.h"

namespace isolens {

struct VtkBinary {
  bool is_base64 = false;
  /// This is the order of the header's numbers.
  std::endian byte_order = std::endian::little;
  /// The header's numbers have 64 bits, not 32.
  bool has_wide_header = false;
  /// It names VTK's class, and is empty if nothing is compressed.
  std::string_view compressor;
};

/// Throws BadData unless there are exactly `size` bytes.
std::unique_ptr<std::byte[]> read_vtk_binary(Source& source, const VtkBinary& binary, size_t size,
                                             ProgressSpan span);

}  // namespace isolens
