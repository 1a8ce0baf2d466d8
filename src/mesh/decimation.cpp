// Collapses edges by Garland and Heckbert's quadric error. Each round takes the cheapest collapses.
#include "mesh/decimation.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/geometric.hpp>
#include <numeric>
#include <utility>

#include "base/chunks.h"
#include "base/host_memory.h"
#include "mesh/fans.h"

namespace isolens {
namespace {

constexpr size_t decimation_chunk_size = 1 << 12;
constexpr uint32_t no_vertex = UINT32_MAX;
/// This bounds the work for each vertex, and the slivers on a cap.
constexpr size_t most_faces_around = 24;
/// The cosine between a face's normals before and after a collapse must exceed this, so that no face folds
/// over.
constexpr double least_alignment = 0.3;
/// Where the surface is flat, this makes short edges go first.
constexpr double length_weight = 1e-4;
/// A boundary's planes count this many times, so that it keeps its outline.
constexpr double boundary_weight = 4;
/// The squared error may be this share of the area that a face would have if the wanted number were reached.
constexpr double tolerance = 0.1;
/// Decimation stops once a round removes no more than one face in this many, since the next would gain as
/// little.
constexpr size_t faces_per_least_gain = 1000;

/// A quadric is a weighted sum of squared distances from planes.
struct Quadric {
  glm::dvec3 squares{0};
  /// These are the coefficients of xy, yz and zx.
  glm::dvec3 products{0};
  glm::dvec3 linear{0};
  double constant = 0;
  double weight = 0;

  /// The normal's length is the plane's weight.
  void add_plane(const glm::dvec3& normal, const glm::dvec3& point) {
    const double length = glm::length(normal);
    if (length == 0) return;
    const glm::dvec3 unit = normal / length;
    const double offset = -glm::dot(unit, point);
    add({normal * unit, normal * rotated(unit), normal * offset, length * offset * offset, length});
  }

  void add(const Quadric& other) {
    squares += other.squares;
    products += other.products;
    linear += other.linear;
    constant += other.constant;
    weight += other.weight;
  }

  double at(const glm::dvec3& point) const {
    return glm::dot(point, squares * point + 2.0 * (products * rotated(point) + linear)) + constant;
  }

  static glm::dvec3 rotated(const glm::dvec3& vector) { return {vector.y, vector.z, vector.x}; }
};

/// Holds the faces that are left around a vertex.
struct Fan {
  std::array<Wedge, most_faces_around> slots{};
  size_t size = 0;

  std::span<const Wedge> wedges() const { return std::span(slots).first(size); }
  /// Counts the faces that hold the edge to that vertex.
  size_t faces_with(uint32_t vertex) const {
    size_t count = 0;
    for (const Wedge& wedge : wedges()) count += wedge.next == vertex || wedge.previous == vertex ? 1 : 0;
    return count;
  }
};

struct Collapse {
  float cost = INFINITY;
  uint32_t from = no_vertex;
  uint32_t to = no_vertex;

  bool operator<(const Collapse& other) const {
    return std::pair(cost, from) < std::pair(other.cost, other.from);
  }
};

class Decimator {
 public:
  Decimator(Mesh& mesh, size_t wanted_faces) : mesh_(mesh), fans_(mesh), wanted_faces_(wanted_faces) {
    // These points have the world's shape, but lie near zero and are measured in voxels, which keeps
    // precision.
    const glm::dmat3 axes = glm::dmat3(mesh.index_to_world) / glm::length(mesh.index_to_world[0]);
    points_.reserve(mesh.positions.size());
    for (const auto& [x, y, z] : mesh.positions) points_.push_back(axes * glm::dvec3(x, y, z));
    double area = 0;
    for (const auto& [a, b, c] : mesh.faces) area += glm::length(normal_of(a, {b, c})) / 2;
    max_squared_error_ = tolerance * area / static_cast<double>(wanted_faces);
    quadrics_.resize(points_.size());
    for_each_chunk(points_.size(), decimation_chunk_size, [&](size_t first, size_t end) {
      for (size_t vertex = first; vertex < end; ++vertex) add_own_planes(static_cast<uint32_t>(vertex));
    });
  }

