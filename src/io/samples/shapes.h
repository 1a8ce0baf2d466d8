// These give approximate signed distances, which are negative inside, and join them.
#pragma once

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

namespace isolens::shapes {

using Point = glm::vec3;

inline float ellipsoid(const Point& point, const Point& centre, const Point& radii) {
  const Point scaled = (point - centre) / radii;
  const float level = glm::length(scaled);
  const float slope = glm::length(scaled / radii);
  return slope > 0 ? level * (level - 1) / slope : -std::min({radii.x, radii.y, radii.z});
}

/// The rod has round ends, and its radius changes evenly from one to the other.
inline float rod(const Point& point, const Point& from, const Point& to, float from_radius, float to_radius) {
  const Point axis = to - from;
  const float along = std::clamp(glm::dot(point - from, axis) / glm::dot(axis, axis), 0.0F, 1.0F);
  return glm::distance(point, from + axis * along) - (from_radius + (to_radius - from_radius) * along);
}

/// Joins two shapes, with a fillet of about `width`.
inline float blend(float a, float b, float width) {
  const float overlap = std::max(width - std::abs(a - b), 0.0F);
  return std::min(a, b) - overlap * overlap / (4 * width);
}

/// Cuts `hole` out of `solid`, and rounds the rim.
inline float carve(float solid, float hole, float width) { return -blend(-solid, hole, width); }

/// Falls from 1 inside to 0 outside, smoothly over `width` on each side.
inline float coverage(float distance, float width) {
  const float inside = std::clamp(0.5F - distance / (2 * width), 0.0F, 1.0F);
  return inside * inside * (3 - 2 * inside);
}

}  // namespace isolens::shapes
