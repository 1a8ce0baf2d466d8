// Ambient occlusion from the nearest solid surface, on a grid that is coarser than the image. Each cell looks
// for its horizon in four directions. These turn from cell to cell in a pattern of 4 x 4, which a blur of
// that size removes again.
#pragma once

#include "kernels/shared/shade/lighting.h"
#include "kernels/shared/shade/view_rays.h"

namespace isolens::kernels {

struct OcclusionCell {
  /// The depth is infinite where nothing solid is.
  float depth;
  /// It runs from 0 in the open to 1 in a pit.
  float shadow;
};

struct OcclusionGrid {
  int columns = 0, rows = 0;
  /// Cell (c, r) is pixel (c * stride, r * stride).
  int stride = 1;
  /// These are the rays through the cells.
  ViewRays rays;

  ISOLENS_SHARED size_t cell_count() const { return static_cast<size_t>(columns) * rows; }
  ISOLENS_SHARED bool holds(int column, int row) const {
    return column >= 0 && column < columns && row >= 0 && row < rows;
  }
  bool operator==(const OcclusionGrid&) const = default;
};

/// An element is a cell, from `first_row` on. The fragments are a band of whole rows that holds their pixels.
struct GatherOccluders {
  OcclusionGrid grid;
  int first_row;
  const Fragment* fragments;
  PixelRect band;
  float* depths;
  uint32_t* normals;

  ISOLENS_SHARED void operator()(size_t element) const {
    const int column = static_cast<int>(element) % grid.columns;
    const int row = static_cast<int>(element) / grid.columns + first_row;
    const int pixel = (row * grid.stride - band.top) * band.width() + column * grid.stride;
    depths[row * grid.columns + column] = fragments[pixel].depth;
    normals[row * grid.columns + column] = fragments[pixel].normal;
  }
};

struct FindHorizons {
  static constexpr int pattern_side = 4;
  static constexpr int steps = 5;

  static constexpr int directions = 4;

  struct Step {
    int16_t across, down;

    ISOLENS_SHARED Step turned() const { return {down, static_cast<int16_t>(-across)}; }
  };

  OcclusionGrid grid;
  const float* depths;
  const uint32_t* normals;
  OcclusionCell* cells;
  /// What lies further away than this, in NDC, casts no shadow.
  float reach;
  /// Each place in the pattern has the cells along one direction. The others are quarter turns of it.
  Step paths[pattern_side * pattern_side][steps];

  ISOLENS_SHARED const Step* path_of(int column, int row) const {
    return paths[row % pattern_side * pattern_side + column % pattern_side];
  }
  ISOLENS_SHARED float nearness_at(float depth) const { return 1 / (reach * grid.rays.unit_at(depth)); }

  /// Raises a horizon to the point that `toward` leads to, if that stands higher.
  ISOLENS_SHARED static float raised(float horizon, const Float3& toward, const Float3& normal,
                                     float nearness) {
    // Smooth normals stand a little off their facets, which must not shade themselves.
    constexpr float least_rise = 0.08F;
    const float distance = sqrtf(dot(toward, toward));
    const float rise = dot(toward, normal) / distance - least_rise;
    return larger(rise * larger(1 - distance * nearness, 0.0F), horizon);
  }
  ISOLENS_SHARED static float shadow_of(float first, float second, float third, float fourth) {
    return (first + second + third + fourth) * 0.25F;
  }

  /// cpu/occlusion.cpp takes the same steps on vectors.
  ISOLENS_SHARED void operator()(size_t cell) const {
    const float depth = depths[cell];
    cells[cell] = {depth, 0};
    if (!is_finite(depth)) return;
    const int column = static_cast<int>(cell) % grid.columns;
    const int row = static_cast<int>(cell) / grid.columns;
    const Float3 here = grid.rays.position(column, row, depth);
    const Float3 normal = unpack_normal(normals[cell]);
    const float nearness = nearness_at(depth);

    float horizons[directions]{};
    for (int distance = 0; distance < steps; ++distance) {
      Step step = path_of(column, row)[distance];
      for (float& horizon : horizons) {
        step = step.turned();
        const int x = column + step.across;
        const int y = row + step.down;
        if (!grid.holds(x, y) || !is_finite(depths[y * grid.columns + x])) continue;
        const Float3 toward = grid.rays.position(x, y, depths[y * grid.columns + x]) - here;
        horizon = raised(horizon, toward, normal, nearness);
      }
    }
    cells[cell].shadow = shadow_of(horizons[0], horizons[1], horizons[2], horizons[3]);
  }
};

/// Blurs along one axis, among the cells that lie near a cell's tangent plane.
struct BlurOcclusion {
  static constexpr int radius = 2;

