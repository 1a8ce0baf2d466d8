// Decodes the compressed frames of DICOM files. Failures throw BadData.
#pragma once

#include <string>
#include <string_view>

#include "io/decode/slice.h"

namespace isolens {

struct DicomCodec {
  /// Fills `shape.size()` bytes in this machine's byte order, unless the frame is of another shape.
  void (*decode)(std::string_view frame, const SliceShape& shape, std::byte* pixels);
  /// The bits beyond those stored are already right.
  bool gives_whole_values = false;
};

/// Returns the codec of JPEG, JPEG-LS, JPEG 2000 or RLE, and refuses any other syntax.
DicomCodec find_dicom_codec(std::string_view transfer_syntax);

/// A JPEG that names no colour space would be taken for YCbCr.
void mark_jpeg_as_rgb(std::string& frame);

/// Whether a fragment starts a frame, and does not go on with one.
bool starts_compressed_frame(std::string_view fragment);

}  // namespace isolens
