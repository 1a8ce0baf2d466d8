// Finds the slices that DICOM files hold. Coordinates are LPS millimetres.
#pragma once

#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <optional>
#include <vector>

#include "io/decode/slice.h"
#include "io/formats/dicom/parse/file.h"

namespace isolens {

/// A frame of a file, or one tile of a frame that holds many slices.
struct DicomSlice {
  const DicomFile* file = nullptr;
  size_t frame = 0;
  /// The slice starts at this column and row of the frame.
  uint64_t left = 0;
  uint64_t top = 0;
  /// The centre of the first pixel lies here.
  std::optional<glm::dvec3> position;

  std::string_view text(DicomTag tag) const { return file->text(tag, frame); }
  /// Returns an attribute that is used only for sorting, so one that is missing or malformed counts as zero.
  int64_t ordinal(DicomTag tag) const;
};

using DicomSlices = std::vector<DicomSlice>;

/// A plane holds what all slices of one volume have in common.
struct DicomPlane {
  SliceShape shape;
  /// This is the distance between columns, and then the distance between rows.
  std::optional<glm::dvec2> spacing;
  bool is_oriented = false;
  glm::dvec3 along_row{1, 0, 0};
  glm::dvec3 along_column{0, 1, 0};

  glm::dvec3 normal() const { return glm::normalize(glm::cross(along_row, along_column)); }
};

/// Tells whether slices in these planes can be stacked.
bool is_alike(const DicomPlane& a, const DicomPlane& b);

/// The slices of a series all have the same size and direction.
struct DicomSeries {
  DicomPlane plane;
  DicomSlices slices;
};

/// Returns the slices of a file, with an entry for each frame. Throws BadData.
std::vector<DicomSeries> slices_of_dicom_file(const DicomFile& file);

/// Tells whether the file's one frame holds many slices side by side, as Siemens's mosaics and United
/// Imaging's grids do.
bool is_tiled(const DicomFile& file);

/// Returns the distance between slices that the file states, or else their thickness, or else zero. It may be
/// negative.
double stated_slice_step(const DicomFile& file);

/// Warns if positions had to be guessed, because the standard attributes do not give them.
void warn_of_guessed_positions(const DicomSlices& slices, std::vector<std::string>& warnings);

}  // namespace isolens
