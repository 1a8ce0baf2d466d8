// Exports start a new folder when one is full, even within a series. This looks for the rest of a series in
// the folders around the one that was opened.
#pragma once

#include <filesystem>
#include <list>
#include <string>
#include <vector>

#include "io/formats/dicom/series/series.h"

namespace isolens {

/// Adds the slices outside the folder if they plainly lengthen the stack. Other slices of the series, such as
/// further phases, may have been set apart on purpose, and are left. Both cases get a warning. The added
/// slices point into the files that are returned.
[[nodiscard]] std::list<DicomFiles> follow_dicom_series(const std::filesystem::path& folder,
                                                        DicomSeries& stack, Progress& progress,
                                                        std::vector<std::string>& warnings);

}  // namespace isolens
