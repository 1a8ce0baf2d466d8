#include "mesh/separation.h"

#include <tbb/parallel_sort.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <functional>
#include <optional>
#include <span>
#include <stdexcept>
#include <tuple>

#include "base/chunks.h"
#include "kernels/threads.h"

namespace isolens {
namespace {

using kernels::Float3;
using kernels::Int3;

/// This vertex lies at or near the voxel at one end of its edge.
struct Neighbour {
  Int3 voxel;
  uint32_t vertex;

  auto key() const { return std::tie(voxel.z, voxel.y, voxel.x, vertex); }
};

template <class T, class Order = std::less<>>
void sort_on_threads(std::vector<T>& items, Order order = {}) {
  if (kernels::may_use_threads()) return kernels::run_isolated([&] { tbb::parallel_sort(items, order); });
  std::sort(items.begin(), items.end(), order);
}

kernels::Stretch stretch_of(const Mesh& mesh) {
  return mesh.stretch ? mesh.stretch->on_host() : kernels::Stretch();
}

std::optional<Int3> voxel_within(float reach, const Float3& position, const kernels::EdgeId& edge) {
  // A vertex of a clean rim has left its edge.
  const Float3 offset = position - kernels::convert<float>(edge.voxel);
  for (const int other : {(edge.axis + 1) % 3, (edge.axis + 2) % 3}) {
    if (std::abs(component(offset, other)) >= reach) return std::nullopt;
  }
  const float fraction = component(offset, edge.axis);
  if (std::abs(fraction) < reach) return edge.voxel;
  if (std::abs(1 - fraction) < reach) return edge.voxel + kernels::along(edge.axis, 1);
  return std::nullopt;
}

std::vector<Neighbour> find_neighbours(const Mesh& mesh, float reach) {
  constexpr size_t vertices_per_chunk = 1 << 14;
  const auto chunks = map_chunks(mesh.positions.size(), vertices_per_chunk, [&](size_t first, size_t end) {
    const kernels::Stretch stretch = stretch_of(mesh);
    std::vector<Neighbour> found;
    for (size_t vertex = first; vertex < end; ++vertex) {
      if (const auto voxel =
              voxel_within(reach, stretch.voxel_at(mesh.positions[vertex]), mesh.edges[vertex])) {
        found.push_back({*voxel, static_cast<uint32_t>(vertex)});
      }
    }
    return found;
  });
  std::vector<Neighbour> all;
  for (const auto& chunk : chunks) all.insert(all.end(), chunk.begin(), chunk.end());
  sort_on_threads(all, [](const Neighbour& a, const Neighbour& b) { return a.key() < b.key(); });
  return all;
}

/// Each vertex takes a step along its own edge, and all take back the sum of those steps. Where two caps meet
/// that makes a bevel inside the box, where the steps alone would make a ridge on it.
void spread(Mesh& mesh, std::span<const Neighbour> cluster, float gap) {
  const auto step = [&](const Neighbour& neighbour) {
    const kernels::EdgeId& edge = mesh.edges[neighbour.vertex];
    return kernels::along(edge.axis, edge.voxel == neighbour.voxel ? gap : -gap);
  };
  Float3 centre = kernels::convert<float>(cluster.front().voxel);
  for (const Neighbour& neighbour : cluster) centre = centre - step(neighbour);
  for (const Neighbour& neighbour : cluster)
    mesh.positions[neighbour.vertex] = stretch_of(mesh).place_of(centre + step(neighbour));
}

}  // namespace

void separate_vertices(Mesh& mesh, float gap) {
  if (mesh.edges.size() != mesh.positions.size()) throw std::logic_error("the mesh has no edge ids");
  const std::vector<Neighbour> neighbours = find_neighbours(mesh, 2 * gap);
  for (auto first = neighbours.begin(); first != neighbours.end();) {
    const auto end = std::find_if(first, neighbours.end(),
                                  [&](const Neighbour& other) { return other.voxel != first->voxel; });
    if (end - first > 1) spread(mesh, {first, end}, gap);
    first = end;
  }
}

void snap_apart(Mesh& mesh, float gap) {
  const auto snapped = [&](float coordinate) { return std::round(coordinate / gap) * gap; };
  std::vector<std::tuple<float, float, float, size_t>> places;
  places.reserve(mesh.positions.size());
  for (const auto& [x, y, z] : mesh.positions)
    places.emplace_back(snapped(z), snapped(y), snapped(x), places.size());
  sort_on_threads(places);
  Float3 previous{0, NAN, NAN};
  for (const auto& [z, y, x, vertex] : places) {
    const bool is_in_line = previous.y == y && previous.z == z;
    previous = mesh.positions[vertex] = {is_in_line ? std::max(x, previous.x + gap) : x, y, z};
  }
}

void shrink_along_edges(Mesh& mesh, float gap) {
  // The gap suits the finest axis, and a thick slice needs a smaller share of its voxel for the same length.
  const glm::dmat3 axes(mesh.index_to_world);
  const glm::vec3 lengths(glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2]));
  const glm::vec3 gaps = gap * (std::min({lengths.x, lengths.y, lengths.z}) / lengths);
  for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    const auto [voxel, axis] = mesh.edges[vertex];
    kernels::Float3& position = mesh.positions[vertex];
    const float place = component(position, axis);
    const float along = (mesh.stretch ? mesh.stretch->along(axis).voxel_at(place) : place) -
                        static_cast<float>(component(voxel, axis));
    if (std::abs(along - 0.5F) > 0.25F) continue;
    const auto [x, y, z] = mesh.normals[vertex];
    const bool faces_up = glm::dot(glm::dvec3(x, y, z), glm::dvec3(mesh.index_to_world[axis])) > 0;
    const float step = std::max(gaps[axis], std::min(gap, 2 * FLT_EPSILON * std::abs(place)));
    position = position + kernels::along(axis, faces_up ? -step : step);
  }
}

void shrink_along_normals(Mesh& mesh, float gap) {
  constexpr double gaps = 3;
  const glm::dmat3 to_voxels = glm::transpose(glm::dmat3(mesh.index_to_world));
  for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    const auto [x, y, z] = mesh.normals[vertex];
    const glm::dvec3 outward = to_voxels * glm::dvec3(x, y, z);
    const glm::vec3 step = outward * (gaps * gap / std::max(glm::length(outward), DBL_MIN));
    mesh.positions[vertex] = mesh.positions[vertex] - kernels::Float3{step.x, step.y, step.z};
  }
}

}  // namespace isolens
