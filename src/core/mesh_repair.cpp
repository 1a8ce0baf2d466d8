#include "core/mesh_repair.h"

#include <algorithm>
#include <utility>

namespace isolens {
namespace {

constexpr size_t none = SIZE_MAX;

/// A corner is three times its face, plus 0, 1 or 2. It also stands for the edge to the next corner.
size_t next(size_t corner) { return corner % 3 == 2 ? corner - 2 : corner + 1; }
size_t previous(size_t corner) { return next(next(corner)); }

/// Says which face lies across each edge, even where more than two share its vertices.
class Gluing {
 public:
  explicit Gluing(const Mesh& mesh) : mesh_(mesh), twins_(mesh.faces.size() * 3, none) {
    std::vector<std::pair<uint64_t, size_t>> edges(twins_.size());
    for (size_t corner = 0; corner < edges.size(); ++corner) {
      const auto [low, high] = std::minmax({vertex(corner), vertex(next(corner))});
      edges[corner] = {uint64_t{low} << 32 | high, corner};
    }
    std::ranges::sort(edges);
    std::vector<size_t> rising;
    std::vector<size_t> falling;
    for (size_t i = 0; i < edges.size(); ++i) {
      const size_t corner = edges[i].second;
      (vertex(corner) < vertex(next(corner)) ? rising : falling).push_back(corner);
      if (i + 1 < edges.size() && edges[i + 1].first == edges[i].first) continue;
      rising.resize(std::min(rising.size(), falling.size()));
      for (size_t pair = 0; pair < rising.size(); ++pair) glue(rising[pair], falling[pair]);
      if (rising.size() > 1) crowds_.push_back(rising);
      rising.clear();
      falling.clear();
    }
  }

  uint32_t vertex(size_t corner) const {
    return component(mesh_.faces[corner / 3], static_cast<int>(corner % 3));
  }

  /// Visits the corners around one vertex that edges join to this one.
  template <class Visit>
  void for_each_in_fan(size_t start, Visit visit) const {
    size_t corner = start;
    do {
      visit(corner);
      corner = twins_[previous(corner)];
    } while (corner != none && corner != start);
    if (corner == start) return;
    for (corner = start; twins_[corner] != none;) visit(corner = next(twins_[corner]));
  }

  /// Two edges that join the same two fans would be one edge with four faces. Swapping their twins splits
  /// both fans, and joins no others.
  void split_crowds() {
    for (const std::vector<size_t>& crowd : crowds_) {
      for (size_t second = 1; second < crowd.size(); ++second) {
        for (size_t first = 0; first < second; ++first) {
          const size_t a = crowd[first];
          const size_t b = crowd[second];
          if (!share_fan(a, b) || !share_fan(next(a), next(b))) continue;
          const size_t twin = twins_[a];
          glue(a, twins_[b]);
          glue(b, twin);
        }
      }
    }
  }

  bool is_back_to_back(size_t face) const {
    const auto across = [&](size_t side) { return twins_[3 * face + side] / 3; };
    return twins_[3 * face] != none && across(0) == across(1) && across(0) == across(2);
  }

 private:
  void glue(size_t a, size_t b) {
    twins_[a] = b;
    twins_[b] = a;
  }

  bool share_fan(size_t a, size_t b) const {
    bool is_found = false;
    for_each_in_fan(a, [&](size_t corner) { is_found |= corner == b; });
    return is_found;
  }

  const Mesh& mesh_;
  std::vector<size_t> twins_;
  /// For each pair of vertices with several edges, those that run one way.
  std::vector<std::vector<size_t>> crowds_;
};

}  // namespace

void separate_pinches(Mesh& mesh) {
  Gluing gluing(mesh);
  gluing.split_crowds();
  Mesh separated{.index_to_world = mesh.index_to_world};
  constexpr uint32_t unnumbered = UINT32_MAX;
  std::vector<uint32_t> numbers(mesh.faces.size() * 3, unnumbered);
  const auto number_of = [&](size_t corner) {
    if (numbers[corner] != unnumbered) return numbers[corner];
    const auto number = static_cast<uint32_t>(separated.positions.size());
    gluing.for_each_in_fan(corner, [&](size_t member) { numbers[member] = number; });
    separated.positions.push_back(mesh.positions[gluing.vertex(corner)]);
    separated.normals.push_back(mesh.normals[gluing.vertex(corner)]);
    return number;
  };
  for (size_t face = 0; face < mesh.faces.size(); ++face) {
    if (!gluing.is_back_to_back(face))
      separated.faces.push_back({number_of(3 * face), number_of(3 * face + 1), number_of(3 * face + 2)});
  }
  mesh = std::move(separated);
}

}  // namespace isolens
