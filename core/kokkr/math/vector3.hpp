// Points and displacements in space, in Bohr.
#pragma once

#include <array>
#include <cmath>

#include <kokkr/base/compiler.hpp>
#include <kokkr/base/numbers.hpp>

namespace kokkr {

struct Vector3 {
  double x, y, z;
};

inline Vector3 operator+(const Vector3& a, const Vector3& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
KOKKR_ANYWHERE Vector3 operator-(const Vector3& a, const Vector3& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
KOKKR_ANYWHERE Vector3 operator*(double a, const Vector3& b) { return {a * b.x, a * b.y, a * b.z}; }

KOKKR_ANYWHERE double dot(const Vector3& a, const Vector3& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
KOKKR_ANYWHERE double length(const Vector3& a) { return std::sqrt(dot(a, a)); }
inline Vector3 cross(const Vector3& a, const Vector3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

namespace detail {

inline Vector3 unit(const Vector3& a) { return 1 / length(a) * a; }

/// A unit vector, which turns smoothly with `a` in all but one odd direction.
inline Vector3 perpendicular(const Vector3& a) {
  return unit(cross(a, {0.3141592653, 0.5772156649, 0.7536057251}));
}

/// Its dot product with a displacement is that displacement's multiple of `axes[axis]`.
inline Vector3 reciprocal(const std::array<Vector3, 3>& axes, int axis) {
  const Vector3 normal = cross(axes[(axis + 1) % 3], axes[(axis + 2) % 3]);
  return 1 / dot(normal, axes[axis]) * normal;
}

/// exp(i k . T), for k in reciprocal cell vectors and T in cell vectors.
inline Scalar bloch_phase(const Vector3& k, const std::array<int, 3>& cells) {
  return std::polar(1.0, 2 * pi * (k.x * cells[0] + k.y * cells[1] + k.z * cells[2]));
}

inline bool is_gamma(const Vector3& k) { return k.x == 0 && k.y == 0 && k.z == 0; }

}  // namespace detail
}  // namespace kokkr
