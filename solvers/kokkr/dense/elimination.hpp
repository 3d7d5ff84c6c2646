// Block elimination of G = g + g t G, which switches the sites on one after the other. Site k adds
//   C_ik tau_k R_kj,   tau_k = (1 - t_k R_kk)^-1 t_k,
// to the block ij, where C and R are column k and row k as the earlier sites have left them. Only
// those are ever formed, each as a sum of block products: a task of a sweep. Nothing is divided by
// t.
//
// Each leading part of the matrix is itself a physical system, which has no pole above the real
// axis. So no pivot vanishes there.
#pragma once

#include <kokkr/block/storage.hpp>
#include <kokkr/block/sweep.hpp>

namespace kokkr::detail {

using DenseValue = Complex<double>;

/// Blocks of a BlockStorage, for kernels.
template <class Space>
struct DenseElements {
  BlockElements<double, Space> elements;

  KOKKOS_FUNCTION DenseValue get(int block, int row, int column) const {
    const Kokkos::complex<double> value = elements.get(block, row, column);
    return {value.real(), value.imag()};
  }
  KOKKOS_FUNCTION void set(int block, int row, int column, const DenseValue& value) const {
    elements.set(block, row, column, {value.re, value.im});
  }
};

/// Where the blocks of all systems lie.
struct DenseShape {
  int systems, sites, size;
  int passive = 0;  // so many of the first sites have t = 0, and need no stage

  KOKKOS_FUNCTION int elements() const { return size * size; }
  KOKKOS_FUNCTION int blocks() const { return systems * (sites + 2) * sites; }

  /// g_ij at first. Then R_ij, and below the diagonal C_ij before that.
  KOKKOS_FUNCTION int at(int system, int i, int j) const {
    return (system * (sites + 2) + i) * sites + j;
  }
  /// C_ik, of the latest k.
  KOKKOS_FUNCTION int in_column(int system, int i, int k) const {
    return i >= k ? at(system, i, k) : last_column(system, i);
  }
  /// Of G, in the end.
  KOKKOS_FUNCTION int last_column(int system, int i) const { return at(system, sites, i); }
  KOKKOS_FUNCTION int own(int system, int i) const { return at(system, sites + 1, i); }

  /// C_ik tau_k, among the left factors.
  KOKKOS_FUNCTION int scattered(int system, int i, int k) const {
    return (system * sites + i) * sites + k;
  }
};

/// The 2 n tasks of each system in stage k. A last stage, k = n, gives G.
struct ListStage {
  enum Source { working, idle };

  DenseShape shape;
  int k;
  bool own_blocks;
  Task* tasks;
  Pair* pairs;

  /// The block `to` is `from`, plus C_im tau_m R_mj for m from `first` to k - 1.
  struct Sum {
    int i, j, first, from, to;
    bool wanted;
  };

  KOKKOS_FUNCTION Sum of_row(int system, int j) const {
    if (k == shape.sites)
      return {j, j, j, shape.at(system, j, j), shape.own(system, j), own_blocks};
    const int block = shape.at(system, k, j);
    return {k, j, first_term(j), block, block, j >= k || own_blocks};
  }

  KOKKOS_FUNCTION Sum of_column(int system, int i) const {
    if (k == shape.sites)
      return {i,   k - 1, k - 1, shape.in_column(system, i, k - 1), shape.last_column(system, i),
              true};
    return {i, k, first_term(i), shape.at(system, i, k), shape.in_column(system, i, k), i != k};
  }

  /// A site's row has the terms of all sites before it, once it has been switched on.
  KOKKOS_FUNCTION int first_term(int site) const {
    return site < k && site > shape.passive ? site : shape.passive;
  }

  KOKKOS_FUNCTION void operator()(std::ptrdiff_t index) const {
    const int n = shape.sites;
    const int task = static_cast<int>(index);
    const int system = task / (2 * n);
    const Sum sum = task / n % 2 == 0 ? of_row(system, task % n) : of_column(system, task % n);
    const int terms = sum.wanted ? k - sum.first : 0;
    Pair* list = pairs + index * (n + 1);
    for (int m = 0; m < terms; ++m)
      list[m] = {shape.scattered(system, sum.i, sum.first + m),
                 shape.at(system, sum.first + m, sum.j)};
    list[terms] = {};
    tasks[task] = {list[0], task * (n + 1), terms, sum.to, sum.wanted ? working : idle,
                   0,       sum.from};
  }
};

/// Adds the product to the block that the task's slot names.
struct AddToSlot {
  static constexpr bool multiplies = true, is_frequent = false;
  static constexpr int sums = 0;
  double* blocks;

  KOKKOS_FUNCTION static bool active(int /*column*/) { return true; }
  KOKKOS_FUNCTION static Upcoming<double> upcoming() { return {}; }
  KOKKOS_FUNCTION auto on_column(const Task& task, int /*column*/) const {
    return [this, from = task.slot](const auto& here, const auto& product, auto& /*sums*/) {
      here.store(blocks, here.load(blocks, from) + product);
    };
  }
};

/// A team finds a system's tau_k = t + t G t in the same way, one channel after the other.
template <class Space>
struct FindTau {
  using Policy = Kokkos::TeamPolicy<Space, Kokkos::LaunchBounds<256, 1>, LightKernel>;
  static constexpr int team_size = on_host<Space> ? 1 : 256;

