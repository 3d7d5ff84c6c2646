#include <kokkr/base/device.hpp>
#include <kokkr/base/memory.hpp>
#include <kokkr/block/host_planes.hpp>
#include <kokkr/block/plan.hpp>
#include <kokkr/green/machine.hpp>
#include <kokkr/krylov/device_engine.hpp>

namespace kokkr::detail {
namespace {

using Host = Kokkos::DefaultHostExecutionSpace;
using MakeBlock = std::function<void(int, Scalar*)>;

/// Of the pinned buffer through which blocks go to a GPU.
constexpr std::size_t staged_reals = 1 << 23;

/// A stream, and the arrays that its last batch left.
template <class Space>
struct Lane {
  std::shared_ptr<Space> space;
  Recycler arrays;
};

template <class Space>
class KokkosSystem final : public System {
 public:
  KokkosSystem(const Space& loading, Lane<Space>& solving, const Batch& batch, int size, Tile tile)
      : a(Access::make<decltype(a)>(loading, batch.a, size,
                                    BlockSharing{batch.a_stencil, batch.members}, Initial::any)),
        b(Access::make<decltype(b)>(loading, batch.b, size, size, Initial::any)),
        plan_(loading, &Access::shape(a), {batch.x, size, size}, options(batch, tile)),
        lane_(solving) {}

  std::vector<Scalar> solve(const std::function<void(Engine&)>& iterate,
                            const std::vector<int>& wanted) override {
    const Recycler::Use use(lane_.arrays);
    const Space& space = *lane_.space;
    const auto x = Access::make<decltype(b)>(space, plan_.vector.pattern, a.block_size(),
                                             a.block_size(), Initial::any);
    DeviceEngine<double, Space> engine(space, plan_, Initial::any);
    engine.bind(a, b, x);
    iterate(engine);
    return Access::storage(x).to_host(space, wanted);
  }

  BlockMatrix<double, Space> a;
  BlockVector<double, Space> b;

 private:
  static PlanOptions options(const Batch& batch, Tile tile) {
    PlanOptions options{tile, {}};
    for (const Batch::Column& column : batch.columns) options.member.push_back(column.member);
    return options;
  }

  Plan<double, Space> plan_;
  Lane<Space>& lane_;
};

template <class Space>
class KokkosMachine final : public Machine {
 public:
  KokkosMachine(const Space& space, const Capacity& capacity, GpuTurns* turns, Tile tile)
      : capacity_(capacity),
        tile_(choose_tile<double, Space>(tile)),
        turns_(turns),
        loading_{new_stream(space), {}},
        solving_{new_stream(space), {}} {}

  std::unique_ptr<System> load(const Dyson& dyson) override {
    const Recycler::Use use(loading_.arrays);
    auto system = std::make_unique<KokkosSystem<Space>>(*loading_.space, solving_, dyson.batch,
                                                        dyson.block_size, tile_);
    fill(Access::storage(system->a), Operand::matrix, dyson.block_size,
         [&](int k, Scalar* block) { dyson.a_block(k, block); });
    fill(Access::storage(system->b), Operand::vector, dyson.block_size,
         [&](int k, Scalar* block) { dyson.b_block(k, block); });
    return system;
  }

  Capacity capacity() const override { return capacity_; }

  double bytes_per_block(int block_size, double pairs) const override {
    return DeviceEngine<double, Space>::bytes_per_block(block_size, block_size, pairs);
  }

  ForEach for_each() const override {
    return
        [this](int count, const std::function<void(int)>& work) { threads_.for_each(count, work); };
  }

  void adopt_thread(HostThreads::Niceness niceness) const override {
    threads_.adopt(niceness);
    use_on_this_thread(*loading_.space);
  }

 private:
  using Storage = BlockStorage<double, Space>;
  using Pinned = Kokkos::View<double*, PinnedFor<Space>>;

  /// The host's threads write the blocks in their stored form: in place, or for a GPU to fetch.
  void fill(const Storage& storage, Operand operand, int size, const MakeBlock& make) {
    const auto reals =
        static_cast<std::size_t>(Storage::block_bytes(operand, size, size)) / sizeof(double);
    const std::size_t all = storage.values().size();
    const std::size_t stage = on_host<Space> ? all : std::min(all, staged_reals / reals * reals);
    if (!on_host<Space> && pinned_.size() < stage)
      pinned_ = Pinned(Kokkos::view_alloc(Kokkos::WithoutInitializing, "kokkr::pinned"),
                       std::min(2 * stage, staged_reals));
    const HostPlanes planes{on_host<Space> ? storage.data() : pinned_.data(),
                            static_cast<int>(reals / 2), Storage::offsets(operand, size, size)};
    for (std::size_t first = 0; first < all; first += stage) {
      const std::size_t end = std::min(all, first + stage);
      threads_.for_each(static_cast<int>((end - first) / reals), [&](int k) {
        thread_local std::vector<Scalar> block;
        block.resize(planes.offsets.size());
        make(static_cast<int>(first / reals) + k, block.data());
        planes.set(k, block.data());
      });
      if (on_host<Space>) continue;
      const HeldTurn turn(turns_ != nullptr ? &turns_->transfers : nullptr);
      upload(*loading_.space, pinned_.data(),
             Array<double, Space>(storage.values(), std::pair(first, end)));
    }
  }

  Capacity capacity_;
  Tile tile_;
  GpuTurns* turns_;
  HostThreads threads_;
  Lane<Space> loading_, solving_;
  Pinned pinned_;
};

}  // namespace

std::unique_ptr<Machine> default_machine(const Placement& placement,
                                         std::optional<double> max_bytes, Tile tile) {
  using Space = Kokkos::DefaultExecutionSpace;
  const double bytes = free_bytes(Space()) / placement.sharers;
  Capacity capacity = on_host<Space>
                          ? cpu_capacity(bytes, host_threads())
                          : gpu_capacity(bytes, free_host_bytes() / placement.node_ranks);
  if (Kokkos::Profiling::profileLibraryLoaded())
    capacity.loads_beside = false;  // for one thread only
  capacity.device_bytes = std::min(capacity.device_bytes, max_bytes.value_or(HUGE_VAL));
  return std::make_unique<KokkosMachine<Space>>(Space(), capacity, placement.turns, tile);
}

std::unique_ptr<Machine> helper_machine(const Placement& placement) {
  if (on_host<Kokkos::DefaultExecutionSpace>) return nullptr;
  // The other half drives and feeds the GPU.
  const std::optional<Host> space = second_host_space(std::max(1, host_threads() / 2));
  if (!space) return nullptr;
  return std::make_unique<KokkosMachine<Host>>(
      *space, cpu_capacity(free_host_bytes() / placement.node_ranks / 2, host_threads()), nullptr,
      Tile::automatic);
}

}  // namespace kokkr::detail
