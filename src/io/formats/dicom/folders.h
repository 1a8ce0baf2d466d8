// Finds the files of a DICOM export, and reads their headers. Failures throw BadData.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/formats/dicom/series/series.h"

namespace isolens {

/// Reading the headers fills this part of the progress bar.
inline constexpr ProgressSpan dicom_headers_span{0, 0.2};

/// Tells whether the file is named DICOMDIR, as the index of a disc is.
bool is_dicom_directory(const std::filesystem::path& path);

/// Tells whether opening the file should open its folder instead. The list in an index is not used, since the
/// files that it names are often renamed or missing.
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

/// Returns an image of this series from among the first and the last few files, if there is one.
std::optional<DicomFile> find_dicom_at_ends(const std::vector<std::filesystem::path>& files,
                                            std::string_view series, Progress& progress);

/// Returns the names of the folders in a folder, in natural order, or none if it cannot be listed.
std::vector<std::string> folder_names_in(const std::filesystem::path& folder);

}  // namespace isolens
