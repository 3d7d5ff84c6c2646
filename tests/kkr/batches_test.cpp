// How the work is cut changes no result.
#include <atomic>
#include <thread>

#include <gmock/gmock.h>

#include <kokkr/base/error.hpp>
#include <kokkr/green/feeder.hpp>

#include "support/crystals.hpp"

namespace kokkr::test {
namespace {

using testing::Each;

/// A real machine that claims to have little memory, and notes the batches.
class SmallMachine : public detail::Machine {
 public:
  explicit SmallMachine(double bytes) : bytes_(bytes) {}

  std::unique_ptr<detail::System> load(const detail::Dyson& dyson) override {
    columns.push_back(dyson.batch.x.columns());
    stencils = count(dyson.batch.stencils);
    return real_->load(dyson);
  }
  detail::Capacity capacity() const override { return {bytes_, 1e9, 1e12, false}; }
  double bytes_per_block(int size, double pairs) const override {
    return real_->bytes_per_block(size, pairs);
  }
  detail::ForEach for_each() const override { return one_by_one; }
  void adopt_thread(detail::HostThreads::Niceness /*niceness*/) const override {}

  std::vector<int> columns;
  int stencils = 0;

 private:
  double bytes_;
  std::unique_ptr<Machine> real_ = detail::default_machine();
};

/// Takes the path of a GPU on any machine. Kokkos sees a system only when it is solved.
class FedMachine final : public SmallMachine {
 public:
  using SmallMachine::SmallMachine;

  std::unique_ptr<detail::System> load(const detail::Dyson& dyson) override {
    loader = std::this_thread::get_id();
    if (++loads == failing_load) throw ResourceError("the upload failed");
    return std::make_unique<Deferred>(*this, dyson);
  }
  detail::Capacity capacity() const override {
    detail::Capacity capacity = SmallMachine::capacity();
    capacity.loads_beside = true;
    return capacity;
  }

  std::thread::id loader;
  int loads = 0, failing_load = 0;

 private:
  struct Deferred final : detail::System {
    Deferred(FedMachine& owner, detail::Dyson values) : machine(owner), dyson(std::move(values)) {}
    Values solve(const std::function<void(detail::Engine&)>& iterate,
                 const std::vector<int>& wanted) override {
      return machine.SmallMachine::load(dyson)->solve(iterate, wanted);
    }
    FedMachine& machine;
    detail::Dyson dyson;
  };
};

GreenProblem many_sources() {
  GreenProblem problem = well_glass({5, 4, 4}, 1, 30, {{0.3, 0.4}, {0.5, 0.3}});
  problem.tolerance = 1e-10;
  return problem;
}

TEST(Batches, ShrinkToTheFreeMemory) {
  GreenProblem problem = well_crystal({Lattice::hcp, 5.5, 1.6, {2, 2, 1}}, 1, 57,
                                      {{0.3, 0.2}, {0.5, 0.1}, {0.7, 0.3}});
  problem.sources = {7, 0, 3, 4, 1};
  problem.tolerance = 1e-10;
  SmallMachine large(1e9);
  const GreenResult expected = green(problem, large);
  EXPECT_THAT(large.columns, testing::ElementsAre(15));
  for (const double columns : {2, 10}) {
    SmallMachine small(columns * 57 * large.bytes_per_block(4, 19));
    EXPECT_LT(distance(green(problem, small).green, expected.green), 1e-11);
    EXPECT_THAT(small.columns, Each(testing::Lt(15)));
  }
  SmallMachine tiny(1e5);
  EXPECT_THROW(green(problem, tiny), ResourceError);
}

TEST(Batches, OfACrystalStoreEachBlockOnce) {
  SmallMachine machine(1e9);
  green(well_crystal({Lattice::fcc, 6.82, 1, {3, 3, 3}}, 0, 135, {{0.3, 0.5}}), machine);
  EXPECT_EQ(machine.stencils, 13);
}

TEST(Batches, AreLoadedBesideTheSolverWhereThatIsPossible) {
  const GreenProblem problem = many_sources();
  FedMachine fed(12 * 30 * SmallMachine(0).bytes_per_block(4, 57));
  EXPECT_LT(distance(green(problem, fed).green, green(problem).green), 1e-11);
  EXPECT_GT(fed.loads, 10);
  EXPECT_NE(fed.loader, std::this_thread::get_id());
}

TEST(Batches, ThatFailToLoadEndTheRunWithTheirError) {
  FedMachine fed(12 * 30 * SmallMachine(0).bytes_per_block(4, 57));
  fed.failing_load = 3;
  EXPECT_THAT([&] { green(many_sources(), fed); },
              testing::ThrowsMessage<ResourceError>(testing::StrEq("the upload failed")));
}

TEST(Batches, MayGoToTheCpuBesideAGpu) {
  const auto helper = detail::helper_machine({});
  if (!helper) GTEST_SKIP() << "needs a GPU, and Kokkos 4 or later";
  struct Counting final : SmallMachine {
    explicit Counting(Machine& machine) : SmallMachine(1e8), cpu(machine) {}
    std::unique_ptr<detail::System> load(const detail::Dyson& dyson) override {
      helped = true;
      return cpu.load(dyson);
    }
    Machine& cpu;
    std::atomic<bool> helped = false;
  } counting(*helper);
  GreenProblem problem = well_glass({10, 10, 10}, 1, 30, {{0.3, 0.4}});
  problem.tolerance = 1e-10;
  const auto gpu = detail::default_machine({}, 5e6);
  // The CPU helps only a GPU that is behind.
  const auto hold_up = [&](double /*done*/) {
    if (!counting.helped) std::this_thread::sleep_for(std::chrono::milliseconds(50));
  };
  EXPECT_LT(distance(green(problem, *gpu, &counting, hold_up).green, green(problem).green), 1e-10);
  EXPECT_TRUE(counting.helped);
}

TEST(Batches, HoldOnlyAPartOfALargeOperator) {
  const GreenProblem problem = well_glass({24, 24, 24}, 0, 20, {{0.3, 0.4}});
  detail::Communicator world;
  const detail::Assignment work(problem, {}, 0, SmallMachine(2e7), world);
  EXPECT_LT(work.timetable.most_blocks(), 0.5 * 13 * problem.structure.sites());
}

}  // namespace
}  // namespace kokkr::test
