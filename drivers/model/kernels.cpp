#include "kernels.hpp"

#include <atomic>

#include <kokkr/base/device.hpp>
#include <kokkr/base/phases.hpp>
#include <kokkr/block/product.hpp>
#include <kokkr/cost/allowances.hpp>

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

void add_kernels(int sources, int block_size, std::vector<KernelRate>& rates) {
  const Space space;
  bench::Workload workload(sources, block_size);
  const auto add = [&](const char* name, int a_passes, double vector_passes, double seconds) {
    const double flops = a_passes * workload.pattern.flops(block_size);
    rates.push_back({name, sources,
                     flops / workload.pattern.bytes(block_size, a_passes, vector_passes),
                     flops / seconds});
  };
  const auto apply = [&](Tile tile) {
    const Product<> product(space, workload.a, workload.x, {tile, {}});
    return least_seconds(
        bench::on_gpu ? 16 : 1, [] {},
        [&] { product.apply(space, workload.a, workload.x, workload.y); });
  };
  const auto iterate = [&](Method method) {
    bench::Iterations iterations(workload, method, detail::Rounding::never);
    bool whole = true;
    const double seconds = least_seconds(
        1, [&] { iterations.restart(); }, [&] { whole = iterations.run() && whole; });
    return whole ? seconds / bench::Iterations::number : NAN;
  };
  add("apply", 1, 2, apply(Tile::automatic));
  if (bench::on_gpu) add("portable", 1, 2, apply(Tile::portable));
  for (const Method method : {Method::tfqmr, Method::sqmr}) {
    const int applications = method == Method::tfqmr ? 2 : 1;
    const detail::VectorTraffic traffic = detail::traffic_of(method);
    add(name(method).data(), applications, applications * (traffic.reads + traffic.writes),
        iterate(method));
  }
}

}  // namespace

Roofs measure_roofs(Where where) {
  if (where == Where::host) return roofs_of<Kokkos::DefaultHostExecutionSpace>();
  return roofs_of<Space>();
}

std::vector<KernelRate> measure_kernels(int block_size) {
  std::vector<KernelRate> rates;
  for (const int sources : {1, 20}) add_kernels(sources, block_size, rates);
  const double bytes_of_source = 10.0 * bench::zone_sites *
                                 detail::BlockStorage<double, Space>::block_bytes(
                                     detail::Operand::vector, block_size, block_size);
  if (256 * bytes_of_source < detail::free_bytes(Space()) && bench::on_gpu)
    add_kernels(256, block_size, rates);
  return rates;
}

}  // namespace kokkr::driver
