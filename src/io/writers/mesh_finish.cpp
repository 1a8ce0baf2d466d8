#include "io/writers/mesh_finish.h"

#include <fmt/format.h>

#include <algorithm>
#include <glm/geometric.hpp>

#include "mesh/decimation.h"
#include "mesh/separation.h"
#include "mesh/smoothing.h"
#include "volume/positions.h"

namespace isolens {
namespace {

using kernels::Int3;

/// This many voxels are too little to see, and enough for floats to tell two vertices apart on any usual
/// grid.
constexpr float gap = 1.0F / 512;
/// Fewer would leave little of a small label's shape, and save nothing.
constexpr size_t fewest_faces = 64;

/// Marks the corners of the faces that have a vertex on an edge to a voxel that was cut away.
std::vector<bool> vertices_of_caps(const Mesh& mesh, const Scene& scene, const Surface& surface) {
  std::vector<bool> is_pinned(mesh.positions.size());
  if (!scene.cap) return is_pinned;
  const Volume& volume = *scene.volume(surface.source);
  const glm::ivec3 last = volume.dims - (scene.wrap && volume.is_periodic ? 0 : 1);
  const glm::dvec4 plane = scene.clip_plane.value_or(glm::dvec4(0)) * volume.index_to_world;
  const auto is_cut_away = [&](const Int3& voxel) {
    return smallest(voxel) < 0 || smallest(voxel - surface.crop.first) < 0 ||
           largest(voxel - surface.crop.last) > 0 || largest(voxel - Int3{last.x, last.y, last.z}) > 0 ||
           glm::dot(plane, glm::dvec4(even_position(volume, {voxel.x, voxel.y, voxel.z}), 1)) < 0;
  };
  const auto is_on_cap = [&](uint32_t vertex) {
    const kernels::EdgeId& edge = mesh.edges.at(vertex);
    return is_cut_away(edge.voxel) || is_cut_away(edge.voxel + kernels::along(edge.axis, 1));
  };
  for (const auto& [a, b, c] : mesh.faces) {
    if (is_on_cap(a) || is_on_cap(b) || is_on_cap(c)) is_pinned[a] = is_pinned[b] = is_pinned[c] = true;
  }
  return is_pinned;
}

}  // namespace

std::optional<std::string> finish_mesh(Mesh& mesh, const Scene& scene, const Surface& surface,
                                       const MeshFinish& finish, const Progress& progress) {
  if (finish == MeshFinish{} || mesh.faces.empty()) return std::nullopt;
  // Only the mesh of a label in the smooth style has no edge ids.
  const bool is_smooth = mesh.edges.empty();
  if (!is_smooth) separate_vertices(mesh, gap);
  if (finish.smoothing_passes > 0 && !is_smooth)
    smooth_mesh(mesh, finish.smoothing_passes, vertices_of_caps(mesh, scene, surface), progress);
  mesh.edges = std::vector<kernels::EdgeId>();
  const auto faces = static_cast<double>(mesh.faces.size());
  const size_t wanted = std::max(static_cast<size_t>(finish.kept_share * faces), fewest_faces);
  decimate_mesh(mesh, wanted, progress);
  progress.check();
  // Decimation stops at about the wanted number, so a small excess is not worth a warning.
  const size_t allowed_excess = wanted / 4;
  if (mesh.faces.size() <= wanted + allowed_excess) return std::nullopt;
  return fmt::format(
      "the surface at {} keeps {:.3g}% of its triangles, which its pieces and handles need; "
      "smoothing the volume or hiding small pieces leaves fewer",
      surface.level, 100 * static_cast<double>(mesh.faces.size()) / faces);
}

}  // namespace isolens
