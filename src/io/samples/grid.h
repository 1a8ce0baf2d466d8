#pragma once

#include <functional>

#include "base/progress.h"
#include "volume/volume.h"

namespace isolens {

/// Makes a volume whose voxels are not yet set.
Volume blank_volume(const glm::ivec3& dims, ScalarType type, int frames = 1);

/// Puts the middle of the volume at the world's origin.
void centre_volume(Volume& volume, double spacing);

/// Several threads call `fill(j, k, row)`.
void fill_rows(Volume& volume, Progress& progress, const std::function<void(int, int, std::byte*)>& fill);

enum class Symmetry : uint8_t { none, even_in_x };

/// Sets each voxel of a centred volume to `field(world position)`.
template <class Stored, class Field>
void fill_field(Volume& volume, Progress& progress, Symmetry symmetry, Field field) {
  const int width = volume.dims.x;
  const double spacing = volume.index_to_world[0][0];
  const glm::dvec3 origin(volume.index_to_world[3]);
  fill_rows(volume, progress, [&](int j, int k, std::byte* bytes) {
    auto* const row = reinterpret_cast<Stored*>(bytes);
    for (int i = 0; i < width; ++i) {
      const bool is_mirrored = symmetry == Symmetry::even_in_x && width - 1 - i < i;
      row[i] = is_mirrored ? row[width - 1 - i]
                           : static_cast<Stored>(field(origin + glm::dvec3(i, j, k) * spacing));
    }
  });
}

}  // namespace isolens
