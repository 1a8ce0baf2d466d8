// Sorts the slices of DICOM files into series, and chooses one.
#pragma once

#include <string>
#include <vector>

#include "io/formats/dicom/series/slice.h"
#include "io/open/read_request.h"

namespace isolens {

/// The files among which a series is chosen.
struct DicomFiles {
  std::vector<DicomFile> all;
  /// This many of the first files lie in the folder that was opened, and the others lie in folders below it.
  size_t in_folder = 0;
  /// If the user opened a single file, this is its index.
  std::optional<size_t> named;

  bool is_below(const DicomFile* file) const { return file >= all.data() + in_folder; }
  const DicomFile* named_file() const { return named ? &all[*named] : nullptr; }
};

/// Returns the series that the request names, or else that of the named file, or else the largest. One that
/// is in the folder itself comes before those that are only below it. A series is split where its slices
/// differ in size or direction, as a localizer's do. Throws BadData.
DicomSeries choose_dicom_series(const DicomFiles& files, ReadRequest& request,
                                std::vector<std::string>& warnings);

}  // namespace isolens
