// X^T (B + R) for each source: a small matrix, summed over the zone in chunks of a fixed size.
#include <kokkr/krylov/workspace.hpp>

namespace kokkr::detail {

template <class Real, class Space>
struct CorrectedForms {
  static constexpr int chunk_blocks = on_host<Space> ? 8 : 32;
  struct OverChunk {};
  struct OverZone {};

  LayoutFor<Real, Space> layout;
  const Real *x, *corrected_b;
  const int *zone_start, *zone_block, *running;
  int chunks;                      // of the largest zone
  Complex<double>*partial, *form;  // [source][chunk][element] and [source][element]

  KOKKOS_FUNCTION void operator()(OverChunk /*tag*/, std::ptrdiff_t index) const {
    const int size = layout.columns;
    const int element = static_cast<int>(index % (size * size));
    const int chunk = static_cast<int>(index / (size * size));
    const int source = chunk / chunks;
    partial[index] = {0, 0};
    if (running[source] == 0) return;

    const std::ptrdiff_t plane = layout.vector_plane();
    const int first = zone_start[source] + chunk % chunks * chunk_blocks;
    Real re[4] = {};  // every layout keeps four rows together
    Real im[4] = {};
    for (int slot = first; slot < first + chunk_blocks && slot < zone_start[source + 1]; ++slot) {
      for (int row = 0; row < layout.rows; row += 4) {
        const Real* left =
            x + 2 * plane * zone_block[slot] + layout.vector_offset(row, element / size);
        const Real* right =
            corrected_b + 2 * plane * zone_block[slot] + layout.vector_offset(row, element % size);
        for (int k = 0; k < 4; ++k) {
          re[k] += left[k] * right[k] - left[plane + k] * right[plane + k];
          im[k] += left[k] * right[plane + k] + left[plane + k] * right[k];
        }
      }
    }
    partial[index] = {re[0] + re[1] + re[2] + re[3], im[0] + im[1] + im[2] + im[3]};
  }

  KOKKOS_FUNCTION void operator()(OverZone /*tag*/, std::ptrdiff_t index) const {
    const int elements = layout.columns * layout.columns;
    Complex<double> sum{0, 0};
    for (int chunk = 0; chunk < chunks; ++chunk) {
      sum = sum + partial[(index / elements * chunks + chunk) * elements + index % elements];
    }
    form[index] = sum;
  }
};

template <class Real, class Space>
std::vector<Scalar> corrected_forms(const Workspace<Real, Space>& workspace) {
  using Kernel = CorrectedForms<Real, Space>;
  using Index = Kokkos::IndexType<std::ptrdiff_t>;
  const Space& space = workspace.space;
  const Plan<Real, Space>& plan = workspace.plan;
  const VectorShape& x = plan.vector;
  const int chunks = divide_up(plan.largest_zone, Kernel::chunk_blocks);

  std::vector<Scalar> forms(static_cast<std::size_t>(x.scalar_columns()) * x.block_columns);
  const auto form = uninitialized<Complex<double>>(space, "kokkr::forms", forms.size());
  const auto partial =
      uninitialized<Complex<double>>(space, "kokkr::partial_forms", forms.size() * chunks);
  const State<Real> state = workspace.state();
  const Kernel kernel{{x.block_rows, x.block_columns},
                      state.x,
                      state.scratch,
                      plan.zone_start.data(),
                      plan.zone_block.data(),
                      state.running,
                      chunks,
                      partial.data(),
                      form.data()};
  Kokkos::parallel_for(
      "kokkr::corrected_forms",
      Kokkos::RangePolicy<Space, Index, typename Kernel::OverChunk>(space, 0, partial.size()),
      kernel);
  Kokkos::parallel_for(
      "kokkr::sum_forms",
      Kokkos::RangePolicy<Space, Index, typename Kernel::OverZone>(space, 0, form.size()), kernel);
  download(space, form, reinterpret_cast<Complex<double>*>(forms.data()));
  return forms;
}

#define KOKKR_INSTANTIATE(Real, Space) \
  template std::vector<Scalar> corrected_forms(const Workspace<Real, Space>&);
KOKKR_FOR_EACH_TYPE(KOKKR_INSTANTIATE)
#undef KOKKR_INSTANTIATE

}  // namespace kokkr::detail
