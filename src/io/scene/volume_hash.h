// Hashes tell whether a stored scene's volume has changed. They cover the decoded voxels and the geometry, so
// neither the file's format nor its other metadata matter. docs/reference/scene-files.md defines both kinds.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "volume/volume.h"

namespace isolens {

/// The hash to store with a scene. For a volume in memory it covers all frames ("xxh3:..."). For one that is
/// read on demand it covers only `frames_used`, in any order, and lists them ("xxh3-frames:0,5:...").
std::string volume_hash(const Volume& volume, std::span<const int> frames_used,
                        const Progress& progress = {});

/// The volume's hash of the same kind and frames as `stored`, so that the two are equal unless it changed.
/// For "xxh3:" that streams through every frame.
std::string volume_hash_like(const Volume& volume, std::string_view stored, const Progress& progress = {});

}  // namespace isolens
