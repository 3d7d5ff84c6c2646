// The split product against plain loops. Without a GPU, a fixed share still takes its whole path.
#include <gtest/gtest.h>

#include <kokkr/gemm/share_tuner.hpp>

#include "support/errors.hpp"
#include "support/plain.hpp"

namespace kokkr::test {
namespace {

/// With three rows of padding, that must stay as they are.
template <class Value>
struct PaddedMatrix {
  PaddedMatrix(std::mt19937& random, char given, int rows, int columns)
      : op(given), stride((op == 'N' ? rows : columns) + 3) {
    for (const Scalar value : random_values(random, stride * (op == 'N' ? columns : rows)))
      values.push_back(reinterpret_cast<const Value&>(value));
  }

  Scalar operator()(int row, int column) const {
    const Scalar value = values[op == 'N' ? column * stride + row : row * stride + column];
    return op == 'C' ? std::conj(value) : value;
  }

  char op;
  int stride;
  std::vector<Value> values;
};

template <class Value>
GemmProfile check_product(SplitGemm& gemm, const char* ops, const std::array<int, 3>& sizes,
                          Value alpha, Value beta) {
  const auto [m, n, k] = sizes;
  std::mt19937 random(m + n + k);
  const PaddedMatrix<Value> a(random, ops[0], m, k);
  const PaddedMatrix<Value> b(random, ops[1], k, n);
  PaddedMatrix<Value> c(random, 'N', m, n);
  Values expected(c.values.begin(), c.values.end());
  for (int entry = 0; entry < m * n; ++entry) {
    const int place = entry / m * c.stride + entry % m;
    expected[place] *= beta;
    for (int inner = 0; inner < k; ++inner)
      expected[place] += alpha * a(entry % m, inner) * b(inner, entry / m);
    if (beta == 0.0) c.values[place] = NAN;
  }
  const GemmProfile profile =
      gemm(Gemm<Value>{ops[0], ops[1], m, n, k, alpha, a.values.data(), a.stride, b.values.data(),
                       b.stride, beta, c.values.data(), c.stride});
  EXPECT_LT(distance({c.values.begin(), c.values.end()}, expected), 1e-10)
      << ops << m << " " << n << " " << k;
  return profile;
}

TEST(SplitGemm, AgreesWithPlainLoopsForEveryCutShareAndOp) {
  for (const double share : {0.0, 0.3, 1.0}) {
    SplitGemm gemm({share, 4e5});  // so little that it takes many panels, and halves the last two
    for (const char* ops : {"NN", "CN", "NC", "TT"}) {
      for (const std::array<int, 3>& sizes : {std::array{900, 7, 11},
                                              {5, 1100, 9},
                                              {13, 6, 2000},
                                              {1, 1, 1},
                                              {50, 70, 60},
                                              {60, 50, 70}}) {
        check_product<double>(gemm, ops, sizes, 1, 0);
        check_product<Scalar>(gemm, ops, sizes, {0.5, 2}, {-1, 0.25});
      }
    }
  }
}

TEST(SplitGemm, ReportsEachCall) {
  SplitGemm gemm({0.25, {}});
  const GemmProfile tall = check_product<Scalar>(gemm, "CN", {4, 5, 40000}, 1, 0);
  EXPECT_EQ(tall.cut, 'k');
  EXPECT_EQ(tall.cpu_share, 0.25);
  EXPECT_EQ(tall.flops, 8 * 4 * 5 * 40000);
  EXPECT_EQ(tall.bytes, 16 * (4 * 5 + (4 + 5) * 30000));
  EXPECT_GE(tall.seconds, std::max(tall.cpu_seconds, tall.gpu_seconds));
  EXPECT_EQ(check_product<double>(gemm, "NN", {3, 4, 0}, 1, 2).bytes, 0);
}

TEST(SplitGemm, TunesItselfAndLeavesSmallProductsToTheCpu) {
  SplitGemm gemm;
  EXPECT_EQ(check_product<double>(gemm, "NN", {20, 20, 20}, 1, 0).cpu_share, 1);
  for (int call = 0; call < 11; ++call) check_product<Scalar>(gemm, "NN", {300, 30, 20}, 1, 1);
}

TEST(SplitGemm, RefusesWhatBlasWouldAbortOn) {
  SplitGemm gemm;
  double value = 1;
  EXPECT_THAT(
      [&] {
        gemm(Gemm<double>{'N', 'N', 2, 1, 1, 1, &value, 1, &value, 1, 0, &value, 2});
      },
      refuses("lda is 1, but that matrix has 2 rows"));
  EXPECT_THROW(gemm(Gemm<double>{'X'}), InputError);
  EXPECT_THROW(gemm(Gemm<double>{'N', 'N', 1, 1, 1}), InputError);
  EXPECT_THROW(SplitGemm({1.5, {}}), InputError);
}

/// A made-up machine whose GPU takes 1 ms, and loses `hindrance` of its speed beside the CPU.
struct MadeUpMachine {
  double cpu_speed, hindrance = 0;
  double start_up = 0;  // the seconds for which a CPU that has just taken over runs at half speed
  detail::ShareTuner tuner = {};

  /// The calls for each millisecond.
  double rate(double seconds) {
    int calls = 0;
    for (double now = 0, on_cpu = 0; now < seconds; ++calls) {
      const double share = tuner.next();
      const double cpu = 1e-3 * share / cpu_speed * (on_cpu < start_up ? 2 : 1);
      const double gpu = 1e-3 * (1 - share) / (share > 0 ? 1 - hindrance : 1);
      tuner.record({'n', share, 1, 0, std::max(cpu, gpu), cpu, gpu});
      now += std::max(cpu, gpu);
      on_cpu = share == 1 ? on_cpu + cpu : 0;
    }
    return 1e-3 * calls / seconds;
  }
};

TEST(ShareTuner, KeepsCloseToTheFastestWay) {
  const std::tuple<double, double, double> cases[] = {
      {0.25, 0, 1.25}, {0.01, 0, 1}, {0.25, 0.5, 1}, {0.9, 0.99, 1}, {1.2, 0.99, 1.2}, {30, 0, 30}};
  for (const auto& [cpu_speed, hindrance, best] : cases)
    EXPECT_GT((MadeUpMachine{cpu_speed, hindrance}.rate(60)), 0.975 * best) << cpu_speed;
}

TEST(ShareTuner, OutlastsSlowFirstCallsAndFollowsAChange) {
  MadeUpMachine machine{1.3, 0.99, 0.02};
  machine.rate(1);
  EXPECT_GT(machine.rate(10), 0.97 * 1.3);
  machine.cpu_speed = 0.5;
  machine.rate(1);
  EXPECT_GT(machine.rate(10), 0.97);
}

}  // namespace
}  // namespace kokkr::test
