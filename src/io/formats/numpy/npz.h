// NumPy's .npz is a zip archive of .npy files. The first that is a volume is read.
#pragma once

#include <string_view>

#include "io/open/read_request.h"
#include "io/streams/source.h"
#include "volume/volume.h"

namespace isolens {

bool is_zip(std::string_view head);
Volume read_npz(Source& source, ReadRequest& request);

}  // namespace isolens
