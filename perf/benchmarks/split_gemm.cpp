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
  const auto repeat_for = [&](double seconds, SplitGemm& way) {
    const detail::Stopwatch watch;
    GemmProfile last = way(product);
    while (watch.seconds() < seconds) last = way(product);
    return last;
  };
  for (int turn = 0; turn < 20; ++turn) repeat_for(0.03, tuned);  // its trials
  const GemmProfile cpu = repeat_for(0.05, on_cpu);
  const int calls = 1 + static_cast<int>(0.02 / repeat_for(0.05, tuned).seconds);

  // Each way first runs untimed, until the threads of the last have stopped spinning.
  std::vector<std::function<void()>> ways;
  for (SplitGemm* way : {&tuned, &on_device, &on_cpu}) {
    if (way == &on_cpu && cpu.seconds > 3 * repeat_for(0.05, on_device).seconds) break;
    ways.emplace_back([&, way] { repeat_for(0.04, *way); });
    ways.emplace_back([&, way] {
      for (int call = 0; call < calls; ++call) (*way)(product);
    });
  }
  std::vector<double> seconds = time_in_turn(state, ways);
  seconds.resize(6, calls * cpu.seconds);  // a CPU that is far behind is timed once
  state.counters["cpu_flops"] = calls * cpu.flops / seconds[5];
  state.counters["gpu_flops"] = calls * cpu.flops / seconds[3];
  state.counters["over_better"] = seconds[1] / std::min(seconds[3], seconds[5]);
  state.counters["cpu_share"] = tuned(product).cpu_share;
}

}  // namespace

void split_gemm(benchmark::State& state, int m, int n, int k, bool complex) {
  complex ? compare_shares<std::complex<double>>(state, m, n, k)
          : compare_shares<double>(state, m, n, k);
}

}  // namespace kokkr::bench
