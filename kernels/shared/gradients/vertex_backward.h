// Takes the gradients of vertices to those of what placed them: the projection, the level and the voxels.
#pragma once

#include "kernels/rendering_arrays.h"
#include "kernels/shared/cubes/edge_vertex.h"

namespace isolens::kernels {

/// An element is a run of this many vertices, so that few threads contend for a total.
inline constexpr uint32_t summed_run = 64;

template <class Visit>
ISOLENS_SHARED void for_each_in_run(size_t run, uint32_t count, Visit visit) {
  const auto first = static_cast<uint32_t>(run * summed_run);
  for (uint32_t vertex = first; vertex < smaller(first + summed_run, count); ++vertex) visit(vertex);
}

struct ProjectBackward {
  MeshView mesh;
  Projection projection;
  const ProjectedGradient* of_projected;
  Float3* of_positions;
  ProjectionGradient* of_projection;

  ISOLENS_SHARED void operator()(size_t run) const {
    float sums[4][4]{};
    const uint32_t count = mesh.size != nullptr ? mesh.size->vertices : mesh.capacity.vertices;
    for_each_in_run(run, count, [&](uint32_t vertex) {
      const auto [x, y, z, w] = of_projected[vertex];
      if (of_positions != nullptr) {
        of_positions[vertex] =
            projection.x.slope * x + projection.y.slope * y + projection.z.slope * z + projection.w.slope * w;
      }
      const Float3 position = mesh.positions[vertex];
      const float rows[4]{x, y, z, w};
      const float columns[4]{position.x, position.y, position.z, 1};
      for (int i = 0; i < 16; ++i) sums[i / 4][i % 4] += rows[i / 4] * columns[i % 4];
    });
    if (of_projection == nullptr) return;
    for (int i = 0; i < 16; ++i) accumulate<double>(of_projection->rows[i / 4][i % 4], sums[i / 4][i % 4]);
  }
};

struct ExtractBackward {
  Extraction extraction;
  double slope;
  const EdgeId* edges;
  uint32_t vertex_count;
  const Float3* of_positions;
  double* of_level;
  float* of_values;

  ISOLENS_SHARED void operator()(size_t run) const {
    if (extraction.is_label) return;
    double sum = 0;
    for_each_in_run(run, vertex_count, [&](uint32_t vertex) {
      const EdgeId edge = edges[vertex];
      const Int3 upper = edge.voxel + along(edge.axis, 1);
      if (!extraction.in_box(edge.voxel) || !extraction.in_box(upper)) return;
      const double from = stored(edge.voxel);
      const double rise = stored(upper) - from;
      const double fraction = (extraction.level - from) / rise;
      // Vertices that are held in the middle of an edge, or on the clip plane, do not move.
      if (!is_finite(rise) || !is_finite(fraction) || is_on_plane(edge, fraction)) return;

      const double of_own_level = component(of_positions[vertex], edge.axis) / (rise * slope);
      sum += of_own_level;
      if (of_values == nullptr) return;
      accumulate(of_values[extraction.grid.offset(edge.voxel)],
                 static_cast<float>(of_own_level * (fraction - 1)));
      accumulate(of_values[extraction.grid.offset(upper)], static_cast<float>(-of_own_level * fraction));
    });
    if (of_level != nullptr) accumulate(*of_level, sum);
  }

  ISOLENS_SHARED bool is_on_plane(const EdgeId& edge, double level_fraction) const {
    if (!extraction.is_clipped(edge.voxel) && !extraction.is_clipped(edge.voxel + along(edge.axis, 1)))
      return false;
    // The plane is in even coordinates.
    const Float3 on_level = extraction.stretch.place_of(extraction.position(edge.voxel) +
                                                        along(edge.axis, static_cast<float>(level_fraction)));
    return level_fraction < 0 || level_fraction > 1 || extraction.clip(on_level) < 0;
  }

  ISOLENS_SHARED double stored(Int3 voxel) const {
    const int64_t offset = extraction.grid.offset(voxel);
    const void* voxels = extraction.voxels;
    return with_stored_type(extraction.type, [=](auto kind) -> double {
      return to_real(static_cast<const decltype(kind)*>(voxels)[offset]);
    });
  }
};

}  // namespace isolens::kernels
