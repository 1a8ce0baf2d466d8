// Reads voxels with no header, which are described by flags or by a name such as foot_256x256x256_uint8.raw.
#pragma once

#include <optional>
#include <string_view>

#include "io/decode/stored_array.h"
#include "io/open/read_request.h"
#include "io/streams/source.h"
#include "volume/volume.h"

namespace isolens {

/// Knows NumPy's names of types, and short ones such as "u8" and "float".
std::optional<ElementType> parse_type_flag(std::string_view text);

/// Tells whether the flags, or a name that accounts for every byte, make the file raw whatever it seems to
/// start with.
bool must_be_raw(const Source& source, const ReadRequest& request);

bool has_sizes_in_name(const std::filesystem::path& path);

/// Throws ReadFlagsNeeded when the size or the type is unknown, or does not suit the file.
Volume read_raw(Source& source, ReadRequest& request);

}  // namespace isolens
