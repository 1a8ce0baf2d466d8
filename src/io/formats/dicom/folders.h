// Finds the files of a DICOM export, and reads their headers. Failures throw BadData.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/formats/dicom/series/series.h"

namespace isolens {

/// Reading the headers fills this part of the progress bar.
inline constexpr ProgressSpan dicom_headers_span{0, 0.2};

/// Whether the file is named DICOMDIR, as the index of a disc is.
bool is_dicom_directory(const std::filesystem::path& path);

/// Whether opening the file opens its folder. The list in an index is not used, since the files that it names
/// are often renamed or missing.
bool stands_for_folder(const DicomFile& file);

/// Files that are not DICOM are passed over.
DicomFiles find_dicom_among(const std::vector<std::filesystem::path>& paths, Progress& progress);

/// Returns the DICOM files in the folder and below it.
DicomFiles find_dicom_below(const std::filesystem::path& folder, Progress& progress,
                            std::vector<std::string>& warnings);

/// Returns the slice, the DICOM files beside it, and those of its series in the folders below.
DicomFiles find_dicom_around(DicomFile slice, Progress& progress, std::vector<std::string>& warnings);

/// Returns the paths that opening this one file may read.
std::vector<std::filesystem::path> files_brought_by_dicom(const std::filesystem::path& path);

/// Exports start a new folder when one is full, even within a series. This warns if the series goes on in a
/// folder outside the one that was opened, which is not read because the user may have set it apart.
void warn_if_series_goes_on(const std::filesystem::path& folder, const DicomSlices& slices,
                            Progress& progress, std::vector<std::string>& warnings);

}  // namespace isolens
