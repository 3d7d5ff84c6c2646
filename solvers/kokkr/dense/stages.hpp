// What both eliminations of G = g + g t G are made of. They switch the sites on one after the
// other. Site k adds
//   C_ik tau_k R_kj,   tau_k = (1 - t_k R_kk)^-1 t_k,
// to the block ij, where C and R are column k and row k as the earlier sites have left them. Only
// those are ever formed, each as a sum of block products: a task of a sweep. Nothing is divided by
// t.
//
// The sites that are on are themselves a physical system, which has no pole above the real axis. So
// no pivot vanishes there.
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

struct ElementPlace {
  int block, row, column;
};

inline constexpr int system_team_size = 256;

/// A team for each system, with room for so many on a multiprocessor.
template <class Space, int Teams>
using SystemTeams =
    Kokkos::TeamPolicy<Space, Kokkos::LaunchBounds<system_team_size, Teams>, LightKernel>;

template <class Space, class Kernel>
void for_each_system(const Space& space, const char* label, const Kernel& kernel) {
  const int team_size = on_host<Space> ? 1 : system_team_size;
  Kokkos::parallel_for(label, typename Kernel::Policy(space, kernel.shape.systems, team_size),
                       kernel);
}

/// Calls `visit(index)` for so many, shared among a team, and waits for all.
template <class Team, class Visit>
KOKKOS_FORCEINLINE_FUNCTION void share_and_wait(const Team& team, int count, const Visit& visit) {
  for (int index = team.team_rank(); index < count; index += team.team_size()) visit(index);
  team.team_barrier();
}

/// A thread's part of the product of two blocks: some elements of one row, which share their loads.
struct ProductPart {
  static constexpr int width = 4;
  static constexpr int run = 8;  // a GPU loads so many of the left row before it waits

  KOKKOS_FUNCTION static int in_row(int size) { return (size + width - 1) / width; }
  KOKKOS_FUNCTION static int in_block(int size) { return size * in_row(size); }

  /// Of the parts of all products, block after block.
  KOKKOS_FUNCTION ProductPart(int block_size, std::ptrdiff_t index)
      : size(block_size),
        block(static_cast<int>(index / in_block(size))),
        row(static_cast<int>(index % in_block(size)) / in_row(size)),
        first_column(static_cast<int>(index % in_row(size))) {}

  /// `left(c)` is in this row, and `right` is [L][L']. Calls `take(column, value)` for each.
  template <class Left, class Take>
  KOKKOS_FORCEINLINE_FUNCTION void multiply(const Left& left, const DenseValue* right,
                                            const Take& take) const {
    const auto column = [&](int k) { return first_column + k * in_row(size); };
    DenseValue sums[width] = {};
    for (int first = 0; first < size; first += run) {
      DenseValue factors[run];
      KOKKR_UNROLL
      for (int c = 0; c < run; ++c) factors[c] = left(first + c < size ? first + c : first);
      KOKKR_UNROLL
      for (int c = 0; c < run; ++c) {
        if (first + c >= size) break;
        const DenseValue* line = right + std::ptrdiff_t{first + c} * size;
        KOKKR_UNROLL
        for (int k = 0; k < width; ++k)
          sums[k] = sums[k] + factors[c] * line[column(k) < size ? column(k) : 0];
      }
    }
    KOKKR_UNROLL
    for (int k = 0; k < width; ++k) {
      if (column(k) < size) take(column(k), sums[k]);
    }
  }

  int size, block, row, first_column;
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

/// The block `to` is `from`, plus so many products.
struct BlockSum {
  int from, to, terms;
  bool wanted = true;
};

/// Turns a stage into tasks. It has `tasks()`, `sum(task)` and `term(task, m)`.
template <class Stage>
struct ListTasks {
  enum Source { working, idle };

  Stage stage;
  int room;  // for each task's pairs
  Task* tasks;
  Pair* pairs;

  KOKKOS_FUNCTION void operator()(std::ptrdiff_t index) const {
    const int task = static_cast<int>(index);
    const BlockSum sum = stage.sum(task);
    const int terms = sum.wanted ? sum.terms : 0;
    Pair* list = pairs + index * room;
    for (int m = 0; m < terms; ++m) list[m] = stage.term(task, m);
    list[terms] = {};
    tasks[task] = {list[0], task * room, terms, sum.to, sum.wanted ? working : idle, 0, sum.from};
  }
};

/// Adds products of `scattered` and `blocks` to the latter.
template <class Space>
class StageRunner {
 public:
  using Storage = BlockStorage<double, Space>;

