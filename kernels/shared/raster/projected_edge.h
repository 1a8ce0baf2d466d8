// The distance from a sample to an edge whose ends may lie behind the camera, and its gradient.
#pragma once

#include "kernels/shared/vector.h"

namespace isolens::kernels {

/// A homogeneous point (x, y, w), moved so that the sample at (x, y) is the origin.
template <class Real>
ISOLENS_SHARED Vec3<Real> seen_from(const Vec3<Real>& point, std::type_identity_t<Real> x,
                                    std::type_identity_t<Real> y) {
  return {point.x - x * point.z, point.y - y * point.z, point.z};
}

/// Both ends are as `seen_from` gives them. With one end behind the camera, the edge is a ray on the screen.
template <class Real>
class ProjectedEdge {
 public:
  using Point = Vec3<Real>;

  ISOLENS_SHARED ProjectedEdge(const Point& from, const Point& to)
      : from_(from), to_(to), line_(cross(from, to)) {}

  ISOLENS_SHARED Real squared_distance() const {
    constexpr auto far_away = static_cast<Real>(1e30);
    if (from_.z <= 0 && to_.z <= 0) return far_away;
    if (is_before_start()) return to_end(from_);
    return is_past_end() ? to_end(to_) : smaller(line_.z * line_.z / squared_length(), far_away);
  }

  /// Adds `weight` times the gradient of the squared distance.
  ISOLENS_SHARED void add_gradient(Real weight, Point& of_from, Point& of_to) const {
    const auto of_end = [&](const Point& end) {
      return Point{end.x, end.y, -to_end(end) * end.z} * (2 * weight / (end.z * end.z));
    };
    if (is_before_start()) {
      of_from = of_from + of_end(from_);
    } else if (is_past_end()) {
      of_to = of_to + of_end(to_);
    } else {
      const Real distance = squared_distance();
      const Point of_line =
          Point{-distance * line_.x, -distance * line_.y, line_.z} * (2 * weight / squared_length());
      of_from = of_from + cross(to_, of_line);
      of_to = of_to + cross(of_line, from_);
    }
  }

 private:
  /// The edge runs along (line.y, -line.x).
  ISOLENS_SHARED Real ahead(const Point& end) const { return end.x * line_.y - end.y * line_.x; }
  ISOLENS_SHARED bool is_before_start() const { return from_.z > 0 && ahead(from_) >= 0; }
  ISOLENS_SHARED bool is_past_end() const { return to_.z > 0 && ahead(to_) <= 0; }
  ISOLENS_SHARED Real squared_length() const { return line_.x * line_.x + line_.y * line_.y; }
  ISOLENS_SHARED static Real to_end(const Point& end) {
    return (end.x * end.x + end.y * end.y) / (end.z * end.z);
  }

  Point from_, to_, line_;
};

}  // namespace isolens::kernels
