#include "kernels/cpu/occlusion.h"

#include <algorithm>
#include <limits>

#include "kernels/cpu/columns.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/occlusion.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace isolens::kernels::cpu::HWY_NAMESPACE {
namespace {

constexpr int cells_per_run = 64;
constexpr float no_depth = std::numeric_limits<float>::infinity();

/// Some cells that follow each other in one row. The places beyond `count` are empty.
struct CellRun {
  int column, row, count;
  alignas(64) float depths[cells_per_run];
  Vec3Columns<float, cells_per_run> positions, normals;

  /// Returns false when no cell holds a surface.
  template <class DepthOf>
  HWY_INLINE bool read(const OcclusionGrid& grid, const uint32_t* packed_normals, size_t first, size_t end,
                       DepthOf depth_of) {
    column = static_cast<int>(first % grid.columns);
    row = static_cast<int>(first / grid.columns);
    count = static_cast<int>(smaller<size_t>(end - first, smaller(cells_per_run, grid.columns - column)));
    std::ranges::fill(depths, no_depth);
    for (int i = 0; i < count; ++i) depths[i] = depth_of(first + i);
    if (std::ranges::none_of(depths, [](float depth) { return is_finite(depth); })) return false;
    uint32_t packed[cells_per_run]{};
    std::copy_n(packed_normals + first, count, packed);
    for (int i = 0; i < cells_per_run; ++i) {
      positions.set(i, grid.rays.position(column + i, row, depths[i]));
      normals.set(i, unpack_normal(packed[i]));
    }
    return true;
  }
};

/// The cells that one step leads to from each cell of a run.
struct SteppedCells {
  alignas(64) float depths[cells_per_run];
  alignas(64) int columns[cells_per_run], rows[cells_per_run];

  /// Every place in the pattern has a step of its own.
  HWY_INLINE void read(const FindHorizons& job, const CellRun& run, int place, FindHorizons::Step step) {
    const OcclusionGrid& grid = job.grid;
    const int y = run.row + step.down;
    const int first = run.column + step.across;
    const bool is_inside = grid.holds(first, y) && grid.holds(first + cells_per_run, y);
    for (int i = place; i < cells_per_run; i += FindHorizons::pattern_side) {
      columns[i] = first + i;
      rows[i] = y;
      depths[i] = is_inside || grid.holds(first + i, y) ? job.depths[y * grid.columns + first + i] : no_depth;
    }
  }
};

HWY_NOINLINE HWY_FLATTEN void find_shadows(const FindHorizons& HWY_RESTRICT job,
                                           const CellRun& HWY_RESTRICT run, float* HWY_RESTRICT shadows) {
  constexpr int side = FindHorizons::pattern_side;
  const ViewRays rays = job.grid.rays;
  float nearness[cells_per_run];
  for (int i = 0; i < cells_per_run; ++i) nearness[i] = job.nearness_at(run.depths[i]);
  float horizons[FindHorizons::directions][cells_per_run]{};
  for (int distance = 0; distance < FindHorizons::steps; ++distance) {
    FindHorizons::Step steps[side];
    for (int place = 0; place < side; ++place)
      steps[place] = job.path_of(run.column + place, run.row)[distance];
    for (float* HWY_RESTRICT horizon : horizons) {
      SteppedCells others;
      for (int place = 0; place < side; ++place)
        others.read(job, run, place, steps[place] = steps[place].turned());
      for (int i = 0; i < cells_per_run; ++i) {
        const Float3 toward =
            rays.position(others.columns[i], others.rows[i], others.depths[i]) - run.positions[i];
        const float raised = FindHorizons::raised(horizon[i], toward, run.normals[i], nearness[i]);
        horizon[i] = is_finite(others.depths[i]) ? raised : horizon[i];
      }
    }
  }
  for (int i = 0; i < cells_per_run; ++i) {
    const float shadow =
        FindHorizons::shadow_of(horizons[0][i], horizons[1][i], horizons[2][i], horizons[3][i]);
    shadows[i] = is_finite(run.depths[i]) ? shadow : 0;
  }
}

HWY_NOINLINE HWY_FLATTEN void blur_shadows(const BlurOcclusion job, const CellRun& HWY_RESTRICT run,
                                           float* HWY_RESTRICT shadows) {
  const OcclusionGrid& grid = job.grid;
  float weights[cells_per_run];
  std::ranges::fill(weights, 1.0F);
  for (int step = -BlurOcclusion::radius; step <= BlurOcclusion::radius; ++step) {
    const int x = run.column + step * job.across;
    const int y = run.row + step * job.down;
    if (step == 0 || !grid.holds(0, y)) continue;
    float other_depths[cells_per_run];
    float other_shadows[cells_per_run]{};
    std::ranges::fill(other_depths, no_depth);
    for (int i = larger(-x, 0); i < smaller(run.count, grid.columns - x); ++i) {
      other_depths[i] = job.from[y * grid.columns + x + i].depth;
      other_shadows[i] = job.from[y * grid.columns + x + i].shadow;
    }
    const float weight = BlurOcclusion::weight_of(step);
    for (int i = 0; i < cells_per_run; ++i) {
      const bool counts = is_finite(run.depths[i]) &
                          job.is_near_plane(run.positions[i], run.normals[i], x + i, y, other_depths[i]);
      shadows[i] += counts ? other_shadows[i] * weight : 0;
      weights[i] += counts ? weight : 0;
    }
  }
  for (int i = 0; i < cells_per_run; ++i) shadows[i] /= weights[i];
}

}  // namespace

HWY_FLATTEN void find_horizons(const FindHorizons& job, size_t first, size_t end) {
  for (CellRun run; first < end; first += run.count) {
    float shadows[cells_per_run]{};
    if (run.read(job.grid, job.normals, first, end, [&](size_t cell) { return job.depths[cell]; }))
      find_shadows(job, run, shadows);
    for (int i = 0; i < run.count; ++i) job.cells[first + i] = {run.depths[i], shadows[i]};
  }
}

HWY_FLATTEN void blur_occlusion(const BlurOcclusion& job, size_t first, size_t end) {
  for (CellRun run; first < end; first += run.count) {
    const bool has_surface =
        run.read(job.grid, job.normals, first, end, [&](size_t cell) { return job.from[cell].depth; });
    float shadows[cells_per_run]{};
    for (int i = 0; i < run.count; ++i) shadows[i] = job.from[first + i].shadow;
    if (has_surface) blur_shadows(job, run, shadows);
    for (int i = 0; i < run.count; ++i) job.to[first + i] = {run.depths[i], shadows[i]};
  }
}

}  // namespace isolens::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace isolens::kernels::cpu {

HWY_EXPORT(find_horizons);
HWY_EXPORT(blur_occlusion);

void run_rows(const FindHorizons& job, size_t first, size_t end) {
  HWY_DYNAMIC_DISPATCH(find_horizons)(job, first, end);
}

void run_rows(const BlurOcclusion& job, size_t first, size_t end) {
  HWY_DYNAMIC_DISPATCH(blur_occlusion)(job, first, end);
}

}  // namespace isolens::kernels::cpu
#endif
