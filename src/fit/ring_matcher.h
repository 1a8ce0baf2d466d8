// Compares two pictures of a subject whatever its place, size, brightness and roll.
#pragma once

#include <array>
#include <cstdint>
#include <glm/vec2.hpp>
#include <span>

#include "fit/target.h"

namespace isolens::fit {

/// Where a silhouette lies and how large it is, in halves of its image's short side, from the centre, with +x
/// right and +y up.
struct Footprint {
  glm::dvec2 centre{0};
  /// The root mean square distance from `centre`; zero when there is no silhouette.
  double spread = 0;
};

/// Samples pictures on rings about their footprints. A roll is then a shift along the rings.
class RingMatcher {
 public:
  static constexpr int rings = 14;
  static constexpr int spokes = 48;

  struct Match {
    /// It is infinite for an empty view.
    double mismatch;
    double roll_degrees;
    Footprint view;
  };

  explicit RingMatcher(const Target& target);

  const Footprint& target() const { return target_; }
  /// The best roll of a square view. Its normals are lit anew for each, since the lights do not roll.
  Match match(std::span<const kernels::Fragment> view, int side) const;

 private:
  static constexpr int tilts = 16;
  static constexpr int cells = rings * spokes;

  Footprint target_;
  /// The weight is zero beyond the target's frame.
  std::array<float, cells> weights_{}, coverage_{}, shades_{};
  /// The brightness of front and back faces, by a normal's tilt and direction.
  std::array<std::array<float, spokes>, 2 * tilts> lit_{};
};

}  // namespace isolens::fit
