#include <kokkr/base/device.hpp>
#include <kokkr/block/host_system.hpp>
#include <kokkr/device/assembly.hpp>
#include <kokkr/device/machine.hpp>
#include <kokkr/krylov/device_engine.hpp>

namespace kokkr::detail {
namespace {

/// A stream, and the arrays that its last batch left.
template <class Space>
struct Lane {
  std::shared_ptr<Space> space;
  Recycler arrays;
};

Capacity limited(Capacity capacity, double max_bytes) {
  capacity.memory.free_on_device = std::min(capacity.memory.free_on_device, max_bytes);
  return capacity;
}

/// One lane loads batches, while the others solve them.
template <class Real, class Space>
class KokkosMachine final : public Machine {
 public:
  using Storage = BlockStorage<Real, Space>;

  /// Of the device, its batches plan with no more than `max_bytes`.
  KokkosMachine(const Space& space, const Capacity& capacity, double max_bytes, GpuTurns* turns,
                Tile wanted)
      : tile(choose_tile<Real, Space>(wanted)),
        loading{new_stream(space, Priority::urgent), {}},
        courier(*loading.space, turns),
        resident_rows(*loading.space, courier, limited(capacity, max_bytes).memory.row_bytes()),
        capacity_(limited(capacity, max_bytes)),
        spare_bytes_(capacity.memory.dense_bytes()) {
    for (Lane<Space>& lane : solving) lane.space = new_stream(space);
  }

  std::unique_ptr<System> new_system(const MatrixShape& a) override;

  DenseSolver* dense_solver() override {
    if (!on_host<Space> && !dense_)
      dense_ = make_dense_solver(capacity_.memory.dense_bytes(), spare_bytes_, tile);
    return dense_.get();
  }

  Capacity capacity() const override { return capacity_; }

  double stored_bytes(int rows, int columns) const override {
    return Storage::block_bytes(Operand::vector, rows, columns);
  }

  ForEach for_each() const override {
    return [threads = threads_](int count, const std::function<void(int)>& work) {
      threads.for_each(count, work);
    };
  }

  void adopt_thread(HostThreads::Niceness niceness) const override {
    threads_.adopt(niceness);
    use_on_this_thread(*loading.space);
  }

  /// The host's threads write the blocks in their stored form: in place, or for a GPU to fetch.
  void fill(const Storage& storage, Operand operand, int rows, int columns, const MakeBlock& make) {
    constexpr std::size_t staged = staged_bytes / sizeof(Real);
    const auto reals =
        static_cast<std::size_t>(Storage::block_bytes(operand, rows, columns)) / sizeof(Real);
    const std::size_t all = storage.values().size();
    const std::size_t stage = on_host<Space> ? all : std::min(all, staged / reals * reals);
    const HostPlanes<Real> planes{
        on_host<Space> ? storage.data() : courier.template buffer<Real>(stage),
        static_cast<int>(reals / 2), Storage::offsets(operand, rows, columns)};
    for (std::size_t first = 0; first < all; first += stage) {
      const std::size_t end = std::min(all, first + stage);
      threads_.for_each(static_cast<int>((end - first) / reals), [&](int k) {
        thread_local std::vector<Scalar> block;
        block.resize(planes.offsets.size());
        make(static_cast<int>(first / reals) + k, block.data());
        planes.set(k, block.data());
      });
      if (!on_host<Space>)
        courier.deliver(Array<Real, Space>(storage.values(), std::pair(first, end)));
    }
  }

  Tile tile;
  Lane<Space> loading;
  std::array<Lane<Space>, most_lanes> solving;
  Courier<Space> courier;
  ResidentRows<Space> resident_rows;

 private:
  Capacity capacity_;
  double spare_bytes_;
  HostThreads threads_;
  std::unique_ptr<DenseSolver> dense_;
};

template <class Real, class Space>
class KokkosSystem final : public System {
 public:
  KokkosSystem(KokkosMachine<Real, Space>& machine, const MatrixShape& a)
      : machine_(machine),
        a_(Access::make<decltype(a_)>(*machine.loading.space, a.pattern, a.block_size, a.sharing,
                                      Initial::any)) {}

  void plan(const VectorShape& b, const VectorShape& x, const std::vector<int>& member) override {
    batch_.reset();  // so that its arrays serve again
    const Recycler::Use use(machine_.loading.arrays);
    const Space& space = *machine_.loading.space;
    Plan<Real, Space> planned(space, &Access::shape(a_), x, {machine_.tile, member});
    Spread spread(space, planned, b);
    batch_.reset(new Sources{
        std::move(planned), std::move(spread), new_vector(space, b), {}, {}, false, {}});
  }

