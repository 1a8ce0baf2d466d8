#include "io/mesh_finish.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <cstring>
#include <glm/geometric.hpp>

#include "core/mesh_repair.h"
#include "core/mesh_separation.h"
#include "core/mesh_smoothing.h"

namespace isolens {
namespace {

using kernels::Float3;
using kernels::Int3;

/// In voxels: too little to see, and enough for floats to tell two vertices apart on any usual grid.
constexpr float gap = 1.0F / 512;

/// The corners of the faces that have a vertex on an edge to a voxel that was cut away.
std::vector<bool> vertices_of_caps(const Mesh& mesh, const Scene& scene, const Surface& surface) {
  std::vector<bool> is_pinned(mesh.positions.size());
  if (!scene.cap) return is_pinned;
  const Volume& volume = *scene.volumes.at(surface.volume);
  const glm::ivec3 last = volume.dims - (scene.wrap && volume.is_periodic ? 0 : 1);
  const glm::dvec4 plane = scene.clip_plane.value_or(glm::dvec4(0)) * volume.index_to_world;
  const auto is_cut_away = [&](const Int3& voxel) {
    return smallest(voxel) < 0 || smallest(voxel - surface.crop.first) < 0 ||
           largest(voxel - surface.crop.last) > 0 || largest(voxel - Int3{last.x, last.y, last.z}) > 0 ||
           glm::dot(plane, glm::dvec4(voxel.x, voxel.y, voxel.z, 1)) < 0;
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

void decimate(Mesh& mesh, double kept_share) {
  // The simplifier takes vertices in one place for a seam, and must weigh its errors in the world's shape.
  snap_apart(mesh, gap);
  const glm::dmat3 axes = glm::dmat3(mesh.index_to_world) / glm::length(mesh.index_to_world[0]);
  std::vector<glm::vec3> places;
  places.reserve(mesh.positions.size());
  for (const Float3& position : mesh.positions)
    places.emplace_back(axes * glm::dvec3(position.x, position.y, position.z));
  std::vector<uint32_t> corners(mesh.faces.size() * 3);
  std::memcpy(corners.data(), mesh.faces.data(), corners.size() * sizeof(uint32_t));

  // Fewer would leave little of a small label's shape, and save nothing.
  constexpr size_t fewest_faces = 64;
  const auto wanted =
      std::max(static_cast<size_t>(kept_share * static_cast<double>(mesh.faces.size())), fewest_faces);
  if (wanted >= mesh.faces.size()) return;
  const size_t count = meshopt_simplify(corners.data(), corners.data(), corners.size(), &places.front().x,
                                        places.size(), sizeof(glm::vec3), wanted * 3, 1.0F, 0, nullptr);
  mesh.faces.resize(count / 3);
  std::memcpy(mesh.faces.data(), corners.data(), count * sizeof(uint32_t));
  separate_pinches(mesh);
}

}  // namespace

void finish_mesh(Mesh& mesh, const Scene& scene, const Surface& surface, const MeshFinish& finish,
                 const Progress& progress) {
  if (finish == MeshFinish{} || mesh.faces.empty()) return;
  separate_vertices(mesh, gap);
  if (finish.smoothing_passes > 0)
    smooth_mesh(mesh, finish.smoothing_passes, vertices_of_caps(mesh, scene, surface), progress);
  mesh.edges.clear();
  if (finish.kept_share < 1) decimate(mesh, finish.kept_share);
  progress.check();
}

}  // namespace isolens
