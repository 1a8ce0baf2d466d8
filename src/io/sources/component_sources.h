// These sources make one frame from the components of a vector or a colour.
#pragma once

#include <memory>

#include "volume/volume.h"

namespace isolens {

/// Says which of a volume's frames are the components of one vector or colour.
struct ComponentAxis {
  size_t count = 1;
  /// The frame number moves this far from one component to the next.
  size_t stride = 1;

  /// Returns the frame that holds one component of the vector numbered `vector`.
  int frame_of(int vector, size_t component) const {
    return static_cast<int>((vector / stride * count + component) * stride + vector % stride);
  }
};

// Both of these share the volume's source, and have one frame for each of its vectors.

std::shared_ptr<VoxelSource> one_component_of(const Volume& volume, const ComponentAxis& axis,
                                              size_t component);
/// Its values are of `real_type_for` the volume's type, with the slope and intercept applied.
std::shared_ptr<VoxelSource> magnitude_of(const Volume& volume, const ComponentAxis& axis);

}  // namespace isolens
