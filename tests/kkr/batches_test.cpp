// How the work is cut changes no result.
#include <atomic>
#include <set>
#include <thread>

#include <gmock/gmock.h>

#include <kokkr/base/error.hpp>
#include <kokkr/iterative/feeder.hpp>
#include <kokkr/kkr/dyson.hpp>

#include "support/crystals.hpp"

namespace kokkr::test {
namespace {

using testing::Each;

using detail::MatrixShape;
using detail::System;
using detail::VectorShape;

/// A real machine that claims to have little memory, and notes the batches. Kokkos sees a system
/// only when it is solved, so with `loads_beside` this takes the path of a GPU on any machine.
class SmallMachine : public detail::Machine {
 public:
  explicit SmallMachine(double bytes, bool loads_beside = false)
      : bytes_(bytes), loads_beside_(loads_beside) {}

  std::unique_ptr<System> new_system(const MatrixShape& a) override {
    loader = std::this_thread::get_id();
    if (++loads == failing_load) throw ResourceError("the upload failed");
    stencils = a.stored_blocks;
    return std::make_unique<Deferred>(*this, a);
  }
  detail::DenseSolver* dense_solver() override { return nullptr; }
  detail::Capacity capacity() const override {
    return {{bytes_, 1e9}, ample_bytes, loads_beside_, shared};
  }
  double stored_bytes(int rows, int width) const override {
    return real_->stored_bytes(rows, width);
  }
  detail::ForEach for_each() const override { return one_by_one; }
  void adopt_thread(detail::HostThreads::Niceness /*niceness*/) const override {}

  double ample_bytes = 1e12;
  bool shared = false;
  std::vector<int> columns;
  std::set<int> lanes;
  int stencils = 0, failing_load = 0;
  std::atomic<int> loads = 0;
  std::thread::id loader;

 private:
  class Deferred final : public System {
   public:
    Deferred(SmallMachine& machine, MatrixShape a) : machine_(machine), a_(std::move(a)) {}

    void plan(const VectorShape& b, const VectorShape& x, const std::vector<int>& member) override {
      machine_.columns.push_back(x.pattern.columns());
      steps_.emplace_back([=] { real_->plan(b, x, member); });
    }
    void set(Part /*part*/, const detail::MakeBlock& /*make*/) override {
      ADD_FAILURE() << "the host was asked for a block";
    }
    void assemble(const detail::Dyson& dyson, bool absorbs) override {
      steps_.emplace_back([=] { real_->assemble(dyson, absorbs); });
    }
    detail::Engine& engine(detail::Rounding rounding, int lane) override {
      const std::lock_guard lock(machine_.loading_);
      machine_.lanes.insert(lane);
      real_ = machine_.real_->new_system(a_);
      for (const auto& step : steps_) step();
      return real_->engine(rounding, lane);
    }
    Values solution(const std::vector<int>& blocks) override { return real_->solution(blocks); }

   private:
    SmallMachine& machine_;
    MatrixShape a_;
    std::vector<std::function<void()>> steps_;
    std::unique_ptr<System> real_;
  };

