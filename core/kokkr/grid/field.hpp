// Values on the points of a box, as a cube file has them.
#pragma once

#include <array>
#include <vector>

#include <kokkr/material/vector3.hpp>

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

  /// Its dot product with a displacement is the number of steps along that axis.
  Vector3 reciprocal(int axis) const {
    const Vector3 normal = cross(steps[(axis + 1) % 3], steps[(axis + 2) % 3]);
    return 1 / dot(normal, steps[axis]) * normal;
  }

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

/// In the same box with other counts, by polynomials through eight points along each axis. Without
/// periodicity the first and the last point stay where they are.
Field interpolated(Field field, const Index3& counts, bool periodic);

/// Whether the last plane along every axis repeats the first, in a field that is not constant.
bool repeats_its_faces(const Field& field);

Field without_far_faces(const Field& field);

}  // namespace kokkr::detail
