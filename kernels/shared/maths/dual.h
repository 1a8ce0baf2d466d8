// Forward-mode derivatives, so that the lighting is written once and its gradient cannot drift from it.
#pragma once

#include "kernels/shared/vector.h"

namespace isolens::kernels {

/// A value with its derivatives by three inputs.
struct Dual {
  float value;
  Float3 slope;

  /// A constant converts by itself.
  ISOLENS_SHARED Dual(float constant, const Float3& derivatives = {}) : value(constant), slope(derivatives) {}
};

ISOLENS_SHARED Dual operator+(const Dual& a, const Dual& b) { return {a.value + b.value, a.slope + b.slope}; }
ISOLENS_SHARED Dual operator*(const Dual& a, const Dual& b) {
  return {a.value * b.value, a.slope * b.value + b.slope * a.value};
}
ISOLENS_SHARED bool operator<(const Dual& a, const Dual& b) { return a.value < b.value; }
ISOLENS_SHARED bool operator>(const Dual& a, const Dual& b) { return a.value > b.value; }

ISOLENS_SHARED Vec3<Dual> as_inputs(const Float3& a) {
  return {{a.x, {1, 0, 0}}, {a.y, {0, 1, 0}}, {a.z, {0, 0, 1}}};
}

/// The gradient of the inputs, given that of `outputs`.
ISOLENS_SHARED Float3 pull_back(const Vec3<Dual>& outputs, const Float3& gradient) {
  return outputs.x.slope * gradient.x + outputs.y.slope * gradient.y + outputs.z.slope * gradient.z;
}

}  // namespace isolens::kernels
