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

/// On a made-up machine whose GPU takes 1 s, and loses `hindrance` of its speed beside the CPU.
double settled_share(double cpu_speed, double hindrance) {
  detail::ShareTuner tuner;
  for (int call = 0; call < 12; ++call) {
    const double share = tuner.next();
    const double cpu = share / cpu_speed;
    const double gpu = (1 - share) / (share > 0 ? 1 - hindrance : 1);
    tuner.record({'n', share, 1, 0, std::max(cpu, gpu), cpu, gpu});
  }
  return tuner.next();
}

TEST(ShareTuner, SettlesOnTheFastestWay) {
  EXPECT_NEAR(settled_share(0.25, 0), 0.2, 1e-12);
  EXPECT_EQ(settled_share(0.01, 0), 0);
  EXPECT_EQ(settled_share(0.25, 0.3), 0);
  EXPECT_EQ(settled_share(30, 0), 1);
}

TEST(ShareTuner, OutlastsSlowFirstCallsAndFollowsAChange) {
  detail::ShareTuner tuner;
  const auto share_after = [&](double seconds, double on_cpu) {
    double on_its_way = 0;
    for (double last = -1; seconds > 0;) {
      const double share = tuner.next();
      if (std::exchange(last, share) != share) on_its_way = 0;
      const double call = (share == 1 ? on_cpu : 1e-3) * (on_its_way < 0.02 ? 1 + share : 1);
      tuner.record({'n', share, 1, 0, call, call, call});
      on_its_way += call;
      seconds -= call;
    }
    return tuner.next();
  };
  EXPECT_EQ(share_after(1, 0.8e-3), 1);
  EXPECT_EQ(share_after(25, 2e-3), 0);
}

}  // namespace
}  // namespace kokkr::test
