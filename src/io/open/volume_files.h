#pragma once

#include <filesystem>
#include <vector>

#include "volume/volume.h"

namespace isolens {

/// The files that opening the volume again would read, as the disk is now: its source, the data files that a
/// header names, and the others of a folder, a series or a sequence. Some may be missing. What cannot be read
/// or listed is left out.
std::vector<std::filesystem::path> files_of(const Volume& volume);

/// The files that the volume was read from. Others in its folder are left out.
std::vector<std::filesystem::path> files_read_by(const Volume& volume);

}  // namespace isolens