  /// No vertex takes part in two collapses of a round, so `successors_` is never more than one step behind.
  void run_round() {
    successors_.resize(points_.size());
    std::iota(successors_.begin(), successors_.end(), 0);
    std::vector<bool> has_changed(points_.size());
    for (const auto& [cost, from, to] : cheapest_collapses()) {
      if (has_changed[from] || has_changed[to] || !is_allowed(from, fan_of(from), to)) continue;
      has_changed[from] = has_changed[to] = true;
      successors_[from] = to;
      quadrics_[to].add(quadrics_[from]);
    }
    drop_collapsed();
    fans_ = Fans(mesh_);
  }

 private:
  glm::dvec3 normal_of(uint32_t vertex, const Wedge& wedge) const {
    return glm::cross(points_[wedge.next] - points_[vertex], points_[wedge.previous] - points_[vertex]);
  }

  /// An open boundary is held in place by planes that stand upright on it.
  void add_own_planes(uint32_t vertex) {
    const std::span<const Wedge> fan = fans_.of(vertex);
    for (const Wedge& wedge : fan) {
      const glm::dvec3 normal = normal_of(vertex, wedge);
      quadrics_[vertex].add_plane(normal, points_[vertex]);
      const auto hold_boundary = [&](uint32_t end, uint32_t Wedge::* other_side) {
        if (std::ranges::count(fan, end, other_side) > 0 || glm::length(normal) == 0) return;
        const glm::dvec3 edge = points_[end] - points_[vertex];
        quadrics_[vertex].add_plane(
            glm::cross(edge, glm::normalize(normal)) * glm::length(edge) * boundary_weight, points_[vertex]);
      };
      hold_boundary(wedge.next, &Wedge::previous);
      hold_boundary(wedge.previous, &Wedge::next);
    }
  }

  Fan fan_of(uint32_t vertex) const {
    Fan fan;
    for (const auto& [next, previous] : fans_.of(vertex)) {
      const Wedge wedge{successors_[next], successors_[previous]};
      if (wedge.next != wedge.previous) fan.slots.at(fan.size++) = wedge;
    }
    return fan;
  }

  /// Checks the link condition: the two ends have no neighbour in common but the tips of the faces between
  /// them.
  bool keeps_topology(const Fan& fan, uint32_t to) const {
    const Fan other = fan_of(to);
    const size_t shared_faces = fan.faces_with(to);
    const size_t faces_left = fan.size + other.size - 2 * shared_faces;
    // A tetrahedron and a lone triangle are the least that a piece can be.
    if (faces_left < 2 * shared_faces - 1 || faces_left > most_faces_around) return false;
    size_t shared_neighbours = 0;
    size_t boundary_edges = 0;
    for (const Wedge& wedge : fan.wedges()) {
      shared_neighbours += other.faces_with(wedge.next) > 0 ? 1 : 0;
      if (fan.faces_with(wedge.previous) > 1) continue;
      ++boundary_edges;
      shared_neighbours += other.faces_with(wedge.previous) > 0 ? 1 : 0;
    }
    // A vertex on a boundary may only slide along it, and one where two boundaries meet must stay.
    return shared_neighbours == shared_faces && boundary_edges + shared_faces == 2;
  }

  bool is_allowed(uint32_t from, const Fan& fan, uint32_t to) const {
    const auto stays_upright = [&](const Wedge& wedge) {
      if (wedge.next == to || wedge.previous == to) return true;
      const glm::dvec3 before = normal_of(from, wedge);
      const glm::dvec3 after = normal_of(to, wedge);
      const double lengths = std::sqrt(glm::dot(before, before) * glm::dot(after, after));
      return glm::dot(before, after) > least_alignment * lengths || before == glm::dvec3(0);
    };
    return std::ranges::all_of(fan.wedges(), stays_upright) && keeps_topology(fan, to);
  }

