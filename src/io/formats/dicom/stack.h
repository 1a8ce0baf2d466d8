#pragma once

#include <string>
#include <vector>

#include "io/formats/dicom/series.h"
#include "volume/volume.h"

namespace isolens {

/// A series put in order.
struct DicomStack {
  /// Frame after frame, each from its first slice to its last.
  std::vector<DicomSlice> slices;
  size_t depth = 0;
  /// Empty when the slices are evenly spaced. Otherwise where each lies, in slices of the resampled volume.
  std::vector<double> uneven_places;
};

/// Sorts the slices along their normal, and gives the volume its geometry. Slices that share a place become
/// frames. Throws BadData.
DicomStack stack_dicom_series(DicomSeries series, Volume& volume);

}  // namespace isolens
