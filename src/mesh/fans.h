// Lists the faces around each vertex of a mesh, which are its triangle fan.
#pragma once

#include <numeric>
#include <span>
#include <vector>

#include "base/scramble.h"
#include "mesh/mesh.h"

namespace isolens {

/// One face of a vertex's fan is given by its other two corners, in the face's order.
struct Wedge {
  uint32_t next, previous;
};

class Fans {
 public:
  explicit Fans(const Mesh& mesh) : firsts_(mesh.positions.size() + 1), wedges_(mesh.faces.size() * 3) {
    for (const auto& [a, b, c] : mesh.faces) {
      for (const uint32_t vertex : {a, b, c}) ++firsts_[vertex];
    }
    std::partial_sum(firsts_.begin(), firsts_.end(), firsts_.begin());
    for (const auto& [a, b, c] : mesh.faces) {
      wedges_[--firsts_[a]] = {b, c};
      wedges_[--firsts_[b]] = {c, a};
      wedges_[--firsts_[c]] = {a, b};
    }
  }

  std::span<const Wedge> of(size_t vertex) const {
    return std::span(wedges_).subspan(firsts_[vertex], firsts_[vertex + 1] - firsts_[vertex]);
  }

  /// Returns whether the faces go all the way round. Each neighbour then appears twice, and its hash cancels.
  bool is_closed(size_t vertex) const {
    uint64_t unpaired = 0;
    for (const Wedge& wedge : of(vertex)) unpaired ^= scramble(wedge.next) ^ scramble(wedge.previous);
    return unpaired == 0 && !of(vertex).empty();
  }

 private:
  std::vector<size_t> firsts_;
  std::vector<Wedge> wedges_;
};

}  // namespace isolens
