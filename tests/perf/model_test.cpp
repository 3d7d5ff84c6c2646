// Exchange functions, fits and predictions, on numbers whose answers are known.
#include <random>

#include <kokkr/perf/fit.hpp>
#include <kokkr/perf/prediction.hpp>

#include "support/errors.hpp"

namespace kokkr::test {
namespace {

using detail::Timing;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;

TEST(Exchange, FollowsThePapersEquations) {
  const perf::Exchange exchange = perf::paper_exchange({40, 2, 1000, 13, 16, 1000});
  EXPECT_EQ(exchange.flops, 20 * 851968e6);
  EXPECT_EQ(exchange.loads, 20 * 106496e6);
  EXPECT_EQ(exchange.stores, 20 * 106496e3);
  EXPECT_EQ(exchange.transfers, 20 * 61440e3);
  EXPECT_EQ(exchange.network, 20 * 53248e3);
  EXPECT_THAT([] { perf::paper_exchange({1, 0}); }, refuses("at least one"));
}

TEST(Exchange, CountsTheProductsOfATruncatedZone) {
  // An fcc zone of 1000 sites has 11,410.
  EXPECT_NEAR(perf::kokkr_exchange({1, 1, 1000, 13, 16, 1}).flops / (2 * 8 * 4096), 11410, 200);
}

TEST(Exchange, BatchesShareTheOperatorButNotTheVectors) {
  const perf::Workload workload{25600, 1, 1000, 13, 16, 50};
  const perf::Exchange alone = perf::kokkr_exchange(workload, 1);
  const perf::Exchange batched = perf::kokkr_exchange(workload, 256);
  const double pass = 25600.0 * 50 * 1000 * 4096;
  EXPECT_DOUBLE_EQ(batched.flops, alone.flops);
  EXPECT_DOUBLE_EQ(batched.stores, 7 * pass);
  EXPECT_NEAR(batched.loads / pass, 9 + 4 + 1, 0.5);
  EXPECT_NEAR(alone.loads / pass, 9 + 2 * 11.3, 0.5);
  EXPECT_EQ(batched.network, 0);
  EXPECT_GT(perf::kokkr_exchange({25600, 2}).network, 0);
}

/// Of a machine with a latency of 2 ms and 5 GB/s, on which flops cost nothing.
std::vector<Timing> timings(double noise) {
  std::mt19937 random(1);
  const auto uniform = [&] { return static_cast<double>(random()) / 4294967296.0; };
  std::vector<Timing> all(40);
  for (Timing& timing : all) {
    timing.amounts = {
        {"calls", 100 * uniform()}, {"bytes", 1e9 * uniform()}, {"flops", 1e12 * uniform()}};
    timing.seconds = (2e-3 * timing.amounts["calls"] + timing.amounts["bytes"] / 5e9) *
                     (1 + noise * (2 * uniform() - 1));
  }
  return all;
}

TEST(Fit, FindsLatencyAndBandwidth) {
  const detail::PhaseModel model = detail::fit_phase(timings(0));
  EXPECT_THAT(model.rates,
              ElementsAre(Pair("bytes", DoubleNear(5e9, 1)), Pair("calls", DoubleNear(500, 1e-6))));
  EXPECT_LT(model.error, 1e-9);
}

TEST(Fit, ReportsTheNoiseAsItsError) {
  const detail::PhaseModel model = detail::fit_phase(timings(0.1));
  EXPECT_NEAR(model.rates.at("bytes"), 5e9, 0.3e9);
  EXPECT_NEAR(model.error, 0.1 / std::sqrt(3), 0.015);
}

TEST(Fit, IsNotFooledByATermThatFitsOneRunAlone) {
  std::vector<Timing> all = timings(0);
  for (Timing& timing : all) timing.amounts["flops"] = 0;
  all[0].amounts["flops"] = 1;
  all[0].seconds *= 2;
  EXPECT_NEAR(detail::fit_phase(all).error, 0.5 / std::sqrt(40), 1e-6);
}

detail::MachineModel fitted_machine(double row_flops) {
  detail::MachineModel machine;
  detail::Calibration& fit = machine.fit.emplace();
  fit.zone = fit.cluster = fit.applications = {1, 1000};
  fit.sources = {1, 1e6};
  fit.start_seconds = 1;
  fit.phases = {{"operator", {{{"flops", row_flops}}}}, {"solve", {{{"flops", 1e13}}}}};
  return machine;
}

TEST(Prediction, AGpuHidesTheShorterOfBuildingAndSolving) {
  const detail::Portion portion =
      detail::estimate_portion({1e5, 1, 1000, 13, 16, 20, 30}, {256, 1});
  for (const double row_flops : {1e10, 1e12}) {
    detail::MachineModel machine = fitted_machine(row_flops);
    detail::PhaseSeconds seconds = detail::predict_seconds(portion, machine);
    EXPECT_DOUBLE_EQ(seconds["total"], 1 + seconds["operator"] + seconds["solve"]);
    machine.gpu.emplace();
    const double longer = std::max(seconds["operator"], seconds["solve"]);
    seconds = detail::predict_seconds(portion, machine);
    EXPECT_GT(seconds["compute"], longer);
    EXPECT_LT(seconds["compute"], 1.05 * longer);
  }
}

TEST(Prediction, SaysWhatItExtrapolates) {
  const auto notes = [](const perf::Workload& workload) {
    return detail::extrapolations(detail::estimate_portion(workload, {8, 1}), workload.nodes,
                                  fitted_machine(1));
  };
  EXPECT_THAT(notes({100, 1, 1000, 13, 16}), IsEmpty());
  EXPECT_THAT(notes({100, 4, 3000, 13, 9}),
              ElementsAre(HasSubstr("network"), HasSubstr("--block 9"),
                          HasSubstr("3000 sites in a zone"), HasSubstr("4 nodes")));
}

}  // namespace
}  // namespace kokkr::test
