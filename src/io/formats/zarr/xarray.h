// xarray keeps NetCDF's conventions in the attributes of an array. Failures throw BadData.
#pragma once

#include "io/formats/zarr/array_layout.h"
#include "volume/volume.h"

namespace isolens::zarr {

/// Returns the letter of --axes for an axis of this name, or a question mark.
char letter_of_axis(std::string_view name);

/// Applies the scale, the offset and the marks of missing data to a volume that has its source.
void unpack_values(const Node& array, ElementType element, Volume& volume);

/// Warns if an axis has an array of coordinates beside this one, since those are not applied.
void warn_of_coordinates(const Store& store, const ArrayLayout& layout, const Progress& progress,
                         std::vector<std::string>& warnings);

}  // namespace isolens::zarr
