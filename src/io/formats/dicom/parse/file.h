// The attributes of one DICOM file that say what its pixels are and where they lie.
#pragma once

#include <bit>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/formats/dicom/parse/tags.h"
#include "io/streams/source.h"

namespace isolens {

inline constexpr size_t max_dicom_frames = 1 << 18;

/// Binary numbers are turned into text, so that all values are alike.
using DicomAttributes = std::map<DicomTag, std::string>;

struct DicomFile {
  struct Span {
    uint64_t offset = 0;
    uint64_t size = 0;
  };

  std::filesystem::path path;
  /// Says why the file could not be read to the end of its pixels. What came before is still here.
  std::string damage;
  /// This is the tag of the last top-level element that the parser reached.
  uint32_t last_tag = 0;
  DicomAttributes attributes;
  /// The functional groups of an enhanced image are flattened into these two.
  DicomAttributes shared;
  std::vector<DicomAttributes> frames;
  /// United Imaging tiles many slices into one frame, and describes each of them here.
  std::vector<DicomAttributes> tiles;
  /// A segmentation describes each of its segments here.
  std::vector<DicomAttributes> segments;

  /// There is one span, or one for each fragment of compressed frames, or none if the file is no image.
  std::vector<Span> pixels;
  bool is_compressed = false;
  bool has_real_pixels = false;
  std::endian byte_order = std::endian::little;
  /// The pixels are big-endian words of 16 bits, whatever the size of a pixel.
  bool has_swapped_words = false;
  /// A deflated data set starts here. Offsets then count inflated bytes from there.
  std::optional<uint64_t> deflated_from;

  /// Returns the frame's own value, or else the file's, or else an empty text.
  std::string_view raw_value(DicomTag tag, size_t frame = 0) const;
  /// Returns the value as `raw_value` does, but without its padding.
  std::string_view text(DicomTag tag, size_t frame = 0) const;
  /// Returns a text that is meant for people, turned from the file's character set into UTF-8.
  std::string utf8_text(DicomTag tag, size_t frame = 0) const;
  /// Throws BadData for anything but finite numbers.
  std::vector<double> numbers(DicomTag tag, size_t frame = 0) const;
  double number(DicomTag tag, double usual, size_t frame = 0) const;

  /// Returns the UID that says what kind of object this is, or an empty text.
  std::string_view object_class() const;
  /// Tells whether the frame is a Siemens mosaic, which holds many slices side by side.
  bool is_mosaic() const;
  /// Tells whether the file is an index of others, such as DICOMDIR or Philips's DIRFILE.
  bool is_index() const;

  /// Opens the file so that the offsets in `pixels` can be used on it.
  Source open(Progress& progress) const;
};

/// Returns the file's name in quotes.
std::string shown_name(const DicomFile& file);

/// Returns a text such as "(7FE0,0010)".
std::string dicom_tag_text(uint32_t tag);

}  // namespace isolens