  DenseShape shape;
  int k;
  DenseElements<Space> blocks;
  const DenseValue* all_t;
  DenseValue* taus;  // [system][tau, room to work in][L][L']

  KOKKOS_FUNCTION void operator()(const typename Policy::member_type& team) const {
    const int system = team.league_rank();
    const int size = shape.size;
    const DenseValue* t = all_t + std::ptrdiff_t{system * shape.sites + k} * size;
    DenseValue* tau = taus + std::ptrdiff_t{2} * system * shape.elements();
    const auto after = [&](int channels) { return tau + channels % 2 * shape.elements(); };
    const auto fill = [&](DenseValue* block, const auto& element) {
      for (int e = team.team_rank(); e < shape.elements(); e += team_size)
        block[e] = element(e / size, e % size);
      team.team_barrier();
    };

    fill(after(0), [&](int i, int j) { return blocks.get(shape.at(system, k, k), i, j); });
    for (int c = 0; c < size; ++c) {
      const DenseValue* g = after(c);
      const DenseValue factor = t[c] * inverse(DenseValue{1, 0} - t[c] * g[c * size + c]);
      fill(after(c + 1), [&](int i, int j) {
        return g[i * size + j] + g[i * size + c] * factor * g[c * size + j];
      });
    }
    fill(tau, [&](int i, int j) {
      return (i == j ? t[i] : DenseValue{0, 0}) + t[i] * after(size)[i * size + j] * t[j];
    });
  }
};

/// C_ik tau_k, by elements.
template <class Space>
struct ScatterColumn {
  DenseShape shape;
  int k;
  DenseElements<Space> blocks, scattered;
  const DenseValue* taus;

  KOKKOS_FUNCTION void operator()(std::ptrdiff_t index) const {
    const int size = shape.size;
    const int element = static_cast<int>(index % shape.elements());
    const int site = static_cast<int>(index / shape.elements());
    const int system = site / shape.sites;
    const int from = shape.in_column(system, site % shape.sites, k);
    const DenseValue* tau = taus + std::ptrdiff_t{2} * system * shape.elements();
    DenseValue sum{0, 0};
    for (int c = 0; c < size; ++c)
      sum = sum + blocks.get(from, element / size, c) * tau[c * size + element % size];
    scattered.set(shape.scattered(system, site % shape.sites, k), element / size, element % size,
                  sum);
  }
};

/// Turns `blocks` from g into the last column of G, and if asked its diagonal.
template <class Space>
void eliminate(const Space& space, Tile tile, const DenseShape& shape, const DenseValue* t,
               const BlockStorage<double, Space>& blocks, bool own_blocks) {
  const int n = shape.sites;
  const int task_count = 2 * n * shape.systems;
  const BlockStorage<double, Space> scattered(space, "kokkr::dense::scattered", Operand::matrix,
                                              shape.systems * n * n, shape.size, shape.size,
                                              Initial::any);
  const auto tasks = uninitialized<Task>(space, "kokkr::dense::tasks", task_count);
  const auto pairs = uninitialized<Pair>(space, "kokkr::dense::pairs", tasks.size() * (n + 1));
  const auto taus = uninitialized<DenseValue>(space, "kokkr::dense::taus",
                                              std::size_t{2} * shape.systems * shape.elements());
  const auto running = array_from(space, "kokkr::dense::running", std::vector{1, 0});
  const TileInput<double> input{tasks.data(),   pairs.data(), task_count,
                                shape.size,     shape.size,   {scattered.data(), blocks.data()},
                                running.data(), nullptr};

  const auto run_stage = [&](int k) {
    Kokkos::parallel_for("kokkr::dense::list_stage", Range<Space>(space, 0, task_count),
                         ListStage{shape, k, own_blocks, tasks.data(), pairs.data()});
    sweep(space, "kokkr::dense::stage", tile, input, AddToSlot{blocks.data()});
  };

  if (shape.passive > 0) run_stage(shape.passive);
  for (int k = shape.passive; k < n; ++k) {
    Kokkos::parallel_for(
        "kokkr::dense::find_tau",
        typename FindTau<Space>::Policy(space, shape.systems, FindTau<Space>::team_size),
        FindTau<Space>{shape, k, {blocks.elements()}, t, taus.data()});
    Kokkos::parallel_for(
        "kokkr::dense::scatter_column",
        Range<Space>(space, 0, std::ptrdiff_t{shape.systems} * n * shape.elements()),
        ScatterColumn<Space>{shape, k, {blocks.elements()}, {scattered.elements()}, taus.data()});
    run_stage(k + 1);
  }
  fence(space);
}

}  // namespace kokkr::detail
