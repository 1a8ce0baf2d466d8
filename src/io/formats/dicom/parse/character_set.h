// Converts text from DICOM's character sets.
#pragma once

#include <string>
#include <string_view>

namespace isolens {

/// `character_set` is the file's SpecificCharacterSet. Where that is missing, unknown or does not suit the
/// text, the text is taken as UTF-8 if it is valid as such, and otherwise as Latin-1.
std::string dicom_text_as_utf8(std::string_view text, std::string_view character_set);

}  // namespace isolens
