#include <kokkr/base/require.hpp>
#include <kokkr/wavelet/filter.hpp>
#include <kokkr/wavelet/wavelet_grid.hpp>

namespace kokkr::detail {

WaveletGrid::WaveletGrid(const HamiltonianProblem& problem)
    : has_wavelets(problem.fine.has_value()) {
  const Box& box = problem.potential.box;
  double size = 1;
  for (int axis = 0; axis < 3; ++axis) {
    if (has_wavelets && !problem.periodic && box.counts[axis] > 1)
      margin[axis] = Filter::short_reach;
    padded.counts[axis] = box.counts[axis] + 2 * margin[axis];
    size *= padded.counts[axis];
  }
  require(box.size() > 1 && size <= max_box_points,
          "wavelets need a box of 2 to 2^30 points with its margins, and this one has {:.3g}",
          size);

  const std::vector<bool> coarse = problem.domain.marks(problem.potential, problem.periodic);
  const std::vector<bool> fine =
      problem.fine.value_or(Enclosure()).marks(problem.potential, problem.periodic);
  for (int index = 0; index < box.size(); ++index) {
    const Index3 at = box.place(index);
    const bool is_wavelet = (at[0] | at[1] | at[2]) % 2 == 1;
    if (coarse[index] && (fine[index] || !is_wavelet)) points.push_back(point(at));
  }
}

}  // namespace kokkr::detail
