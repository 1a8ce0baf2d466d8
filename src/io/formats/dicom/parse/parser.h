// Reads DICOM files through DCMTK, as far as their pixels.
#pragma once

#include <string_view>

#include "io/formats/dicom/parse/file.h"

namespace isolens {

/// A file that is shorter than this ends before its signature.
inline constexpr size_t dicom_preamble_size = 132;

bool is_dicom(std::string_view head);

/// `source` is at the start of the file, inside any gzip layer. Damage is noted in the result, and not
/// thrown.
DicomFile parse_dicom_file(Source& source);

/// Tells whether the standard says that objects of this class have pixels.
bool is_dicom_image_class(std::string_view uid);

/// At its first use DCMTK loads any dictionary files that it finds, which are not needed here and take longer
/// to read than a small series. This prevents that through the environment, so only a program's `main` may
/// call it, before it starts a thread.
void skip_dcmtk_dictionary_files();

}  // namespace isolens
