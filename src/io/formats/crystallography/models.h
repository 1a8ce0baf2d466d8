// Reads atomic models through gemmi. A model opens as a volume that lists its atoms, on an empty grid around
// them.
#pragma once

#include <string_view>

#include "io/open/read_request.h"
#include "io/streams/source.h"
#include "volume/volume.h"

namespace isolens {

bool is_pdb(std::string_view head);
bool is_cif(std::string_view head);

Volume read_pdb(Source& source, ReadRequest& request);
Volume read_cif(Source& source, ReadRequest& request);

}  // namespace isolens