  double bytes_;
  bool loads_beside_;
  std::mutex loading_;
  std::unique_ptr<Machine> real_ = detail::default_machine();
};

/// Of one block of X at lmax 1.
double bytes_per_block(double pairs) {
  return detail::solver_bytes(SmallMachine(0).stored_bytes(4, 4), 4, pairs);
}

GreenProblem many_sources() {
  GreenProblem problem = well_glass({5, 4, 4}, 1, 30, {{0.3, 0.4}, {0.5, 0.3}});
  problem.options.tolerance = 1e-10;
  return problem;
}

TEST(Batches, ShrinkToTheFreeMemory) {
  GreenProblem problem = well_crystal({Lattice::hcp, 5.5, 1.6, {2, 2, 1}}, 1, 57,
                                      {{0.3, 0.2}, {0.5, 0.1}, {0.7, 0.3}});
  problem.options.sources = {7, 0, 3, 4, 1};
  problem.options.tolerance = 1e-10;
  SmallMachine large(1e9);
  const GreenResults expected = green(problem, large);
  EXPECT_THAT(large.columns, testing::ElementsAre(15));
  for (const double columns : {2, 10}) {
    SmallMachine small(columns * 57 * bytes_per_block(19));
    EXPECT_LT(distance(green(problem, small).green, expected.green), 1e-11);
    EXPECT_THAT(small.columns, Each(testing::Lt(15)));
  }
  SmallMachine tiny(1e5);
  EXPECT_THROW(green(problem, tiny), ResourceError);
}

TEST(Batches, LeaveTheOperatorOfOneZoneItsRoom) {
  GreenProblem problem = well_glass({5, 4, 4}, 1, 60, {{0.3, 0.4}});
  problem.options.screening.cluster_sites = 43;
  problem.options.sources = {0, 1, 2, 3, 4, 5, 6, 7};
  const double zone = 60 * bytes_per_block(43);
  SmallMachine small(zone + 61 * 43 * SmallMachine(0).stored_bytes(4, 4));
  EXPECT_LT(distance(green(problem, small).green, green(problem).green), 1e-6);
}

TEST(Batches, OfACrystalStoreEachBlockOnce) {
  SmallMachine machine(1e9);
  green(well_crystal({Lattice::fcc, 6.82, 1, {3, 3, 3}}, 0, 135, {{0.3, 0.5}}), machine);
  EXPECT_EQ(machine.stencils, 13);
}

TEST(Batches, AreLoadedBesideTheSolverWhereThatIsPossible) {
  const GreenProblem problem = many_sources();
  SmallMachine fed(12 * 30 * bytes_per_block(57), true);
  EXPECT_LT(distance(green(problem, fed).green, green(problem).green), 1e-11);
  EXPECT_GT(fed.loads, 10);
  EXPECT_NE(fed.loader, std::this_thread::get_id());
}

TEST(Batches, ThatFailToLoadEndTheRunWithTheirError) {
  SmallMachine fed(12 * 30 * bytes_per_block(57), true);
  fed.failing_load = 3;
  EXPECT_THAT([&] { green(many_sources(), fed); },
              testing::ThrowsMessage<ResourceError>(testing::StrEq("the upload failed")));
}

TEST(Batches, GetASecondLaneOnlyBesideAGpuOfTheirOwnWithAmpleMemory) {
  const GreenProblem problem = many_sources();
  const detail::Geometry geometry(problem.structure, problem.options);
  const auto limits = [&](double bytes, bool loads_beside, bool shared = false) {
    SmallMachine machine(bytes, loads_beside);
    machine.shared = shared;
    machine.ample_bytes = 20 * 30 * bytes_per_block(57);
    return detail::BatchLimits(geometry.structure, geometry.options, machine);
  };
  EXPECT_EQ(limits(1e9, true).lanes(), 2);
  EXPECT_EQ(limits(1e9, false).lanes(), 1);
  EXPECT_EQ(limits(1e9, true, true).lanes(), 1);
  EXPECT_GT(limits(1e9, true, true).stored_blocks(), limits(1e9, true).stored_blocks());
  EXPECT_EQ(limits(25 * 30 * bytes_per_block(57), true).lanes(), 1);
}

TEST(Batches, ReachOneOfTwoTakersEachAndTheFirstIfItWaits) {
  detail::Handover<int> handover([] {});
  const auto all_of = [&](auto take) {
    return std::async(std::launch::async, [&handover, take] {
      std::vector<int> taken;
      while (const std::optional<int> thing = (handover.*take)()) taken.push_back(*thing);
      return taken;
    });
  };
  auto second = all_of(&detail::Handover<int>::take_surplus);
  handover.put(0);
  detail::wait_until([&] { return !handover.full(); });
  auto first = all_of(&detail::Handover<int>::take);
  detail::wait_until([&] { return handover.idle(); });
  for (int thing = 1; thing < 500; ++thing) handover.put(thing);
  handover.close();

  std::vector<int> all = first.get();
  const std::vector<int> surplus = second.get();
  EXPECT_EQ(all.at(0), 1);
  EXPECT_EQ(surplus.at(0), 0);
  all.insert(all.end(), surplus.begin(), surplus.end());
  std::sort(all.begin(), all.end());
  EXPECT_EQ(all, detail::first_numbers(500));
}

TEST(Batches, ThatAreSolvedAtOnceCountTheirSecondsOnce) {
  detail::Phases phases("compute");
  {
    const detail::Phases::Activity first(phases, "solve");
    const detail::Phases::Activity second(phases, "solve");
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  const std::map<std::string, double> seconds = phases.seconds();
  EXPECT_GT(seconds.at("solve"), 0);
  EXPECT_LE(seconds.at("solve"), seconds.at("compute"));
}

/// A helper takes batches only from a machine that is behind.
GreenResults with_helper(const GreenProblem& problem, detail::Machine& machine,
                         SmallMachine& helper) {
  return green(problem, machine, &helper, [&](double /*done*/) {
    if (helper.loads == 0) std::this_thread::sleep_for(std::chrono::milliseconds(50));
  });
}

TEST(Batches, GoToAHelperWhoseFailureEndsTheRun) {
  SmallMachine machine(5e6, true);
  SmallMachine helper(1e8);
  helper.failing_load = 1;
  EXPECT_THAT(
      [&] {
        with_helper(well_glass({10, 10, 10}, 1, 30, {{0.3, 0.4}}), machine, helper);
      },
      testing::ThrowsMessage<ResourceError>(testing::StrEq("the upload failed")));
  EXPECT_GE(machine.loads, 1);  // the batch that it had ready
  EXPECT_EQ(helper.loads, 1);
}

// Only beside a GPU may a second thread run kernels.
#ifdef KOKKR_HAS_HELPER
TEST(Batches, GiveTheSameOnTheCpuBesideAGpu) {
  struct Counting final : SmallMachine {
    Counting() : SmallMachine(1e8) {}
    std::unique_ptr<System> new_system(const MatrixShape& a) override {
      ++loads;
      return cpu->new_system(a);
    }
    std::unique_ptr<Machine> cpu = detail::helper_machine({});
  } helper;
  GreenProblem problem = well_glass({10, 10, 10}, 1, 30, {{0.3, 0.4}});
  problem.options.tolerance = 1e-10;
  EXPECT_LT(distance(with_helper(problem, *detail::default_machine({}, 5e6), helper).green,
                     green(problem).green),
            1e-10);
  EXPECT_GT(helper.loads, 0);
}

TEST(Batches, GiveTheSameBitsInEitherLane) {
  GreenProblem problem = well_glass({6, 6, 6}, 1, 30, {{0.3, 0.4}});
  SmallMachine one(1e9);
  SmallMachine two(1e9, true);
  two.ample_bytes = 10 * 30 * bytes_per_block(57);
  const auto hold_up = [](double /*done*/) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  };
  EXPECT_EQ(green(problem, two, nullptr, hold_up).green, green(problem, one).green);
  EXPECT_THAT(two.lanes, testing::ElementsAre(0, 1));
}
#endif

TEST(Batches, HoldOnlyAPartOfALargeOperator) {
  const GreenProblem problem = well_glass({24, 24, 24}, 0, 20, {{0.3, 0.4}});
  detail::Communicator world;
  const detail::Geometry geometry(problem.structure, problem.options);
  const detail::Division division =
      detail::divide_atoms(geometry, {geometry, 1, problem.energies}, {}, 0, world, one_by_one);
  const detail::BatchLimits limits(geometry.structure, geometry.options, SmallMachine(2e7));
  const detail::RankPlan plan(geometry, division.owner, division.own_sources, limits.sources(), 0,
                              world, one_by_one);
  EXPECT_LT(plan.timetable.most_blocks(), 0.5 * 13 * problem.structure.sites());
}

}  // namespace
}  // namespace kokkr::test
