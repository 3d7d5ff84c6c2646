// The one kernel: for every block of X's pattern, form the block of A X and hand it, still in
// registers, to a *step*. A step is written once, for all tiles:
//
//   struct Step {
//     static constexpr bool multiplies = true;  // false for a plain pass over vectors
//     static constexpr bool is_frequent = true; // worth a kernel for each usual block size
//     static constexpr int sums = 1;            // per scalar column, at most max_sums
//     bool active(int column) const;            // other columns are left untouched
//     Upcoming<Real> upcoming() const;          // a hint
//     Packing packing_of_factor(int) const;     // of X, if A may be stored in halves
//     auto on_column(const Task&, int column) const {
//       return [](const auto& place, const auto& product, auto& sums) { ... };
//     }
//   };
//
// A step must not write the X that is being multiplied. It leaves one partial sum per block and
// column; column_sums.hpp adds them up.
#pragma once

#include <kokkr/block/plan.hpp>
#include <kokkr/block/tile/narrow_tensor_tile.hpp>
#include <kokkr/block/tile/packed_tile.hpp>
#include <kokkr/block/tile/portable_tile.hpp>
#include <kokkr/block/tile/vector_tile.hpp>

namespace kokkr::detail {

template <class Real, class Space>
TileInput<Real> tile_input(const Plan<Real, Space>& plan, const Factors<Real>& factors,
                           const int* running = nullptr, Real* partials = nullptr,
                           const Horizon& horizon = {}) {
  return {plan.tasks.data(),
          plan.pairs.data(),
          plan.vector.pattern.blocks(),
          plan.vector.block_rows,
          plan.vector.block_columns,
          factors,
          running,
          partials,
          plan.shares_rows,
          horizon};
}

template <class AnyTile, class Real, class Step>
struct Sweep {
  TileInput<Real> input;
  Step step;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(typename AnyTile::Worker worker) const {
    AnyTile::run(worker, input, step);
  }
};

template <class AnyTile, class Space, class Real, class Step>
void sweep_with(const Space& space, const char* label, const TileInput<Real>& input,
                const Step& step) {
  static_assert(Step::sums <= max_sums);
  Kokkos::parallel_for(label, AnyTile::policy(space, input),
                       Sweep<AnyTile, Real, Step>{input, step});
}

/// With fewer tasks than this, a GPU runs them all at once and has room to spare.
inline constexpr int few_tasks = 2000;

/// Whether this tile gains from an A that is stored in halves.
constexpr bool takes_halves(Tile tile, int rows) {
  return tile == Tile::tensor && rows > narrow_rows;
}

// The shapes are the fastest on Hopper. Floats are frequent in the usual sizes of KKR alone.

template <class Space, class Step>
void sweep_in_halves(const Space& space, const char* label, const TileInput<float>& input,
                     const Step& step) {
  const auto with = [&](auto shape) {
    sweep_with<TensorTile<float, Space, decltype(shape), true>>(space, label, input, step);
  };
  switch (input.square_size()) {
    case 16:
      return with(TensorShape<16, 2, 4, 5, 4>());
    case 25:
      return with(TensorShape<25, 4, 4, 3, 4>());
    case 36:
      return with(TensorShape<36, 5, 4, 2, 5>());
    case 49:
      return with(TensorShape<49, 7, 4, 2, 7>());
    default:
      return with(TensorShape<0, 4, 4, 3, 4>());
  }
}

template <class Space, class Real, class Step>
void sweep_blocks_of_16(const Space& space, const char* label, const TileInput<Real>& input,
                        const Step& step) {
  const auto with = [&](auto shape) {
    sweep_with<TensorTile<Real, Space, decltype(shape)>>(space, label, input, step);
  };
  constexpr bool single = std::is_same_v<Real, float>;
  if constexpr (!single && Step::is_frequent) {
    if (input.task_count < few_tasks) return with(TensorShape<16, 2, 4, 2, 4, true>());
  }
  if constexpr (single) {
    with(TensorShape<16, 2, 4, 4, 4>());
  } else if constexpr (Step::sums < 2) {
    with(TensorShape<16, 2, 2, 4, 4>());
  } else {  // a long step needs the registers of a fourth team, and the turns are the longest
    with(TensorShape<16, 2, 4, 3, (Step::sums == 2 ? 2 : 4)>());
  }
}

template <class Space, class Real, class Step>
void sweep_other_blocks(const Space& space, const char* label, const TileInput<Real>& input,
                        const Step& step) {
  const auto with = [&](auto shape) {
    sweep_with<TensorTile<Real, Space, decltype(shape)>>(space, label, input, step);
  };
  if constexpr (std::is_same_v<Real, double> && Step::is_frequent) {
    const int size = input.square_size();
    if (size == 9) return with(TensorShape<9, 2, 2, 4, 3>());
    if (size == 18) return with(TensorShape<18, 3, 2, 3, 3>());
    if (size == 25) return with(TensorShape<25, 4, 2, 3, 4>());
    if (size == 32) return with(TensorShape<32, 4, 2, 3, 4>());
    if (size == 36) return with(TensorShape<36, 5, 2, 2, 5>());
    if (size == 49) return with(TensorShape<49, 4, 4, 2, 4>());
  }
  with(TensorShape<0, 3, 2, 3, 3>());
}

template <class Space, class Real, class Step>
void tensor_sweep(const Space& space, const char* label, const TileInput<Real>& input,
                  const Step& step) {
  const int size = input.square_size();
  if (input.rows <= narrow_rows)
    return sweep_with<NarrowTensorTile<Real, Space>>(space, label, input, step);
  if constexpr (std::is_same_v<Real, float>) {
    const bool in_halves = input.factors.a_in_halves;
    if (in_halves && size == NinesLayout::size)  // no other tile knows the layout of these vectors
      return sweep_with<PackedTile<Space, Step::multiplies ? 5 : 12>>(space, label, input, step);
    if constexpr (takes_packed<Step>) {
      if (in_halves) return sweep_in_halves(space, label, input, step);
    }
  }
  if (size == 16) return sweep_blocks_of_16(space, label, input, step);
  sweep_other_blocks(space, label, input, step);
}

template <class Space, class Real, class Step>
void portable_sweep(const Space& space, const char* label, const TileInput<Real>& input,
                    const Step& step) {
  if constexpr (!on_host<Space> && Step::is_frequent) {
    if (input.square_size() == 16)
      return sweep_with<PortableTile<Real, Space, 16>>(space, label, input, step);
  }
  sweep_with<PortableTile<Real, Space>>(space, label, input, step);
}

template <class Space, class Real, class Step>
void sweep(const Space& space, const char* label, Tile tile, const TileInput<Real>& input,
           const Step& step) {
  if (input.task_count == 0) return;
  if (tile == Tile::portable) {
    portable_sweep(space, label, input, step);
  } else if constexpr (on_host<Space>) {
    sweep_with<VectorTile<Real, Space>>(space, label, input, step);
  } else if constexpr (has_tensor_cores) {
    tensor_sweep(space, label, input, step);
  }
}

}  // namespace kokkr::detail
