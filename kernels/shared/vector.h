// Small vectors for the kernels, which include no framework headers.
#pragma once

#include "kernels/shared/portable.h"

namespace isolens::kernels {

template <class T>
struct Vec3 {
  T x, y, z;

  bool operator==(const Vec3&) const = default;
};
using Float3 = Vec3<float>;
using Double3 = Vec3<double>;
using Int3 = Vec3<int>;

template <class T>
ISOLENS_SHARED Vec3<T> operator+(const Vec3<T>& a, const Vec3<T>& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
template <class T>
ISOLENS_SHARED Vec3<T> operator-(const Vec3<T>& a, const Vec3<T>& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
template <class T>
ISOLENS_SHARED Vec3<T> operator*(const Vec3<T>& a, T factor) {
  return {a.x * factor, a.y * factor, a.z * factor};
}
template <class T>
ISOLENS_SHARED T dot(const Vec3<T>& a, const Vec3<T>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
template <class T>
ISOLENS_SHARED Vec3<T> cross(const Vec3<T>& a, const Vec3<T>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
template <class To, class From>
ISOLENS_SHARED Vec3<To> convert(const Vec3<From>& a) {
  return {static_cast<To>(a.x), static_cast<To>(a.y), static_cast<To>(a.z)};
}
template <class T>
ISOLENS_SHARED T smallest(const Vec3<T>& a) {
  return smaller(smaller(a.x, a.y), a.z);
}
template <class T>
ISOLENS_SHARED T largest(const Vec3<T>& a) {
  return larger(larger(a.x, a.y), a.z);
}

/// Returns a vector of this length along one axis.
template <class T>
ISOLENS_SHARED Vec3<T> along(int axis, T length) {
  return {axis == 0 ? length : T{0}, axis == 1 ? length : T{0}, axis == 2 ? length : T{0}};
}
template <class T>
ISOLENS_SHARED T component(const Vec3<T>& a, int axis) {
  if (axis == 0) return a.x;
  return axis == 1 ? a.y : a.z;
}
/// Near-zero vectors stay short, and never turn into NaN.
ISOLENS_SHARED Float3 normalised(const Float3& a) {
  constexpr float least_squared_length = 1e-37F;
  return a * (1 / sqrtf(larger(dot(a, a), least_squared_length)));
}

/// A 3x3 matrix is stored by rows, and is the identity unless set.
template <class T>
struct Matrix3 {
  Vec3<T> x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1};

  bool operator==(const Matrix3&) const = default;
};

template <class T>
ISOLENS_SHARED Vec3<T> operator*(const Matrix3<T>& matrix, const Vec3<T>& a) {
  return {dot(matrix.x, a), dot(matrix.y, a), dot(matrix.z, a)};
}

template <class T>
ISOLENS_SHARED Vec3<T> transposed_times(const Matrix3<T>& matrix, const Vec3<T>& a) {
  return matrix.x * a.x + matrix.y * a.y + matrix.z * a.z;
}

ISOLENS_SHARED void accumulate(Float3& total, const Float3& value) {
  accumulate(total.x, value.x);
  accumulate(total.y, value.y);
  accumulate(total.z, value.z);
}

/// A linear function of position: a plane, or one row of a projection.
struct LinearForm {
  Float3 slope{};
  float offset = 0;

  ISOLENS_SHARED float operator()(const Float3& position) const { return dot(slope, position) + offset; }
  bool operator==(const LinearForm&) const = default;
};

}  // namespace isolens::kernels
