// Turns the stored values of DICOM slices into what they mean.
#pragma once

#include <string>
#include <vector>

#include "io/formats/dicom/series/slice.h"

namespace isolens {

struct DicomScale {
  double slope = 1;
  double intercept = 0;

  bool operator==(const DicomScale&) const = default;
};

/// Returns for each slice its rescale, or its real-world value mapping where no slice is rescaled. Warns of
/// what is left unapplied, and throws BadData.
std::vector<DicomScale> find_dicom_scales(const std::vector<DicomSlice>& slices,
                                          std::vector<std::string>& warnings);

}  // namespace isolens