  /// The cost is infinite where the surface would move too far.
  float cost_of(uint32_t from, uint32_t to) const {
    const Quadric& quadric = quadrics_[from];
    const double error = quadric.at(points_[to]);
    if (error > max_squared_error_ * quadric.weight) return INFINITY;
    const glm::dvec3 edge = points_[to] - points_[from];
    return static_cast<float>(error + length_weight * quadric.weight * glm::dot(edge, edge));
  }

  Collapse cheapest_collapse_of(uint32_t from) const {
    const Fan fan = fan_of(from);
    std::array<float, most_faces_around> costs{};
    costs.fill(INFINITY);
    for (size_t i = 0; i < fan.size; ++i) costs[i] = cost_of(from, fan.slots[i].next);
    for (;;) {
      const auto best = static_cast<size_t>(std::ranges::min_element(costs) - costs.begin());
      if (std::isinf(costs[best])) return {};
      if (is_allowed(from, fan, fan.slots[best].next)) return {costs[best], from, fan.slots[best].next};
      costs[best] = INFINITY;
    }
  }

  /// Returns them in the order of their vertices, which suits the cache.
  std::vector<Collapse> cheapest_collapses() const {
    std::vector<Collapse> collapses(points_.size());
    for_each_chunk(points_.size(), decimation_chunk_size, [&](size_t first, size_t end) {
      for (size_t from = first; from < end; ++from)
        collapses[from] = cheapest_collapse_of(static_cast<uint32_t>(from));
    });
    std::erase_if(collapses, [](const Collapse& collapse) { return collapse.from == no_vertex; });
    // Each collapse takes two faces away, and a round takes only the cheapest third.
    const size_t count = std::min((mesh_.faces.size() - wanted_faces_ + 1) / 2, points_.size() / 3);
    if (count >= collapses.size()) return collapses;
    std::vector<Collapse> ranked = collapses;
    std::ranges::nth_element(ranked, ranked.begin() + static_cast<ptrdiff_t>(count), std::less());
    std::erase_if(collapses, [&](const Collapse& collapse) { return !(collapse < ranked[count]); });
    return collapses;
  }

  void drop_collapsed() {
    std::vector<uint32_t> numbers(points_.size());
    uint32_t count = 0;
    for (uint32_t vertex = 0; vertex < numbers.size(); ++vertex) {
      if (successors_[vertex] != vertex || fans_.of(vertex).empty()) continue;
      mesh_.positions[count] = mesh_.positions[vertex];
      mesh_.normals[count] = mesh_.normals[vertex];
      points_[count] = points_[vertex];
      quadrics_[count] = quadrics_[vertex];
      numbers[vertex] = count++;
    }
    mesh_.positions.resize(count);
    mesh_.normals.resize(count);
    points_.resize(count);
    quadrics_.resize(count);
    for (auto& [a, b, c] : mesh_.faces) {
      for (uint32_t* const corner : {&a, &b, &c}) *corner = numbers[successors_[*corner]];
    }
    std::erase_if(mesh_.faces, [](const kernels::Face& face) {
      return face.x == face.y || face.y == face.z || face.z == face.x;
    });
  }

  Mesh& mesh_;
  Fans fans_;
  size_t wanted_faces_;
  double max_squared_error_ = 0;
  std::vector<glm::dvec3> points_;
  std::vector<Quadric> quadrics_;
  /// Each vertex names the one that it was merged into during this round, or else itself.
  std::vector<uint32_t> successors_;
};

}  // namespace

void decimate_mesh(Mesh& mesh, size_t wanted_faces, const Progress& progress) {
  if (mesh.faces.size() <= wanted_faces) return;
  // A vertex has a quadric, a point and two sets of six wedges.
  require_host_memory(mesh.positions.size() * (sizeof(Quadric) + sizeof(glm::dvec3) + 12 * sizeof(Wedge)),
                      "decimation");
  Decimator decimator(mesh, wanted_faces);
  for (bool is_gaining = true; is_gaining && mesh.faces.size() > wanted_faces;) {
    progress.check();
    const size_t before = mesh.faces.size();
    decimator.run_round();
    is_gaining = before - mesh.faces.size() > before / faces_per_least_gain;
  }
}

}  // namespace isolens