  OcclusionGrid grid;
  const uint32_t* normals;
  const OcclusionCell* from;
  OcclusionCell* to;
  int across, down;

  /// The two ends have the same place in the pattern.
  ISOLENS_SHARED static float weight_of(int step) { return step * step == radius * radius ? 0.5F : 1.0F; }

  /// Whether the cell at (x, y) holds a surface that lies near the tangent plane at `here`.
  ISOLENS_SHARED bool is_near_plane(const Float3& here, const Float3& normal, int x, int y,
                                    float depth) const {
    // A cell further from the plane than this many cells are wide belongs to another surface.
    constexpr float cells_off_plane = 4;
    const float tolerance = cells_off_plane * grid.rays.step * grid.rays.unit_at(here.z);
    return is_finite(depth) & !(fabsf(dot(grid.rays.position(x, y, depth) - here, normal)) > tolerance);
  }

  /// cpu/occlusion.cpp takes the same steps on vectors.
  ISOLENS_SHARED void operator()(size_t cell) const {
    const OcclusionCell own = from[cell];
    to[cell] = own;
    if (!is_finite(own.depth)) return;
    const int column = static_cast<int>(cell) % grid.columns;
    const int row = static_cast<int>(cell) / grid.columns;
    const Float3 here = grid.rays.position(column, row, own.depth);
    const Float3 normal = unpack_normal(normals[cell]);

    float sum = own.shadow;
    float weights = 1;
    for (int step = -radius; step <= radius; ++step) {
      const int x = column + step * across;
      const int y = row + step * down;
      if (step == 0 || !grid.holds(x, y)) continue;
      const OcclusionCell other = from[y * grid.columns + x];
      if (!is_near_plane(here, normal, x, y, other.depth)) continue;
      const float weight = weight_of(step);
      sum += other.shadow * weight;
      weights += weight;
    }
    to[cell].shadow = sum / weights;
  }
};

/// The four cells around a pixel, and its place among them.
struct CellsAround {
  OcclusionCell upper_left, upper_right, lower_left, lower_right;
  float across, down;
};

ISOLENS_SHARED CellsAround cells_around(const OcclusionGrid& grid, const OcclusionCell* cells, int column,
                                        int row) {
  const float per_stride = 1 / static_cast<float>(grid.stride);
  const float x = static_cast<float>(column) * per_stride;
  const float y = static_cast<float>(row) * per_stride;
  const int left = smaller(static_cast<int>(x), grid.columns - 1);
  const int top = smaller(static_cast<int>(y), grid.rows - 1);
  const int right = smaller(left + 1, grid.columns - 1);
  const int bottom = smaller(top + 1, grid.rows - 1);
  return {cells[top * grid.columns + left],    cells[top * grid.columns + right],
          cells[bottom * grid.columns + left], cells[bottom * grid.columns + right],
          x - static_cast<float>(left),        y - static_cast<float>(top)};
}

/// Interpolates among the cells. Each counts less the more its depth differs.
ISOLENS_SHARED float shadow_among(const OcclusionGrid& grid, const CellsAround& cells, float depth) {
  // Each cell keeps this share, so that it can stand in when the nearest lies on another surface.
  constexpr float least_share = 0.02F;
  constexpr float most_share = 0.98F;
  const float across = clamped(cells.across, least_share, most_share);
  const float down = clamped(cells.down, least_share, most_share);
  const float per_length = 0.5F / (grid.rays.step * grid.rays.unit_at(depth));
  float sum = 0;
  // What no cell resembles stays in the open.
  constexpr float open_weight = 1e-4F;
  float weights = open_weight;
  const auto add = [&](const OcclusionCell& cell, float share) {
    const float gap = (cell.depth - depth) * per_length;
    const float weight = share / (1 + gap * gap);
    sum += cell.shadow * weight;
    weights += weight;
  };
  add(cells.upper_left, (1 - across) * (1 - down));
  add(cells.upper_right, across * (1 - down));
  add(cells.lower_left, (1 - across) * down);
  add(cells.lower_right, across * down);
  return sum / weights;
}

}  // namespace isolens::kernels
