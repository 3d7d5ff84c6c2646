// Values on the points of a box, as a cube file has them.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include <kokkr/base/numbers.hpp>
#include <kokkr/math/vector3.hpp>

namespace kokkr::detail {

inline constexpr double max_box_points = 1 << 30;

using Index3 = std::array<int, 3>;

/// Its edges are the counts times the steps, which may be oblique. Along an axis with one point,
/// nothing varies.
struct Box {
  Index3 counts{1, 1, 1};
  Vector3 origin{0, 0, 0};
  std::array<Vector3, 3> steps{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

  int size() const { return counts[0] * counts[1] * counts[2]; }
  int index(const Index3& at) const { return (at[0] * counts[1] + at[1]) * counts[2] + at[2]; }
  Index3 place(int index) const {
    return {index / counts[2] / counts[1], index / counts[2] % counts[1], index % counts[2]};
  }
  Vector3 position(const Index3& at) const {
    return origin + at[0] * steps[0] + at[1] * steps[1] + at[2] * steps[2];
  }
  double point_volume() const { return std::abs(dot(steps[0], cross(steps[1], steps[2]))); }
  double volume() const { return size() * point_volume(); }
  double edge(int axis) const { return counts[axis] * length(steps[axis]); }
  Vector3 reciprocal(int axis) const { return detail::reciprocal(steps, axis); }

  /// From multiples of the reciprocal cell vectors.
  Vector3 wave_vector(const Vector3& k) const {
    return 2 * pi *
           (k.x / counts[0] * reciprocal(0) + k.y / counts[1] * reciprocal(1) +
            k.z / counts[2] * reciprocal(2));
  }

  /// The Laplacian is the sum of these times the derivatives along steps a and b.
  double metric(int a, int b) const {
    const double value = dot(reciprocal(a), reciprocal(b));
    const bool rounding = std::abs(value) < 1e-12 * length(reciprocal(a)) * length(reciprocal(b));
    return rounding || counts[a] == 1 || counts[b] == 1 ? 0 : value;
  }

  bool holds(Index3 at) const { return wrap(at) == Index3{}; }

  /// Moves a point into the box, and returns the cell in which it lay.
  Index3 wrap(Index3& at) const {
    Index3 cell{};
    for (int axis = 0; axis < 3; ++axis) {
      if (at[axis] >= 0 && at[axis] < counts[axis]) continue;
      cell[axis] = (at[axis] - (at[axis] < 0 ? counts[axis] - 1 : 0)) / counts[axis];
      at[axis] -= cell[axis] * counts[axis];
    }
    return cell;
  }
};

struct Nucleus {
  int atomic_number;
  Vector3 position;
};

struct Field {
  Box box;
  std::vector<Nucleus> atoms;
  std::vector<double> values;  // the last axis fastest
};

enum class Interpolation {
  free,  // by polynomials through eight points; the first and the last point stay where they are
  periodic,  // by the same polynomials
  fourier,   // with the same Fourier components, as far as the new points can hold them
};

/// In the same box with other counts.
Field interpolated(Field field, const Index3& counts, Interpolation kind);

/// Whether the last plane along every axis repeats the first, in a field that is not constant.
bool repeats_its_faces(const Field& field);

Field without_far_faces(const Field& field);

/// For each axis, the sums of the values' sizes over the planes across it.
std::array<std::vector<double>, 3> plane_sums(const Box& box, const std::vector<double>& values);

/// Along each axis of a periodic density, the plane before which it is thinnest. That is the first,
/// unless another is clearly better.
Index3 thinnest_planes(const Box& box, const std::vector<double>& density);

/// An estimate of the part of a density that lies beyond its box, from its decay at the faces.
double share_cut_off(const Field& density);

// Parts of a box.

/// Calls `visit` for the points within a sphere, be they in the box or beyond it.
void visit_sphere(const Box& box, const Vector3& centre, double radius,
                  const std::function<void(const Index3&)>& visit);

struct Enclosure {
  enum class Shape { box, sphere, spheres };  // in the box's middle, or around the atoms

  Shape shape = Shape::box;
  double radius = 0;

  /// Whether it holds each point of the field.
  std::vector<bool> marks(const Field& field, bool periodic) const;
};

}  // namespace kokkr::detail
