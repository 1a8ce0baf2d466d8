#include "mesh/measures.h"

#include <algorithm>
#include <atomic>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <vector>

#include "base/chunks.h"
#include "base/scramble.h"

namespace isolens {
namespace {

/// Sums are taken chunk by chunk, so another size would change their last bits.
constexpr size_t chunk_size = 1 << 14;

using Bounds = std::array<glm::dvec3, 2>;

Bounds joined(const Bounds& a, const Bounds& b) { return {glm::min(a[0], b[0]), glm::max(a[1], b[1])}; }

Bounds find_bounds(const Mesh& mesh) {
  const auto chunks = map_chunks(mesh.positions.size(), chunk_size, [&](size_t first, size_t end) {
    Bounds bounds{mesh.world_position(first), mesh.world_position(first)};
    for (size_t vertex = first; vertex < end; ++vertex) {
      const glm::dvec3 position = mesh.world_position(vertex);
      bounds = joined(bounds, {position, position});
    }
    return bounds;
  });
  Bounds bounds = chunks.front();
  for (const Bounds& chunk : chunks) bounds = joined(bounds, chunk);
  return bounds;
}

/// Returns, for each vertex, the exclusive or of its neighbours' hashes over all its faces. An edge with two
/// faces cancels, so only the ends of boundary edges are left with a value (and miss it with a chance of
/// 2^-64).
std::vector<uint64_t> unpaired_neighbours(const Mesh& mesh) {
  std::vector<uint64_t> unpaired(mesh.positions.size());
  for_each_chunk(mesh.faces.size(), chunk_size, [&](size_t first, size_t end) {
    for (size_t face = first; face < end; ++face) {
      const auto [a, b, c] = mesh.faces[face];
      const uint64_t all = scramble(a) ^ scramble(b) ^ scramble(c);
      for (const uint32_t vertex : {a, b, c}) {
        std::atomic_ref(unpaired[vertex]).fetch_xor(all ^ scramble(vertex), std::memory_order_relaxed);
      }
    }
  });
  return unpaired;
}

/// Lists only the edges between vertices of the boundary; a table of all edges would outweigh the mesh.
uint64_t count_boundary_edges(const Mesh& mesh) {
  const std::vector<uint64_t> unpaired = unpaired_neighbours(mesh);
  const auto chunks = map_chunks(mesh.faces.size(), chunk_size, [&](size_t first, size_t end) {
    std::vector<uint64_t> edges;
    const auto add = [&](uint64_t from, uint64_t to) {
      if (unpaired[from] != 0 && unpaired[to] != 0)
        edges.push_back(std::min(from, to) << 32 | std::max(from, to));
    };
    for (size_t face = first; face < end; ++face) {
      const auto [a, b, c] = mesh.faces[face];
      add(a, b);
      add(b, c);
      add(c, a);
    }
    return edges;
  });
  std::vector<uint64_t> edges;
  for (const auto& chunk : chunks) edges.insert(edges.end(), chunk.begin(), chunk.end());
  std::ranges::sort(edges);
  uint64_t count = 0;
  for (size_t i = 0; i < edges.size(); ++i) {
    const bool is_shared =
        (i > 0 && edges[i - 1] == edges[i]) || (i + 1 < edges.size() && edges[i + 1] == edges[i]);
    if (!is_shared) ++count;
  }
  return count;
}

struct FaceSums {
  double twice_area = 0;
  double six_volumes = 0;
};

/// Works in voxel coordinates about one of the vertices, so that a distant origin costs no digits.
FaceSums sum_faces(const Mesh& mesh) {
  const glm::dmat3 axes(mesh.index_to_world);
  const glm::dmat3 normal_to_world(glm::cross(axes[1], axes[2]), glm::cross(axes[2], axes[0]),
                                   glm::cross(axes[0], axes[1]));
  const auto position = [&](uint32_t vertex) {
    const auto [x, y, z] = mesh.positions[vertex];
    return glm::dvec3(x, y, z);
  };
  const auto chunks = map_chunks(mesh.faces.size(), chunk_size, [&](size_t first, size_t end) {
    const glm::dvec3 apex = position(0);
    FaceSums sums;
    for (size_t face = first; face < end; ++face) {
      const auto [a, b, c] = mesh.faces[face];
      const glm::dvec3 normal = glm::cross(position(b) - position(a), position(c) - position(a));
      sums.twice_area += glm::length(normal_to_world * normal);
      sums.six_volumes += glm::dot(position(a) - apex, normal);
    }
    return sums;
  });
  FaceSums total;
  for (const FaceSums& chunk : chunks) {
    total.twice_area += chunk.twice_area;
    total.six_volumes += chunk.six_volumes;
  }
  total.six_volumes *= glm::determinant(axes);
  return total;
}

}  // namespace

MeshMeasures measure(const Mesh& mesh) {
  const FaceSums sums = sum_faces(mesh);
  MeshMeasures measures{.boundary_edges = count_boundary_edges(mesh), .area = sums.twice_area / 2};
  // Adding zero turns the -0 of an empty, mirrored mesh into 0.
  if (measures.boundary_edges == 0) measures.volume = sums.six_volumes / 6 + 0.0;
  if (!mesh.positions.empty()) measures.bounds = find_bounds(mesh);
  return measures;
}

}  // namespace isolens
