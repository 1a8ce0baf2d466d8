// The CF conventions name the axes of an array and mark its missing data. NetCDF files follow them, and so do
// the Zarr stores that xarray writes.
#pragma once

#include <span>
#include <string_view>

#include "io/decode/stored_array.h"

namespace isolens {

/// Returns x, y, z or t for the usual names of those axes in any letter case, and otherwise a question mark.
char axis_letter_of(std::string_view name);

/// Returns a mark of missing data as a voxel would hold it. An attribute may be more precise than the voxels.
double mark_as_stored(double mark, ElementType element);

/// Tells whether marked voxels become NaN. Integers with no scale may be labels, which must stay integers.
bool blanks_marked_voxels(ElementType element, double slope, double intercept);

/// Puts NaN in the place of each value that equals a mark.
void blank_marked(std::span<double> values, std::span<const double> marks);

}  // namespace isolens
