#include "render/surfaces/piece_finder.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "kernels/shared/filters/match_pieces.h"
#include "kernels/shared/filters/nested_pieces.h"
#include "render/to_kernel.h"
#include "render/voxels/prepared_voxels.h"
#include "volume/positions.h"

namespace isolens {
namespace {

using kernels::MeshSize;

double longest_axis(const glm::dmat3& axes) {
  return std::max({glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])});
}

/// Returns a length just above the longest axis. It is a power of two, so that dividing by it rounds nothing.
double unit_above(const glm::dmat3& axes) {
  int exponent = 0;
  std::frexp(longest_axis(axes), &exponent);
  return std::ldexp(1.0, exponent);
}

}  // namespace

kernels::PieceWork PieceFinder::queue_joining(const kernels::DeviceMesh& mesh, bool with_edges,
                                              MeshSize bound) {
  const kernels::PieceWork work{mesh.output(with_edges), mesh.device_size.data(),
                                roots_.reserve(bound.vertices, bound.vertices / 8)};
  backend_.for_each(bound.vertices, {kernels::StartPieces{work}});
  // One thread follows links as fast as it makes them, but a GPU's many threads would follow long chains.
  if (!backend_.memory()->is_host()) {
    backend_.for_each(bound.faces, {kernels::LinkNeighbours{work}});
    backend_.for_each(bound.vertices, {kernels::FindRoots{work}});
  }
  backend_.for_each(bound.faces, {kernels::JoinPieces{work}});
  return work;
}

void PieceFinder::queue_filter(kernels::DeviceMesh& mesh, bool with_edges, const PieceFilter& filter,
                               const VolumeInfo& volume) {
  const glm::dmat4& index_to_world = volume.index_to_world;
  const MeshSize bound = size_bound(mesh, with_edges);
  if (bound.faces == 0) return;
  kernels::PieceWork work = queue_joining(mesh, with_edges, bound);
  const double unit = unit_above(glm::dmat3(index_to_world));
  work.pieces = pieces_.reserve(bound.vertices, bound.vertices / 8);
  work.chosen = chosen_.reserve(1);
  work.axes = to_kernel_matrix(glm::dmat3(index_to_world) / unit);
  work.min_span = static_cast<float>(std::min(filter.min_size / unit, 1e30));
  work.keeps_only_chosen = filter.keeps_only_chosen();
  const size_t runs = parts_of(bound.faces, kernels::faces_per_run);
  backend_.for_each(bound.vertices, {kernels::FindRoots{work}});
  backend_.for_each(parts_of(bound.vertices, kernels::BoundPieces::vertices_per_run),
                    {kernels::BoundPieces{work}});
  if (filter != PieceFilter{.min_size = filter.min_size}) backend_.for_each(runs, {kernels::SumPieces{work}});

  const auto mark_nearest = [&](const glm::dvec3& world, float removes_within) {
    // Squared distances must stay within a float.
    constexpr double farthest = 1e15;
    const glm::dvec3 point =
        glm::inverse(glm::dmat3(index_to_world)) * (world - glm::dvec3(index_to_world[3]));
    backend_.memory()->clear(work.chosen, sizeof(kernels::ChosenPieces));
    backend_.for_each(runs, {kernels::FindNearest{work, to_kernel(glm::clamp(point, -farthest, farthest)),
                                                  largest(to_kernel(longest_steps(volume)))}});
    backend_.for_each(1, {kernels::MarkChosen{work, removes_within}});
  };
  // At another level the piece that was clicked may be gone, and one far from the point must not go instead.
  constexpr double removal_reach = 4;
  const auto reach = static_cast<float>(removal_reach * longest_axis(glm::dmat3(index_to_world)) / unit);
  for (const glm::dvec3& point : filter.removed_points) mark_nearest(point, reach);
  for (const glm::dvec3& point : filter.kept_points) mark_nearest(point, 0);
  if (filter.keep == Keep::nearest) mark_nearest(filter.point, 0);
  if (filter.keep == Keep::largest) {
    backend_.memory()->clear(work.chosen, sizeof(kernels::ChosenPieces));
    for (const bool is_second : {false, true})
      backend_.for_each(bound.vertices, {kernels::FindLargest{work, is_second}});
    backend_.for_each(1, {kernels::MarkChosen{work}});
  }
  if (filter.looks_at_nesting()) queue_nesting(work, bound, filter.fills_cavities, volume);
  compactor_.queue(work, {}, bound);
}

