// The order of DICOM slices that share a place, which become frames.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "io/formats/dicom/series.h"

namespace isolens {

/// Of a number that only orders slices, so one that is malformed counts as zero.
int64_t dicom_ordinal(const DicomSlice& slice, DicomTag tag);

/// The echo, the temporal position and the acquisition, which the slices of one frame share.
std::array<int64_t, 3> dicom_acquisition(const DicomSlice& slice);

/// Puts the slices of each place in the order of their frames, and drops copies. Throws BadData.
void order_dicom_frames(std::vector<std::vector<DicomSlice>>& places, std::vector<std::string>& warnings);

}  // namespace isolens
