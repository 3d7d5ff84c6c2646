// Equal parts of space and of costs, a helper's share, and errands.
#include <gmock/gmock.h>

#include <kokkr/device/machine.hpp>
#include <kokkr/parallel/crew.hpp>
#include <kokkr/parallel/partition.hpp>
#include <kokkr/parallel/share.hpp>

#include "support/crystals.hpp"

namespace kokkr::test {
namespace {

TEST(Partition, CutsSpaceIntoCompactPartsOfEqualWeight) {
  const std::vector<Vector3> points = make_structure({Lattice::sc, 1, 1, {12, 12, 12}}).positions;
  std::vector<double> weights;
  weights.reserve(points.size());
  for (const Vector3& point : points) weights.push_back(point.x < 4 ? 3 : 1);
  const std::vector<int> part = detail::bisect_space(points, weights, 5);
  std::vector<double> loads(5);
  int cut_bonds = 0;
  for (int k = 0; k < count(part); ++k) {
    loads[part[k]] += weights[k];
    for (const int stride : {1, 12, 144})
      cut_bonds += k / stride % 12 < 11 && part[k] != part[k + stride] ? 1 : 0;
  }
  EXPECT_THAT(loads, testing::Each(testing::DoubleNear(576, 3)));
  EXPECT_LT(cut_bonds, 4 * 144);  // as five slabs would
}

TEST(Partition, DealsUnequalCostsEvenly) {
  EXPECT_EQ(detail::deal_by_cost({1, 9, 2, 3, 3}, 2),
            (std::vector<std::vector<int>>{{1}, {3, 4, 2, 0}}));
}

TEST(Share, FollowsTheMeasuredSpeeds) {
  detail::Share share;
  EXPECT_LT(share.of_helper(), 0.01);
  share.record(detail::Share::Side::worker, 90, 1);
  share.record(detail::Share::Side::helper, 20, 2);
  EXPECT_DOUBLE_EQ(share.of_helper(), 0.1);
  for (int k = 0; k < 40; ++k) share.record(detail::Share::Side::helper, 30, 1);
  EXPECT_NEAR(share.of_helper(), 0.25, 1e-5);
  for (int k = 0; k < 40; ++k) share.record(detail::Share::Side::helper, 1, 1);
  EXPECT_EQ(share.of_helper(), 0);
}

TEST(HostThreads, OutliveTheirMachine) {
  const detail::ForEach for_each = detail::default_machine()->for_each();
  const auto in_its_place = detail::default_machine<float>();
  std::vector<int> done(100);
  for_each(100, [&](int k) { ++done[k]; });
  EXPECT_THAT(done, testing::Each(1));
}

TEST(Errands, RunInTurnBesideTheirOwnerAndPassOnErrors) {
  std::vector<int> done;
  std::thread::id runner;
  {
    detail::Errands errands([] {});
    errands.start([&] { done.push_back(1); });
    for (int k = 2; k < 9; ++k)
      errands.start([&, own = std::make_unique<int>(k)] { done.push_back(*own); });
    errands.start([&] { runner = std::this_thread::get_id(); });
  }
  EXPECT_THAT(done, testing::ElementsAre(1, 2, 3, 4, 5, 6, 7, 8));
  EXPECT_NE(runner, std::this_thread::get_id());

  detail::Errands failing([] {});
  failing.start([] { throw std::range_error("first"); });
  failing.start([&] { done.clear(); });
  EXPECT_THROW(failing.finish(), std::range_error);
  EXPECT_FALSE(done.empty());

  detail::Errands at_once(nullptr);
  at_once.start([&] { runner = std::this_thread::get_id(); });
  EXPECT_EQ(runner, std::this_thread::get_id());
}

}  // namespace
}  // namespace kokkr::test
