#include <exception>

#include <kokkr/base/device.hpp>
#include <kokkr/kkr/machine.hpp>
#include <kokkr/krylov/device_engine.hpp>

namespace kokkr::detail {
namespace {

using Space = Kokkos::DefaultExecutionSpace;
using Host = Kokkos::DefaultHostExecutionSpace;

PlanOptions plan_options(const Batch& batch) {
  PlanOptions options;
  for (int column = 0; column < batch.x.columns(); ++column)
    options.member.push_back(column / batch.sources);
  return options;
}

class KokkosSystem final : public System {
 public:
  KokkosSystem(const Batch& batch, int size)
      : a_(space_, batch.a, size, {batch.a_coupling, batch.members}),
        b_(space_, batch.b, size, size),
        x_(space_, batch.x, size, size),
        engine_(space_, &Access::shape(a_), Access::shape(x_), plan_options(batch)) {
    engine_.bind(a_, b_, x_);
  }

  Engine& load(const std::vector<Scalar>& a, const std::vector<Scalar>& b) override {
    a_.assign(space_, a);
    b_.assign(space_, b);
    return engine_;
  }

 private:
  Space space_;
  BlockMatrix<> a_;
  BlockVector<> b_, x_;
  DeviceEngine<double, Space> engine_;
};

class KokkosMachine final : public Machine {
 public:
  std::unique_ptr<System> plan(const Batch& batch, int block_size) const override {
    return std::make_unique<KokkosSystem>(batch, block_size);
  }

  void for_each(int count, const std::function<void(int)>& work) const override {
    if (count == 1) return work(0);                 // leaves the threads to LAPACK
    std::vector<std::exception_ptr> errors(count);  // none may leave a thread
    const auto guarded = [&](int index) {
      try {
        work(index);
      } catch (...) {
        errors[index] = std::current_exception();
      }
    };
    const Host host;
    Kokkos::parallel_for("kokkr::host_tasks", Kokkos::RangePolicy<Host>(host, 0, count), guarded);
    fence(host);
    for (const std::exception_ptr& error : errors) {
      if (error) std::rethrow_exception(error);
    }
  }

  double free_bytes() const override { return detail::free_bytes(Space()); }

  double bytes_per_block(int block_size, double pairs) const override {
    return DeviceEngine<double, Space>::bytes_per_block(block_size, block_size, pairs);
  }

  /// A CPU gains from its caches. A GPU needs long kernels, and other work while the slowest end.
  double ample_bytes() const override { return on_host<Space> ? 16e6 * host_threads() : 8e9; }
};

}  // namespace

std::unique_ptr<Machine> default_machine() { return std::make_unique<KokkosMachine>(); }

}  // namespace kokkr::detail
