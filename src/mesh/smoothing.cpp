#include "mesh/smoothing.h"

#include <glm/geometric.hpp>
#include <span>

#include "base/chunks.h"
#include "base/host_memory.h"
#include "mesh/fans.h"

namespace isolens {
namespace {

using kernels::Float3;

constexpr size_t smoothing_chunk_size = 1 << 14;
/// These are Taubin's two factors. Together they leave long waves as they are.
constexpr float lambda = 0.5F;
constexpr float mu = -0.52F;

void recompute_normal(Mesh& mesh, size_t vertex, std::span<const Wedge> fan) {
  const glm::dvec3 own = mesh.world_position(vertex);
  glm::dvec3 sum(0);
  for (const Wedge& wedge : fan)
    sum += glm::cross(mesh.world_position(wedge.next) - own, mesh.world_position(wedge.previous) - own);
  const double length = glm::length(sum);
  if (length > 0) mesh.normals[vertex] = convert<float>(kernels::Double3{sum.x, sum.y, sum.z} * (1 / length));
}

}  // namespace

void smooth_mesh(Mesh& mesh, int passes, std::vector<bool> is_pinned, const Progress& progress) {
  // A vertex has a second position, six wedges on average, and an offset as large as a wedge.
  require_host_memory(mesh.positions.size() * (sizeof(Float3) + 7 * sizeof(Wedge)), "smoothing the mesh");
  const Fans fans(mesh);
  for (size_t vertex = 0; vertex < is_pinned.size(); ++vertex) {
    if (!fans.is_closed(vertex)) is_pinned[vertex] = true;
  }
  const auto for_each_free_vertex = [&](auto visit) {
    for_each_chunk(mesh.positions.size(), smoothing_chunk_size, [&](size_t first, size_t end) {
      for (size_t vertex = first; vertex < end; ++vertex) {
        if (!is_pinned[vertex]) visit(vertex, fans.of(vertex));
      }
    });
  };
  std::vector<Float3> moved = mesh.positions;
  for (int step = 0; step < 2 * passes; ++step) {
    progress.check();
    const float share = step % 2 == 0 ? lambda : mu;
    for_each_free_vertex([&](size_t vertex, std::span<const Wedge> fan) {
      const Float3 own = mesh.positions[vertex];
      Float3 sum{};
      for (const Wedge& wedge : fan) sum = sum + (mesh.positions[wedge.next] - own);
      moved[vertex] = own + sum * (share / static_cast<float>(fan.size()));
    });
    std::swap(moved, mesh.positions);
  }
  for_each_free_vertex(
      [&](size_t vertex, std::span<const Wedge> fan) { recompute_normal(mesh, vertex, fan); });
}

}  // namespace isolens
