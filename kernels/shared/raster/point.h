// A vertex drawn as a disc.
#pragma once

#include "kernels/shared/raster/screen.h"

namespace isolens::kernels {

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
    is_drawn =
        vertex.z >= batch.projection.near_plane && radius > 0 && is_finite(vertex.x + vertex.y + vertex.z);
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
