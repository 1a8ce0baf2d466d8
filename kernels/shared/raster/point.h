// A vertex drawn as a disc.
#pragma once

#include "kernels/shared/raster/screen.h"

namespace isolens::kernels {

/// Gives a number from 0 to below 1 that depends only on the edge of the grid that a vertex lies on, so it
/// stays the same while the level moves.
ISOLENS_SHARED float scatter_of(const Float3& position) {
  uint32_t hash = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const float place = component(position, axis);
    hash = (hash ^ bits_of(floorf(place) + ceilf(place) + 0.5F)) * 0x9e3779b1U;
    hash = (hash ^ hash >> 15) * 0x85ebca6bU;
    hash ^= hash >> 13;
  }
  return static_cast<float>(hash >> 8) * 0x1p-24F;
}

struct Disc {
  Float2 centre;
  /// The radius is in pixels.
  float radius;
  float depth;
  bool is_drawn;

  ISOLENS_SHARED Disc(const Screen& screen, uint32_t point) {
    const Batch& batch = screen.batch;
    const Float3 position = batch.mesh.positions[point];
    const ScreenVertex vertex = screen.project(position);
    centre = {vertex.x, vertex.y};
    radius = (batch.point_radii != nullptr ? batch.point_radii[point] : batch.point_radius) *
             screen.pixels_per_ndc;
    depth = larger(vertex.z - batch.point_lift * batch.projection.w(position), batch.projection.near_plane);
    is_drawn = vertex.z >= batch.projection.near_plane && radius > 0 &&
               is_finite(vertex.x + vertex.y + vertex.z) &&
               (batch.point_share >= 1 || scatter_of(position) < batch.point_share);
  }

  ISOLENS_SHARED PixelRect bounds(const Screen& screen) const {
    if (!is_drawn) return {};
    return screen.pixels_around({centre.x - radius, centre.y - radius},
                                {centre.x + radius, centre.y + radius});
  }

  /// The result is in square pixels. cpu/tile_raster.cpp does the same steps on vectors.
  ISOLENS_SHARED float squared_distance(Float2 position) const {
    const Float2 gap{position.x - centre.x, position.y - centre.y};
    return gap.x * gap.x + gap.y * gap.y;
  }

  ISOLENS_SHARED float alpha(Float2 position) const {
    return 1 - squared_distance(position) / (radius * radius);
  }
  ISOLENS_SHARED bool covers(Float2 position) const { return squared_distance(position) < radius * radius; }
};

}  // namespace isolens::kernels