  void set(Part part, const MakeBlock& make) override {
    if (part == Part::a)
      return machine_.fill(Access::storage(a_), Operand::matrix, a_.block_size(), a_.block_size(),
                           make);
    if (part == Part::x) engine(Rounding::never, 0);
    const Vector& vector = part == Part::b ? batch_->b : *batch_->x;
    machine_.fill(Access::storage(vector), Operand::vector, vector.block_rows(),
                  vector.block_columns(), make);
  }

  void assemble(const Dyson& dyson, bool absorbs) override {
    const Recycler::Use use(machine_.loading.arrays);
    const Space& space = *machine_.loading.space;
    Assembly<Real, Space> assembly(space, dyson);
    assembly.build(a_.elements(), batch_->b.elements(), machine_.resident_rows,
                   machine_.for_each());
    if (dyson.batch.walls.empty()) return;
    const VectorShape& x = batch_->plan.vector;
    batch_->diagonal = new_vector(space, {x.pattern, x.block_rows, 1});
    batch_->adds_diagonal = absorbs;
    assembly.build_wall(batch_->diagonal->elements());
  }

  Engine& engine(Rounding rounding, int lane) override {
    if (batch_->engine) return *batch_->engine;
    lane_ = &machine_.solving.at(lane);
    const Recycler::Use use(lane_->arrays);
    const Space& space = *lane_->space;
    batch_->x = new_vector(space, batch_->plan.vector);
    batch_->engine = DeviceEngine<Real, Space>::make(space, batch_->plan, Initial::any);
    batch_->engine->expect(batch_->spread);
    batch_->engine->bind(a_, batch_->b, *batch_->x);
    if (batch_->diagonal) batch_->engine->bind_diagonal(*batch_->diagonal, batch_->adds_diagonal);
    batch_->engine->reserve(rounding);
    return *batch_->engine;
  }

  std::vector<Scalar> solution(const std::vector<int>& blocks) override {
    const Recycler::Use use(lane_->arrays);
    const auto values = Access::storage(*batch_->x).to_host(*lane_->space, blocks);
    return {values.begin(), values.end()};
  }

 private:
  using Vector = BlockVector<Real, Space>;

  struct Sources {
    Plan<Real, Space> plan;
    Spread<Space> spread;
    Vector b;
    std::optional<Vector> x, diagonal;
    bool adds_diagonal;
    std::unique_ptr<DeviceEngine<Real, Space>> engine;
  };

  static Vector new_vector(const Space& space, const VectorShape& shape) {
    return Access::make<Vector>(space, shape.pattern, shape.block_rows, shape.block_columns,
                                Initial::any);
  }

  KokkosMachine<Real, Space>& machine_;
  Lane<Space>* lane_ = nullptr;  // of the engine
  BlockMatrix<Real, Space> a_;
  std::unique_ptr<Sources> batch_;
};

template <class Real, class Space>
std::unique_ptr<System> KokkosMachine<Real, Space>::new_system(const MatrixShape& a) {
  const Recycler::Use use(loading.arrays);
  return std::make_unique<KokkosSystem<Real, Space>>(*this, a);
}

}  // namespace

template <class Real>
std::unique_ptr<Machine> default_machine(const Placement& placement,
                                         std::optional<double> max_bytes, Tile tile) {
  using Space = Kokkos::DefaultExecutionSpace;
  const MemoryBudget memory = memory_budget(placement.sharers, placement.node_ranks);
  Capacity capacity =
      on_host<Space> ? cpu_capacity(memory.free_on_host, host_threads()) : gpu_capacity(memory);
  capacity.shared = placement.turns != nullptr;
  // Kokkos Tools take calls from one thread only.
  if (Kokkos::Profiling::profileLibraryLoaded()) capacity.loads_beside = false;
  return std::make_unique<KokkosMachine<Real, Space>>(
      Space(), capacity, max_bytes.value_or(HUGE_VAL), placement.turns, tile);
}

template std::unique_ptr<Machine> default_machine<double>(const Placement&, std::optional<double>,
                                                          Tile);
template std::unique_ptr<Machine> default_machine<float>(const Placement&, std::optional<double>,
                                                         Tile);

std::unique_ptr<Machine> helper_machine(const Placement& placement) {
  using Host = Kokkos::DefaultHostExecutionSpace;
  if (on_host<Kokkos::DefaultExecutionSpace>) return nullptr;
  // The other half drives and feeds the GPU.
  const std::optional<Host> space = second_host_space(std::max(1, host_threads() / 2));
  if (!space) return nullptr;
  return std::make_unique<KokkosMachine<double, Host>>(
      *space, cpu_capacity(free_host_bytes() / placement.node_ranks / 2, host_threads()), HUGE_VAL,
      nullptr, Tile::automatic);
}

}  // namespace kokkr::detail
