// The attributes of one DICOM file that say what its pixels are and where they lie.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/streams/source.h"

namespace isolens {

/// The group and the element. Only these are kept.
enum class DicomTag : uint32_t {
  storage_class = 0x00020002,
  transfer_syntax = 0x00020010,
  image_type = 0x00080008,
  instance_uid = 0x00080018,
  acquisition_date = 0x00080022,
  acquisition_time = 0x00080032,
  modality = 0x00080060,
  series_description = 0x0008103e,
  slice_thickness = 0x00180050,
  echo_number = 0x00180086,
  slice_spacing = 0x00180088,
  trigger_time = 0x00181060,
  frame_time = 0x00181063,
  series_uid = 0x0020000e,
  series_number = 0x00200011,
  acquisition_number = 0x00200012,
  instance_number = 0x00200013,
  position = 0x00200032,
  orientation = 0x00200037,
  temporal_position = 0x00200100,
  temporal_index = 0x00209128,
  trigger_delay = 0x00209153,
  dimension_indices = 0x00209157,
  samples_per_pixel = 0x00280002,
  photometric = 0x00280004,
  planar_configuration = 0x00280006,
  frame_count = 0x00280008,
  rows = 0x00280010,
  columns = 0x00280011,
  pixel_spacing = 0x00280030,
  bits_allocated = 0x00280100,
  bits_stored = 0x00280101,
  high_bit = 0x00280102,
  pixel_representation = 0x00280103,
  rescale_intercept = 0x00281052,
  rescale_slope = 0x00281053,
  modality_table = 0x00283000,
  siemens_image_header = 0x00291010,
  /// Of real-world values. Its text has a character for each, and only the first one's attributes are kept.
  mappings = 0x00409096,
  mapping_label = 0x00409210,
  mapping_intercept = 0x00409224,
  mapping_slope = 0x00409225,
  slice_vector = 0x00540080,
  image_index = 0x00541330,
  frame_offsets = 0x3004000c,
  dose_scaling = 0x3004000e,
};

/// Binary numbers are turned into text, so that all values are alike.
using DicomAttributes = std::map<DicomTag, std::string>;

struct DicomFile {
  struct Span {
    uint64_t offset = 0;
    uint64_t size = 0;
  };

  std::filesystem::path path;
  /// Why the file could not be read to the end of its pixels; what came before is still here.
  std::string damage;
  DicomAttributes attributes;
  /// The functional groups of an enhanced image, flattened.
  DicomAttributes shared;
  std::vector<DicomAttributes> frames;

  /// One, or the fragments of compressed frames. None in a file that is no image.
  std::vector<Span> pixels;
  bool is_compressed = false;
  bool has_real_pixels = false;
  std::endian byte_order = std::endian::little;
  /// Big-endian, and in words of 16 bits whatever the size of a pixel.
  bool has_swapped_words = false;
  /// Where a deflated data set starts. Offsets then count inflated bytes from there.
  std::optional<uint64_t> deflated_from;

  /// The frame's own value, or else the file's. Empty if there is none.
  std::string_view raw_value(DicomTag tag, size_t frame = 0) const;
  /// The same, without padding.
  std::string_view text(DicomTag tag, size_t frame = 0) const;
  /// Throws BadData for anything but finite numbers.
  std::vector<double> numbers(DicomTag tag, size_t frame = 0) const;
  double number(DicomTag tag, double usual, size_t frame = 0) const;

  /// A source in which the offsets of `pixels` hold.
  Source open(Progress& progress) const;
};

bool is_dicom(std::string_view head);

/// Throws nothing for a damaged file, but notes it.
DicomFile read_dicom_file(const std::filesystem::path& path, Progress& progress);

}  // namespace isolens
