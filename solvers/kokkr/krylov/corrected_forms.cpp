// X^T (B + R) for each source: a small matrix, summed over the zone in chunks of a fixed size.
#include <kokkr/krylov/workspace.hpp>

namespace kokkr::detail {

template <class Real, class Space>
struct CorrectedForms {
  static constexpr int chunk_blocks = on_host<Space> ? 8 : 32;
  struct OverChunk {};
  struct OverZone {};

  /// A dot product, four rows at a time: every layout keeps those together.
  struct Quad {
    static constexpr int lanes = on_host<Space> ? 4 : 1;
    Real re[lanes] = {}, im[lanes] = {};

    KOKKOS_FORCEINLINE_FUNCTION void add(const Real* left, const Real* right,
                                         std::ptrdiff_t plane) {
      KOKKR_UNROLL
      for (int k = 0; k < 4; ++k) {
        re[k % lanes] = re[k % lanes] + left[k] * right[k] - left[plane + k] * right[plane + k];
        im[k % lanes] = im[k % lanes] + left[k] * right[plane + k] + left[plane + k] * right[k];
      }
    }
    KOKKOS_FORCEINLINE_FUNCTION Complex<double> total() const {
      Complex<double> sum{0, 0};
      for (int k = 0; k < lanes; ++k) sum = sum + Complex<double>{re[k], im[k]};
      return sum;
    }
  };

  LayoutFor<Real, Space> layout;
  const Real *x, *corrected_b;
  const int *zone_start, *zone_block, *running;
  int chunks;                      // of the largest zone
  Complex<double>*partial, *form;  // [source][chunk][element] and [source][element]

  /// A thread takes so many rows and columns of the result, which share their loads.
  static constexpr int side = on_host<Space> ? 2 : 4;
  KOKKOS_FUNCTION int strips() const { return (layout.columns + side - 1) / side; }

  KOKKOS_FUNCTION void operator()(OverChunk /*tag*/, std::ptrdiff_t index) const {
    const int size = layout.columns;
    const int chunk = static_cast<int>(index / (strips() * strips()));
    const int source = chunk / chunks;
    const int i = static_cast<int>(index / strips() % strips());
    const int j = static_cast<int>(index % strips());
    int lefts[side];
    int rights[side];
    KOKKR_UNROLL
    for (int k = 0; k < side; ++k) {
      lefts[k] = i + k * strips() < size ? i + k * strips() : i;
      rights[k] = j + k * strips() < size ? j + k * strips() : j;
    }

    const std::ptrdiff_t plane = layout.vector_plane();
    const int first = zone_start[source] + chunk % chunks * chunk_blocks;
    const int end = running[source] == 0 ? first : zone_start[source + 1];
    Quad sums[side * side];
    for (int slot = first; slot < first + chunk_blocks && slot < end; ++slot) {
      const std::ptrdiff_t block = 2 * plane * zone_block[slot];
      for (int row = 0; row < layout.rows; row += 4) {
        KOKKR_UNROLL_WHOLE
        for (int n = 0; n < side * side; ++n) {
          sums[n].add(x + block + layout.vector_offset(row, lefts[n / side]),
                      corrected_b + block + layout.vector_offset(row, rights[n % side]), plane);
        }
      }
    }
    KOKKR_UNROLL
    for (int n = 0; n < side * side; ++n)
      partial[(std::ptrdiff_t{chunk} * size + lefts[n / side]) * size + rights[n % side]] =
          sums[n].total();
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
void corrected_forms(Workspace<Real, Space>& workspace, Scalar* forms) {
  using Kernel = CorrectedForms<Real, Space>;
  using Index = Kokkos::IndexType<std::ptrdiff_t>;
  const Space& space = workspace.space;
  const Plan<Real, Space>& plan = workspace.plan;
  const VectorShape& x = plan.vector;
  const int chunks = divide_up(plan.largest_zone, Kernel::chunk_blocks);

  const std::size_t size = std::size_t{1} * x.scalar_columns() * x.block_columns;
  if (workspace.forms.size() == 0)
    workspace.forms = uninitialized<Complex<double>>(space, "kokkr::forms", size * (1 + chunks));
  const Array<Complex<double>, Space> form(workspace.forms, std::pair(std::size_t{0}, size));
  const State<Real> state = workspace.state();
  const Kernel kernel{{x.block_rows, x.block_columns},
                      state.x,
                      state.scratch,
                      plan.zone_start.data(),
                      plan.zone_block.data(),
                      state.running,
                      chunks,
                      form.data() + size,
                      form.data()};
  Kokkos::parallel_for(
      "kokkr::corrected_forms",
      Kokkos::RangePolicy<Space, Index, typename Kernel::OverChunk>(
          space, 0,
          std::ptrdiff_t{x.pattern.columns()} * chunks * kernel.strips() * kernel.strips()),
      kernel);
  Kokkos::parallel_for(
      "kokkr::sum_forms",
      Kokkos::RangePolicy<Space, Index, typename Kernel::OverZone>(space, 0, form.size()), kernel);
  download(space, form, reinterpret_cast<Complex<double>*>(forms));
}

#define KOKKR_FORMS(name, Real, Space) template void name(Workspace<Real, Space>&, Scalar*);
KOKKR_FOR_EACH_TYPE(KOKKR_FORMS, corrected_forms)

}  // namespace kokkr::detail
