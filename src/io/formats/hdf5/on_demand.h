#pragma once

#include "io/formats/hdf5/file.h"
#include "io/formats/hdf5/layouts.h"
#include "io/open/read_request.h"
#include "volume/volume.h"

namespace isolens {

/// Leaves a dataset in its file if its frames are large, or if the request names a level of its Imaris
/// pyramid. Returns whether it has. It cuts any padding from `array` then.
bool attach_large_dataset(const Hdf5File& file, const Hdf5Entry& entry,
                          const std::optional<Hdf5Layout>& layout, StoredArray& array, ReadRequest& request,
                          Volume& volume);

}  // namespace isolens
