// xarray keeps NetCDF's conventions in the attributes of an array. Failures throw BadData.
#pragma once

#include "io/formats/zarr/array_layout.h"
#include "volume/volume.h"

namespace isolens::zarr {

/// Applies the scale, the offset and the marks of missing data to a volume that has its source.
void unpack_values(const Node& array, Volume& volume);

/// Warns if an axis has an array of coordinates beside this one, since those are not applied.
void warn_of_coordinates(const Store& store, const ArrayLayout& layout, const Progress& progress,
                         std::vector<std::string>& warnings);

}  // namespace isolens::zarr
