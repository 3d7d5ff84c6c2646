#include <kokkr/planewave/sphere.hpp>

namespace kokkr::detail {

WaveSphere::WaveSphere(const Box& grid, const Vector3& k, double cutoff)
    : box(grid), real(is_gamma(k)) {
  const double centre[] = {-k.x, -k.y, -k.z};
  Index3 low{};
  Box around;
  for (int axis = 0; axis < 3; ++axis) {
    if (box.counts[axis] == 1) continue;
    const double reach = std::sqrt(cutoff) * box.edge(axis) / (2 * pi) + 1e-9;
    low[axis] = static_cast<int>(std::ceil(centre[axis] - reach));
    around.counts[axis] = static_cast<int>(std::floor(centre[axis] + reach)) - low[axis] + 1;
  }
  for (int index = 0; index < around.size(); ++index) {
    Index3 at = around.place(index);
    for (int axis = 0; axis < 3; ++axis) at[axis] += low[axis];
    const Vector3 wave = box.wave_vector({k.x + at[0], k.y + at[1], k.z + at[2]});
    if (dot(wave, wave) > cutoff * (1 + 1e-12)) continue;
    box.wrap(at);
    waves.push_back(wave);
    slots.push_back(box.index(at));
  }
}

}  // namespace kokkr::detail
