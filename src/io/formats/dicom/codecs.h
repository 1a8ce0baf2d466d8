// Decodes the compressed frames of DICOM files. Failures throw BadData.
#pragma once

#include <string>
#include <string_view>

#include "io/decode/slice.h"

namespace isolens {

struct DicomCodec {
  /// Fills `shape.size()` bytes in this machine's byte order, unless the frame is of another shape.
  void (*decode)(std::string_view frame, const SliceShape& shape, std::byte* pixels);
  /// This is true if the codec sets the bits above BitsStored correctly, so that they need no masking.
  bool gives_whole_values = false;
};

/// Returns the codec of JPEG, JPEG-LS, JPEG 2000 or RLE, and refuses any other syntax.
DicomCodec find_dicom_codec(std::string_view transfer_syntax);

/// Marks the frame as RGB, because a JPEG that names no colour space would be taken for YCbCr.
void mark_jpeg_as_rgb(std::string& frame);

/// Tells whether a fragment starts a new frame, rather than continuing the one before.
bool starts_compressed_frame(std::string_view fragment);

}  // namespace isolens
