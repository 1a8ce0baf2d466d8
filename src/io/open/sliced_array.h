// Opens an array that its owner reads a region at a time, by the rules of a Zarr array of the same shape.
#pragma once

#include <string>

#include "io/sources/region_array.h"
#include "volume/read_options.h"

namespace isolens {

/// Throws as `open_volume` does.
std::shared_ptr<const Volume> open_sliced_array(const std::string& name, ElementType element,
                                                const ArrayLevel& level, const ReadOptions& options,
                                                Progress& progress);

}  // namespace isolens
