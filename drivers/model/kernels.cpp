#include "kernels.hpp"

#include <atomic>

#include <kokkr/base/device.hpp>
#include <kokkr/base/error.hpp>
#include <kokkr/base/phases.hpp>
#include <kokkr/block/product.hpp>

#include "workload/iterations.hpp"

namespace kokkr::driver {
namespace {

using bench::Space;

/// Of one call, in the fastest of several tries. `work` may only queue kernels, on any stream.
template <class Prepare, class Work>
double least_seconds(int calls, const Prepare& prepare, const Work& work) {
  constexpr int least_tries = 3;
  constexpr double patience = 0.3;
  double least = HUGE_VAL;
  const detail::Stopwatch all;
  for (int tries = 0; tries < least_tries || all.seconds() < patience; ++tries) {
    prepare();
    Kokkos::fence();
    const detail::Stopwatch watch;
    for (int call = 0; call < calls; ++call) work();
    Kokkos::fence();
    least = std::min(least, watch.seconds() / calls);
  }
  return least;
}

template <class Where>
Roofs roofs_of() {
  constexpr bool on_host = detail::on_host<Where>;
  const bench::Triad<Where> triad;
  const double stream = least_seconds(
      on_host ? 1 : 4, [] {}, [&] { triad.run(); });

  std::atomic<double> flops = 0;
  std::function<void()> work = [&] {
    detail::on_each_thread(Kokkos::DefaultHostExecutionSpace(), [&](int /*thread*/) {
      flops = detail::host_threads() * multiply_add_for_a_while();
    });
  };
  if constexpr (!on_host) {
    constexpr int order = 4096;  // the triad's arrays are large enough, and random
    flops = 8.0 * order * order * order;
    work = gpu_zgemm(order, triad.b.data(), triad.c.data(), triad.a.data());
  }
  const double seconds = least_seconds(
      1, [] {}, work);
  return {flops / seconds, triad.bytes() / stream};
}

}  // namespace

Roofs measure_roofs(Where where) {
  return where == Where::host ? roofs_of<Kokkos::DefaultHostExecutionSpace>() : roofs_of<Space>();
}

std::vector<KernelRate> measure_kernels(int block_size) {
  const Space space;
  std::vector<KernelRate> rates;
  for (const int sources : {1, 20, 256}) {
    const double bytes = 10.0 * sources * bench::zone_sites * stored_block_bytes(block_size);
    if (sources > 20 && (!bench::on_gpu || bytes > detail::free_bytes(space))) continue;
    bench::Workload workload(sources, block_size);
    const auto add = [&](const char* name, int products, int passes, double seconds) {
      const double flops = products * workload.pattern.flops(block_size);
      rates.push_back({name, sources, flops / workload.pattern.bytes(block_size, products, passes),
                       flops / seconds});
    };
    for (const Tile tile : {Tile::automatic, Tile::portable}) {
      if (tile == Tile::portable && !bench::on_gpu) continue;
      const Product<> product(space, workload.a, workload.x, {tile, {}});
      add(tile == Tile::portable ? "portable" : "apply", 1, 2,
          least_seconds(
              bench::on_gpu ? 16 : 1, [] {},
              [&] { product.apply(space, workload.a, workload.x, workload.y); }));
    }
    for (const Method method : {Method::tfqmr, Method::sqmr}) {
      bench::Iterations iterations(workload, method);
      const double seconds = least_seconds(
          1, [&] { iterations.restart(); },
          [&] {
            if (!iterations.run()) throw ResourceError("a column halted while it was timed");
          });
      const bool two = method == Method::tfqmr;
      add(two ? "tfqmr" : "sqmr", two ? 2 : 1, two ? 16 : 12, seconds / bench::Iterations::number);
    }
  }
  return rates;
}

double stored_block_bytes(int block_size) {
  return detail::BlockStorage<double, Space>::block_bytes(detail::Operand::vector, block_size,
                                                          block_size);
}

}  // namespace kokkr::driver
