// What a fit looks for, and the seven ways in which the descent moves it.
#pragma once

#include <array>

#include "scene/scene.h"

namespace isolens::fit {

struct Estimate {
  Camera camera;
  double level = 0;
  Colour colour;
  Look look;
};

/// Turns are in radians about the view's own axes, which have no pole. Pans are in halves of the image's
/// short side, the zoom is a logarithm, and the level is in the data's units.
enum Freedom : uint8_t {
  turn_up,
  turn_across,
  turn_round,
  pan_across,
  pan_up,
  closer,
  raise_level,
  freedom_count
};
using Step = std::array<double, freedom_count>;

Estimate moved(Estimate estimate, const Step& step, const BoundingSphere& bounds);
/// The angle of the one rotation that takes one camera's axes to the other's.
double degrees_between(const Camera& first, const Camera& second);
/// Sets the camera, the look, and the first surface's level and colour.
Scene with_estimate(Scene scene, const Estimate& estimate);

}  // namespace isolens::fit
