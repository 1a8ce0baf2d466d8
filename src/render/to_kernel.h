// From glm's doubles to the kernels' types.
#pragma once

#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include "kernels/shared/vector.h"

namespace isolens {

template <class T = float>
kernels::Vec3<T> to_kernel(const glm::dvec3& vector) {
  return kernels::convert<T>(kernels::Double3{vector.x, vector.y, vector.z});
}

/// glm stores a matrix by columns, and the kernels by rows.
template <class T = float>
kernels::Matrix3<T> to_kernel_matrix(const glm::dmat3& matrix) {
  const glm::dmat3 rows = glm::transpose(matrix);
  return {to_kernel<T>(rows[0]), to_kernel<T>(rows[1]), to_kernel<T>(rows[2])};
}

/// (a, b, c, d) becomes ax + by + cz + d.
inline kernels::LinearForm to_form(const glm::dvec4& plane) {
  return {to_kernel(glm::dvec3(plane)), static_cast<float>(plane.w)};
}

inline glm::dvec4 to_plane(const kernels::LinearForm& form) {
  return {form.slope.x, form.slope.y, form.slope.z, form.offset};
}

}  // namespace isolens
