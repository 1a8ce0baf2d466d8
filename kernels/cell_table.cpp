// Derives the marching-cubes table at compile time, by walking each case's faces.
#include "kernels/shared/cubes/cell_table.h"

#include <array>
#include <utility>

namespace isolens::kernels {
namespace {

// Corner (x, y, z) of a cell is number x + 2y + 4z. An edge's code is its lower corner plus 8 times its axis.
constexpr int edge_codes = 24;
constexpr int no_edge = -1;
constexpr int max_polygon_sides = 12;
constexpr int forbidden = 1000;

using EdgeLinks = std::array<int, edge_codes>;

constexpr int edge_between(int corner, int other) { return (corner & other) + 8 * ((corner ^ other) >> 1); }

/// The corners run anticlockwise, seen from outside the cell.
constexpr std::array<int, 4> face_corners(int axis, int side) {
  const int first = 1 << (axis + 2 - side) % 3;
  const int second = 1 << (axis + 1 + side) % 3;
  const int base = side << axis;
  return {base, base + first, base + first + second, base + second};
}

/// For each crossed edge, finds the next one around its polygon. Every run of corners that are below gets a
/// segment of its own, which is the rule for ambiguous faces: bright diagonals stay joined.
constexpr EdgeLinks link_edges(int cell_case) {
  EdgeLinks next{};
  next.fill(no_edge);
  for (int face = 0; face < 6; ++face) {
    const auto corners = face_corners(face / 2, face % 2);
    const auto corner = [&](int step) { return corners[step % 4]; };
    const auto is_below = [&](int step) { return ((cell_case >> corner(step)) & 1) == 0; };
    for (int start = 0; start < 4; ++start) {
      if (is_below(start) || !is_below(start + 1)) continue;
      int end = start + 1;
      while (is_below(end + 1)) ++end;
      next[edge_between(corner(end), corner(end + 1))] = edge_between(corner(start), corner(start + 1));
    }
  }
  return next;
}

/// The squared distance between two edges' midpoints, in half cells. A diagonal inside a face of the cell is
/// forbidden: the neighbouring cell could draw it too, and four triangles would meet there.
constexpr int diagonal_cost(int edge, int other) {
  int cost = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const int here = edge / 8 == axis ? 1 : 2 * ((edge >> axis) & 1);
    const int there = other / 8 == axis ? 1 : 2 * ((other >> axis) & 1);
    if (here == there && here != 1) return forbidden;
    cost += (here - there) * (here - there);
  }
  return cost;
}

struct Polygon {
  std::array<int, max_polygon_sides> edges{};
  int sides = 0;
};

struct Split {
  int cost = 0;
  int apex = 0;
};

/// The best triangle on the chord from `first` to `last`, for the part of the polygon between them.
constexpr Split best_split(const Polygon& polygon, int first, int last) {
  const auto cost_of = [&](int from, int to) {
    return to - from < 2
               ? 0
               : diagonal_cost(polygon.edges[from], polygon.edges[to]) + best_split(polygon, from, to).cost;
  };
  Split best{forbidden, 0};
  for (int apex = first + 1; apex < last; ++apex) {
    const int cost = cost_of(first, apex) + cost_of(apex, last);
    if (cost < best.cost) best = {cost, apex};
  }
  return best;
}

constexpr void triangulate(const Polygon& polygon, int first, int last, CellTriangles& cell) {
  if (last - first < 2) return;
  const int apex = best_split(polygon, first, last).apex;
  const auto place = [&](int side) {
    const int edge = polygon.edges[side];
    return edge_place({edge & 1, edge >> 1 & 1, edge >> 2 & 1}, edge >> 3);
  };
  cell.triangles[cell.count++] =
      place(first) | place(apex) << edge_place_bits | place(last) << 2 * edge_place_bits;
  triangulate(polygon, first, apex, cell);
  triangulate(polygon, apex, last, cell);
}

constexpr CellTriangles derive_case(int cell_case) {
  CellTriangles cell{};
  EdgeLinks next = link_edges(cell_case);
  for (int start = 0; start < edge_codes; ++start) {
    Polygon polygon;
    for (int edge = start; next[edge] != no_edge; edge = std::exchange(next[edge], no_edge)) {
      polygon.edges[polygon.sides++] = edge;
    }
    triangulate(polygon, 0, polygon.sides - 1, cell);
  }
  return cell;
}

// A constant of its own for each case keeps every evaluation within the compilers' step limits.
template <int Case>
constexpr CellTriangles derived_case = derive_case(Case);

template <int... Cases>
constexpr CellTable derive_table(std::integer_sequence<int, Cases...> /*cases*/) {
  return {{derived_case<Cases>...}, {static_cast<uint8_t>(derived_case<Cases>.count)...}};
}

constexpr CellTable table = derive_table(std::make_integer_sequence<int, 256>());

}  // namespace

const CellTable& cell_table() { return table; }

}  // namespace isolens::kernels
