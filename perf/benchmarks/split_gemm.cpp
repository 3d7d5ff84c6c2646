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
  GemmProfile last;
  for (int call = 0; call < 10; ++call) last = tuned(product);
  const int calls = std::clamp(static_cast<int>(5e-3 / last.seconds), 1, 1000);

  // The first call of a turn wakes the threads that the last way has put to sleep.
  const auto once = [&](SplitGemm& way) { return [&, way = &way] { (*way)(product); }; };
  const auto turn = [&](SplitGemm& way) {
    return [&, way = &way] {
      for (int call = 0; call < calls; ++call) (*way)(product);
    };
  };
  const std::vector<double> seconds = time_in_turn(
      state,
      {once(on_cpu), turn(on_cpu), once(tuned), turn(tuned), once(on_device), turn(on_device)});
  state.counters["cpu_flops"] = calls * last.flops / seconds[1];
  state.counters["gpu_flops"] = calls * last.flops / seconds[5];
  state.counters["over_better"] = seconds[3] / std::min(seconds[1], seconds[5]);
  state.counters["cpu_share"] = tuned(product).cpu_share;
}

}  // namespace

void split_gemm(benchmark::State& state, int m, int n, int k, bool complex) {
  complex ? compare_shares<std::complex<double>>(state, m, n, k)
          : compare_shares<double>(state, m, n, k);
}

}  // namespace kokkr::bench
