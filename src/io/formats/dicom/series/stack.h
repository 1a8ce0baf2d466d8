// Puts the slices of a DICOM series in order, and finds their geometry.
#pragma once

#include <vector>

#include "io/formats/dicom/series/slice.h"
#include "io/open/read_request.h"
#include "volume/volume.h"

namespace isolens {

struct DicomStack {
  /// The slices come frame after frame, and in order along the normal within each frame.
  DicomSlices slices;
  size_t depth = 0;
  /// This says where each slice lies, counted in slices of the resampled volume. It is empty if they are
  /// evenly spaced.
  std::vector<double> uneven_places;
};

/// Sorts the slices along their normal, and gives the volume its geometry. Slices that share a place become
/// frames. `named` is the file that the user opened, or null. Throws BadData.
DicomStack stack_dicom_series(DicomSeries series, const DicomFile* named, ReadRequest& request,
                              Volume& volume);

}  // namespace isolens
