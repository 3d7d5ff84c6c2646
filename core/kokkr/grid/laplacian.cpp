#include <kokkr/base/require.hpp>
#include <kokkr/grid/laplacian.hpp>

namespace kokkr::detail {

Laplacian::Laplacian(const Box& box, int order) {
  require(order >= 2 && order <= max_stencil_order && order % 2 == 0,
          "the stencil's order is {}; it must be 2, 4, 6, 8, 10 or 12", order);
  const auto add_direction = [&](const Index3& step, double metric) {
    const int reach = order / 2;
    double ratio = 1;  // reach!^2 / ((reach - k)! (reach + k)!), with its sign
    for (int k = 1; k <= reach; ++k) {
      ratio *= -(reach - k + 1.0) / (reach + k);
      pairs.push_back({{k * step[0], k * step[1], k * step[2]}, 2 * metric * ratio / (k * k)});
      centre -= 2 * pairs.back().weight;
    }
  };
  for (int a = 0; a < 3; ++a) {
    if (box.counts[a] == 1) continue;
    Index3 axis{};
    axis[a] = 1;
    double along_axis = box.metric(a, a);
    for (int b = 0; b < 3; ++b) {
      const double mixed = box.metric(a, b);
      if (b == a || mixed == 0) continue;
      along_axis -= std::abs(mixed);
      Index3 diagonal = axis;
      diagonal[b] = mixed > 0 ? 1 : -1;
      if (b > a) add_direction(diagonal, std::abs(mixed));
    }
    // A negative weight could give the kinetic energy negative eigenvalues.
    require(along_axis > -1e-5 * box.metric(a, a),
            "the grid's axes are too oblique for finite differences; take a reduced cell");
    add_direction(axis, along_axis);
  }
}

}  // namespace kokkr::detail
