// Reads the pixels of a DICOM file. Failures throw BadData.
#pragma once

#include <optional>
#include <vector>

#include "io/decode/slice.h"
#include "io/formats/dicom/parse/file.h"

namespace isolens {

struct DicomImage {
  SliceShape shape;
  size_t frames = 1;
  /// The file has a bit for each pixel, which becomes a byte.
  bool has_single_bits = false;
};

/// Returns the layout of the file's frames, after checking that its pixel data is long enough for them.
DicomImage describe_dicom_image(const DicomFile& file);

/// Reads one frame at a time. It is fastest if the frames are read in ascending order.
class DicomFrameReader {
 public:
  DicomFrameReader(const DicomFile& file, Progress& progress);

  const SliceShape& shape() const { return image_.shape; }
  /// Fills `shape().size()` bytes, in this machine's byte order.
  void read(size_t frame, std::byte* pixels);

 private:
  void move_to(uint64_t offset);
  void find_frames();
  void read_plain(size_t frame, std::byte* pixels);
  void read_bits(size_t frame, std::byte* pixels);

  const DicomFile& file_;
  DicomImage image_;
  Source source_;
  /// It holds the first fragment of each compressed frame, and then the number of fragments.
  std::vector<size_t> first_fragments_;
  /// Frames of single bits may share a byte, which is then read only once.
  std::string last_bytes_;
};

}  // namespace isolens
