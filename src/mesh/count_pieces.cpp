#include "mesh/count_pieces.h"

#include <algorithm>
#include <vector>

namespace isolens {

uint64_t count_pieces(const Mesh& mesh) {
  constexpr uint32_t unseen = UINT32_MAX;
  std::vector<uint32_t> parents(mesh.positions.size(), unseen);
  uint64_t pieces = 0;
  const auto root_of = [&](uint32_t vertex) {
    if (parents[vertex] == unseen) {
      parents[vertex] = vertex;
      ++pieces;
    }
    while (parents[vertex] != vertex) vertex = parents[vertex] = parents[parents[vertex]];
    return vertex;
  };
  for (const auto& [a, b, c] : mesh.faces) {
    for (const uint32_t other : {b, c}) {
      const auto [low, high] = std::minmax({root_of(a), root_of(other)});
      if (low == high) continue;
      parents[high] = low;
      --pieces;
    }
  }
  return pieces;
}

}  // namespace isolens
