// Reads VASP's grids, which are CHGCAR, CHG, PARCHG, AECCAR, LOCPOT and ELFCAR.
#pragma once

#include <string_view>

#include "io/open/read_request.h"
#include "io/streams/source.h"
#include "volume/volume.h"

namespace isolens {

bool is_chgcar(std::string_view head);
Volume read_chgcar(Source& source, ReadRequest& request);

/// They have no extension, but their names start alike.
bool has_vasp_name(const std::filesystem::path& path);

}  // namespace isolens
