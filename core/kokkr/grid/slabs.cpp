#include <algorithm>
#include <array>

#include <kokkr/base/numbers.hpp>
#include <kokkr/grid/slabs.hpp>

namespace kokkr::detail {

// Neighbouring stacks of slabs run in opposite directions. Within a slab, each two bricks
// in turn share a face, and each four a square.
void order_in_slabs(std::vector<Centre>& cubes, const Domain& domain, int lanes) {
  constexpr int depth = 12;  // in bricks, along the second axis
  const int widest = slab_values / (lanes * Domain::brick_points * depth);
  const int width = even_part(divide_up(domain.box().counts[0], Domain::brick), widest);

  std::vector<std::pair<std::array<int, 7>, int>> keyed;
  keyed.reserve(cubes.size());
  for (const Centre& cube : cubes) {
    Index3 brick = domain.box().place(domain.points()[cube.point]);
    for (int& coordinate : brick) coordinate /= Domain::brick;
    const auto [x, y, z] = brick;
    const bool descends = (y / depth + x / width) % 2 == 1;
    keyed.push_back(
        {{y / depth, x / width, descends ? -z : z, x / 2, y, x, cube.point}, cube.offsets});
  }
  std::sort(keyed.begin(), keyed.end());
  for (int k = 0; k < count(cubes); ++k) cubes[k] = {keyed[k].first.back(), keyed[k].second};
}

}  // namespace kokkr::detail
