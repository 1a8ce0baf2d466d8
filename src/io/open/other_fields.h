// A volume's own file may give other fields, which can colour its surfaces.
#pragma once

#include <string>
#include <vector>

#include "volume/volume_info.h"

namespace isolens {

/// Lists the file's arrays by name, and then what can be computed from the one that was read.
std::vector<ReadChoice::Alternative> fields_beside(const VolumeInfo& volume);

bool is_read_as_magnitude(const VolumeInfo& volume);

/// Returns the options that read one of those on the same grid. Throws SettingError for any other name.
ReadOptions options_for_field(const VolumeInfo& volume, const std::string& name);

}  // namespace isolens
