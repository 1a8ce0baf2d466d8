// MINC 2 keeps a scan in HDF5, with named axes and with integers that may be scaled slice by slice.
#pragma once

#include "io/formats/hdf5/file.h"
#include "io/open/read_request.h"
#include "volume/volume.h"

namespace isolens {

inline constexpr std::string_view minc_image_path = "/minc-2.0/image/0/image";

/// Fills the volume from the dataset at `minc_image_path`, in LPS millimetres. Throws BadData.
void read_minc(const Hdf5File& file, const Hdf5Entry& image, ReadRequest& request, Volume& volume);

}  // namespace isolens
