// The energy of a trace's active phases.
#include <kokkr/perf/trace_energy.hpp>

#include "support/errors.hpp"

namespace kokkr::test {
namespace {

using detail::analyse_trace;
using detail::PowerTrace;
using testing::ElementsAre;

/// A minute with two solves, from 9.5 s to 19.5 s and from 29.5 s to 49.5 s.
PowerTrace two_solves(const std::function<double(int)>& time) {
  PowerTrace trace{{"cpu", {}}, {"gpu", {}}};
  for (int k = 0; time(k) <= 60; ++k) {
    const double t = time(k);
    const bool active = (t > 9.5 && t < 19.5) || (t > 29.5 && t < 49.5);
    trace[0].samples.push_back({t, active ? 120.0 : 100.0});
    trace[1].samples.push_back({t, active ? 250.0 : 50.0});
  }
  return trace;
}

PowerTrace each_second() {
  return two_solves([](int k) { return k; });
}

TEST(Trace, SumsThePowerOfEachActivePhase) {
  const detail::TraceEnergy found = analyse_trace(each_second(), {});
  EXPECT_EQ(found.threshold, 260);
  EXPECT_FALSE(found.cut_off);
  ASSERT_EQ(found.phases.size(), 2);
  EXPECT_EQ(found.phases[0].start, 10);
  EXPECT_EQ(found.phases[1].seconds, 20);
  EXPECT_THAT(found.phases[0].joules, ElementsAre(1200, 2500, 3700));
  EXPECT_THAT(found.phases[1].joules, ElementsAre(2400, 5000, 7400));
}

TEST(Trace, MayBeSampledAtAnyIntervals) {
  for (const double step : {0.013, 0.4, 1.7}) {
    const auto time = [=](int k) { return step * (k + 0.3 * std::sin(k)); };
    const detail::TraceEnergy found = analyse_trace(two_solves(time), {});
    ASSERT_EQ(found.phases.size(), 2);
    EXPECT_NEAR(found.phases[1].joules[1], 5000, 250 * step);
  }
}

TEST(Trace, DoesNotCountItsOwnTotalTwice) {
  PowerTrace trace = each_second();
  trace.insert(trace.begin(), {"Total Power", trace[1].samples});
  EXPECT_THAT(analyse_trace(trace, {}).phases[0].joules, ElementsAre(1200, 2500, 2500));
}

TEST(Trace, FollowsItsOptions) {
  const detail::TraceEnergy found = analyse_trace(each_second(), {1, 60, "GPU", {"cpu"}, 10});
  ASSERT_EQ(found.phases.size(), 1);
  EXPECT_NEAR(found.phases[0].joules[0], 40 * (100 + 20 * 30.0 / 61), 1e-9);
  EXPECT_EQ(found.phases[0].joules[1], 8000);
  EXPECT_TRUE(analyse_trace(each_second(), {1, 0, "", {}, 0}).cut_off);
}

TEST(Trace, WithoutPhasesIsRefused) {
  const auto with = [](const PowerTrace& trace, const detail::TraceOptions& options) {
    return [=] { analyse_trace(trace, options); };
  };
  EXPECT_THAT(with({{"flat", {{0, 100}, {5, 101}, {9, 100}}}}, {}), refuses("no active phase"));
  EXPECT_THAT(with(each_second(), {1, 999, "", {}, 0}), refuses("never above 999 W"));
  EXPECT_THAT(with(each_second(), {1, {}, "fan", {}, 0}), refuses("no component \"fan\""));
  EXPECT_THAT(with({{"long", {{0, 1}, {1e12, 9}}}}, {}), refuses("unit of time"));
}

}  // namespace
}  // namespace kokkr::test
