#include "mesh/pinched_edges.h"

#include <algorithm>
#include <array>
#include <bit>
#include <optional>

namespace isolens {
namespace {

struct DirectedEdge {
  uint32_t from, to, face;

  auto operator<=>(const DirectedEdge&) const = default;
};

/// They are sorted. Both ends of a pinched edge have six faces or more, so no other edge is listed.
std::vector<DirectedEdge> edges_between_busy_vertices(const Mesh& mesh) {
  constexpr uint32_t least_faces = 6;
  std::vector<uint32_t> faces_at(mesh.positions.size());
  for (const auto& [a, b, c] : mesh.faces) {
    for (const uint32_t vertex : {a, b, c}) ++faces_at[vertex];
  }
  std::vector<DirectedEdge> edges;
  for (uint32_t face = 0; face < mesh.faces.size(); ++face) {
    const auto [a, b, c] = mesh.faces[face];
    for (const DirectedEdge& edge : {DirectedEdge{a, b, face}, {b, c, face}, {c, a, face}}) {
      if (faces_at[edge.from] >= least_faces && faces_at[edge.to] >= least_faces) edges.push_back(edge);
    }
  }
  std::ranges::sort(edges);
  return edges;
}

/// Returns false if one of the faces has lost the edge to an earlier split.
bool split_pair(Mesh& mesh, const DirectedEdge& forth, const DirectedEdge& back) {
  // The new vertex lies this share of the way toward the far corners of its faces.
  constexpr float inset = 0.02F;
  const auto far_corner = [&](const DirectedEdge& edge) -> std::optional<uint32_t> {
    const auto corners = std::bit_cast<std::array<uint32_t, 3>>(mesh.faces[edge.face]);
    for (size_t first = 0; first < 3; ++first) {
      if (corners[first] == edge.from && corners[(first + 1) % 3] == edge.to) return corners[(first + 2) % 3];
    }
    return std::nullopt;
  };
  const std::optional<uint32_t> one = far_corner(forth);
  const std::optional<uint32_t> other = far_corner(back);
  if (!one || !other) return false;
  const auto middle = static_cast<uint32_t>(mesh.positions.size());
  const std::vector<kernels::Float3>& at = mesh.positions;
  mesh.positions.push_back((at[forth.from] + at[forth.to]) * (0.5F - inset / 2) +
                           (at[*one] + at[*other]) * (inset / 2));
  mesh.normals.push_back(mesh.normals[forth.from]);
  for (const auto& [edge, corner] : {std::pair(forth, *one), std::pair(back, *other)}) {
    mesh.faces[edge.face] = {edge.from, middle, corner};
    mesh.faces.push_back({middle, edge.to, corner});
  }
  return true;
}

}  // namespace

void split_pinched_edges(Mesh& mesh) {
  for (bool is_done = false; !is_done;) {
    is_done = true;
    const std::vector<DirectedEdge> edges = edges_between_busy_vertices(mesh);
    for (size_t place = 1; place < edges.size(); ++place) {
      const DirectedEdge& forth = edges[place];
      if (forth.from > forth.to || forth.from != edges[place - 1].from || forth.to != edges[place - 1].to)
        continue;
      const auto back = std::ranges::lower_bound(edges, DirectedEdge{forth.to, forth.from, 0});
      // At an open cut a face may have no partner.
      if (back != edges.end() && back->from == forth.to && back->to == forth.from)
        is_done &= split_pair(mesh, forth, *back);
    }
  }
}

}  // namespace isolens
