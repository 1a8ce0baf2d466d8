// From DICOM files to stacks of slices in space. Failures throw BadData.
#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <optional>
#include <string>
#include <vector>

#include "io/decode/slice.h"
#include "io/formats/dicom/file.h"
#include "io/open/read_request.h"

namespace isolens {

/// A frame of a file, or a tile of a Siemens mosaic. Coordinates are LPS millimetres.
struct DicomSlice {
  const DicomFile* file = nullptr;
  size_t frame = 0;
  /// Of its first pixel in the frame.
  uint64_t left = 0;
  uint64_t top = 0;
  /// Of its first pixel's centre.
  std::optional<glm::dvec3> position;
};

/// What the slices of one volume share.
struct DicomPlane {
  SliceShape shape;
  /// Between columns, and between rows.
  std::optional<glm::dvec2> spacing;
  bool is_oriented = false;
  glm::dvec3 along_row{1, 0, 0};
  glm::dvec3 along_column{0, 1, 0};
};

struct DicomSeries {
  DicomPlane plane;
  std::vector<DicomSlice> slices;
};

/// The series that the request names; or else the one of `named`, if that is not null; or else the largest.
/// A series is split where its slices differ in size or direction, as a localizer's do.
DicomSeries choose_dicom_series(const std::vector<DicomFile>& files, const DicomFile* named,
                                ReadRequest& request, std::vector<std::string>& warnings);

/// In quotes.
std::string shown_name(const DicomFile& file);

}  // namespace isolens
