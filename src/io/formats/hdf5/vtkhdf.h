// VTKHDF keeps the arrays of VTK's image data in HDF5.
#pragma once

#include "io/formats/hdf5/file.h"
#include "volume/volume.h"

namespace isolens {

// `array` describes the dataset, without its axes of length 1 if it has more than three.

/// Time comes before the grid's three axes, and components come after them.
bool vtkhdf_has_components(const Hdf5Entry& entry, const StoredArray& array);

/// Blanks the values that the masks beside the dataset mark, as `apply_vtk_mask` does.
void mask_vtkhdf(const Hdf5File& file, const Hdf5Entry& entry, StoredArray& array,
                 std::unique_ptr<std::byte[]>& bytes, Volume& volume);

void place_vtkhdf(const Hdf5Entry& entry, Volume& volume);

}  // namespace isolens
