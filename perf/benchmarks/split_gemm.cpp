// The product of host arrays that tunes its own share, against the CPU alone and the GPU alone.
#include <kokkr/gemm/split_gemm.hpp>

#include "timing.hpp"

namespace kokkr::bench {
namespace {

template <class Value>
std::vector<Value> random_matrix(int rows, int columns) {
  std::vector<Value> values(std::size_t{1} * rows * columns);
  auto* parts = reinterpret_cast<double*>(values.data());
  for (std::size_t k = 0; k < values.size() * sizeof(Value) / 8; ++k)
    parts[k] = detail::random_value(k);
  return values;
}

template <class Value>
void compare_shares(benchmark::State& state, int m, int n, int k) {
  const std::vector<Value> a = random_matrix<Value>(m, k);
  const std::vector<Value> b = random_matrix<Value>(k, n);
  std::vector<Value> c = random_matrix<Value>(m, n);
  const bool overlap = k > m;
  const Gemm<Value> product{overlap ? 'C' : 'N', 'N',      m, n, k,        1, a.data(),
                            overlap ? k : m,     b.data(), k, 0, c.data(), m};

  SplitGemm tuned;
  SplitGemm on_cpu({1, {}});
  SplitGemm on_device({0, {}});
  const auto mean_over = [&](double seconds, SplitGemm& way) {
    const detail::Stopwatch watch;
    int calls = 0;
    for (; watch.seconds() < seconds; ++calls) way(product);
    return watch.seconds() / calls;
  };
  const auto settled = [&](SplitGemm& way) {
    const double first = mean_over(0.05, way);
    return &way == &on_cpu && first > 0.2 ? first : mean_over(0.15, way);
  };
  for (int turn = 0; turn < 20; ++turn) mean_over(0.03, tuned);  // its first trials
  const double cpu = settled(on_cpu);
  const double gpu = settled(on_device);

  // Each rival that may be the better one takes turns with the tuned product. The turns are short,
  // because a shared machine's speed drifts.
  const int calls = 1 + static_cast<int>(2e-3 / std::min(cpu, gpu));
  std::vector<SplitGemm*> order;
  for (const auto& [rival, seconds] : {std::pair(&on_cpu, cpu), std::pair(&on_device, gpu)}) {
    if (seconds > 1.5 * std::min(cpu, gpu)) continue;
    order.push_back(rival);
    order.push_back(&tuned);
  }
  std::vector<double> sums(order.size());
  std::vector<std::function<void()>> turns(order.size());
  for (std::size_t turn = 0; turn < order.size(); ++turn) {
    turns[turn] = [&, turn] {
      for (int call = 0; call < calls; ++call) sums[turn] += (*order[turn])(product).seconds;
    };
  }
  const auto worst_ratio = [](const std::vector<double>& pairs) {
    return std::max(pairs[1] / pairs[0], pairs.back() / pairs[pairs.size() - 2]);
  };
  state.counters["over_better"] = worst_ratio(time_in_turn(state, turns));
  state.counters["with_trials"] = worst_ratio(sums);
  const GemmProfile last = tuned(product);
  state.counters["cpu_flops"] = last.flops / cpu;
  state.counters["gpu_flops"] = last.flops / gpu;
  state.counters["cpu_share"] = last.cpu_share;
}

}  // namespace

void split_gemm(benchmark::State& state, int m, int n, int k, bool complex) {
  complex ? compare_shares<std::complex<double>>(state, m, n, k)
          : compare_shares<double>(state, m, n, k);
}

}  // namespace kokkr::bench