  StageRunner(const Space& space, Tile tile, int size, const Storage& scattered,
              const Storage& blocks, int most_tasks, int most_terms)
      : space_(space),
        tile_(tile),
        size_(size),
        room_(most_terms + 1),
        scattered_(scattered.data()),
        blocks_(blocks.data()),
        tasks_(uninitialized<Task>(space, "kokkr::dense::tasks", most_tasks)),
        pairs_(uninitialized<Pair>(space, "kokkr::dense::pairs", tasks_.size() * room_)),
        running_(array_from(space, "kokkr::dense::running", std::vector{1, 0})) {}

  template <class Stage>
  void run(const Stage& stage) const {
    const int tasks = stage.tasks();
    Kokkos::parallel_for("kokkr::dense::list_stage", Range<Space>(space_, 0, tasks),
                         ListTasks<Stage>{stage, room_, tasks_.data(), pairs_.data()});
    const TileInput<double> input{tasks_.data(), pairs_.data(),         tasks,           size_,
                                  size_,         {scattered_, blocks_}, running_.data(), nullptr};
    sweep(space_, "kokkr::dense::stage", tile_, input, AddToSlot{blocks_});
  }

 private:
  const Space& space_;
  Tile tile_;
  int size_, room_;
  double *scattered_, *blocks_;
  Array<Task, Space> tasks_;
  Array<Pair, Space> pairs_;
  Array<int, Space> running_;
};

/// A team finds a system's tau_k = t + t G t in the same way, one channel after the other.
template <class Space, class Shape>
struct FindTau {
  using Policy = SystemTeams<Space, 1>;

  Shape shape;
  int k;
  DenseElements<Space> blocks;
  const DenseValue* all_t;
  DenseValue *taus, *spares;  // [system][L][L']

  KOKKOS_FUNCTION void operator()(const typename Policy::member_type& team) const {
    const int system = team.league_rank();
    const int size = shape.size;
    const DenseValue* t = all_t + std::ptrdiff_t{system * shape.sites + k} * size;
    const auto after = [&](int channels) {
      return (channels % 2 == 0 ? taus : spares) + std::ptrdiff_t{system} * size * size;
    };
    const auto fill = [&](DenseValue* block, const auto& element) {
      share_and_wait(team, size * size, [&](int e) { block[e] = element(e / size, e % size); });
    };

    fill(after(0), [&](int i, int j) { return blocks.get(shape.at(system, k, k), i, j); });
    for (int c = 0; c < size; ++c) {
      const DenseValue* g = after(c);
      const DenseValue factor = t[c] * inverse(DenseValue{1, 0} - t[c] * g[c * size + c]);
      fill(after(c + 1), [&](int i, int j) {
        return g[i * size + j] + g[i * size + c] * factor * g[c * size + j];
      });
    }
    fill(after(0), [&](int i, int j) {
      return (i == j ? t[i] : DenseValue{0, 0}) + t[i] * after(size)[i * size + j] * t[j];
    });
  }
};

/// C_ik tau_k.
template <class Space, class Shape>
struct ScatterColumn {
  Shape shape;
  int k;
  DenseElements<Space> blocks, scattered;
  const DenseValue* taus;

  KOKKOS_FUNCTION void operator()(std::ptrdiff_t index) const {
    const ProductPart part(shape.size, index);
    const int system = part.block / shape.in_stage(k);
    const int i = part.block % shape.in_stage(k);
    const int to = shape.scattered(system, i, k);
    part.multiply(
        [&](int c) {
          const ElementPlace from = shape.column_element(system, i, k, part.row, c);
          return blocks.get(from.block, from.row, from.column);
        },
        taus + std::ptrdiff_t{system} * shape.elements(),
        [&](int column, DenseValue sum) { scattered.set(to, part.row, column, sum); });
  }
};

/// Finds each system's tau_k, and with it the left factors of site k.
template <class Space, class Shape>
void switch_on(const Space& space, const Shape& shape, int k, const DenseValue* t,
               const BlockStorage<double, Space>& blocks,
               const BlockStorage<double, Space>& scattered, DenseValue* taus, DenseValue* spares) {
  for_each_system(space, "kokkr::dense::find_tau",
                  FindTau<Space, Shape>{shape, k, {blocks.elements()}, t, taus, spares});
  const std::ptrdiff_t products = std::ptrdiff_t{shape.systems} * shape.in_stage(k);
  Kokkos::parallel_for(
      "kokkr::dense::scatter_column",
      Range<Space>(space, 0, products * ProductPart::in_block(shape.size)),
      ScatterColumn<Space, Shape>{shape, k, {blocks.elements()}, {scattered.elements()}, taus});
}

}  // namespace kokkr::detail