void PieceFinder::queue_nesting(const kernels::PieceWork& work, MeshSize bound, bool fills,
                                const VolumeInfo& volume) {
  // A cap's edges start one voxel early, and a wrapped grid has one voxel more.
  const glm::uvec3 rows = volume.dims + 2;
  const kernels::NestingWork all{work, row_heads_.reserve(size_t{rows.y} * rows.z),
                                 next_in_row_.reserve(bound.vertices, kernels::spare_for(bound.vertices)),
                                 rows.y};
  backend_.memory()->clear(all.row_heads, size_t{rows.y} * rows.z * sizeof(uint32_t));
  backend_.for_each(bound.vertices, {kernels::ListCrossings{all}});
  backend_.for_each(bound.vertices, {kernels::FindNextPieces{all}});
  backend_.for_each(bound.vertices, {kernels::DropNestedPieces{all, fills}});
}

void PieceFinder::queue_filter_like(kernels::DeviceMesh& mesh, const kernels::DeviceMesh& chosen,
                                    const kernels::CutPlanes& cuts) {
  const MeshSize bound = size_bound(mesh, true);
  if (bound.faces == 0) return;
  kernels::PieceWork work = queue_joining(mesh, true, bound);
  work.verdicts = verdicts_.reserve(bound.vertices, kernels::spare_for(bound.vertices));
  backend_.memory()->clear(work.verdicts, bound.vertices * sizeof(uint32_t));
  backend_.for_each(bound.vertices, {kernels::FindRoots{work}});
  backend_.for_each(bound.vertices,
                    {kernels::MatchPieces{work, cuts, chosen.edge_ids.data(), chosen.device_size.data()}});
  compactor_.queue(work, {}, bound);
}

SurfaceSummary PieceFinder::summarise(const kernels::DeviceMesh& mesh, const kernels::SurfaceOptions& options,
                                      const kernels::VoxelBox& box, const kernels::Stretch& stretch) {
  if (mesh.size.faces == 0) return {.volume = 0};
  const auto& [x, y, z] = options.axes;
  const kernels::Matrix3<double> cofactors{cross(y, z), cross(z, x), cross(x, y)};
  const kernels::Extraction cuts = plan_extraction({.dims = box.dims}, options_in_box(options, box, stretch));
  const size_t runs = parts_of(std::max(mesh.size.vertices, mesh.size.faces), kernels::faces_per_run);
  // Each round of adding puts its results behind its inputs.
  kernels::MeshSums* const first = sums_.reserve(runs + runs / 32 + 8, runs / 8);
  kernels::MeshSums total;
  backend_.run([&] {
    kernels::MeshSums* sums = first;
    backend_.for_each(runs, {kernels::MeasureRuns{queue_joining(mesh, options.cap, mesh.size),
                                                  cofactors,
                                                  cuts,
                                                  {box.first.x, box.first.y, 0},
                                                  sums}});
    for (size_t count = runs; count > 1;) {
      const size_t fewer = parts_of(count, kernels::AddSums::per_element);
      backend_.for_each(fewer, {kernels::AddSums{sums, count, sums + count}});
      sums += std::exchange(count, fewer);
    }
    backend_.memory()->copy(&total, sums, sizeof(total));
  });
  SurfaceSummary summary{.pieces = total.pieces, .area = total.twice_area / 2};
  if (total.imbalance == 0) summary.volume = total.six_volumes * dot(x, cofactors.x) / 6 + 0.0;
  return summary;
}

void read_size(kernels::DeviceMesh& mesh) { mesh.device_size.download_to({&mesh.size, 1}); }

}  // namespace isolens
