// What Kokkos Tools sees.
#include <set>

#include <Kokkos_Core.hpp>
#include <gmock/gmock.h>

#include <kokkr/eigen/eigensolver.hpp>
#include <kokkr/grid/hamiltonian.hpp>

#include "support/crystals.hpp"
#include "support/device.hpp"

namespace kokkr::test {
namespace {

namespace tools = Kokkos::Tools::Experimental;

class Tools : public testing::Test {
 protected:
  static inline std::set<std::string> labels, allocated;

  static void find_a_state() {
    const GridHamiltonian grid({{20, 1, 1}}, std::vector<double>(20));
    BlockVector<> states = grid.vector({}, 1);
    EXPECT_TRUE(lowest_states({}, grid.hamiltonian(), states).converged());
  }

  void SetUp() override {
    // Kokkos makes its own scratch, without a label, on first use.
    solve(random_system(1, {}), {});
    find_a_state();
    labels.clear();
    const auto kernel = [](const char* label, std::uint32_t /*device*/, std::uint64_t* /*id*/) {
      labels.insert(label);
    };
    tools::set_begin_parallel_for_callback(kernel);
    tools::set_begin_parallel_reduce_callback(kernel);
    tools::set_push_region_callback([](const char* label) { labels.insert(label); });
    tools::set_allocate_data_callback([](Kokkos::Tools::SpaceHandle /*space*/, const char* label,
                                         const void* /*data*/, std::uint64_t bytes) {
      labels.insert(label);
      if (bytes > 0) allocated.insert(label);  // Kokkos asks CUDA for no bytes at each team launch
    });
  }

  void TearDown() override {
    tools::set_begin_parallel_for_callback(nullptr);
    tools::set_begin_parallel_reduce_callback(nullptr);
    tools::set_push_region_callback(nullptr);
    tools::set_allocate_data_callback(nullptr);
  }
};

TEST_F(Tools, EveryKernelViewAndRegionIsLabelled) {
  find_a_state();
  multiply(random_system(1, {}));
  solve(random_system(1, {}), to_tolerance(1e-9, Method::automatic));
  green(well_crystal({Lattice::fcc, 6.82}, 1, 13, {{0.4, 0.3}, {0.5, 0.3}}));
  EXPECT_THAT(labels,
              testing::IsSupersetOf({"kokkr::apply", "kokkr::tfqmr::turn", "kokkr::sqmr::turn"}));
  EXPECT_THAT(labels, testing::Each(testing::AnyOf(testing::StartsWith("kokkr::"),
                                                   testing::StartsWith("Kokkos::"),
                                                   testing::StartsWith("KokkosBlas::"))));
}

TEST_F(Tools, AnIterationAllocatesNothing) {
  bool iterating = false;
  std::set<std::string> late;
  SolveOptions options = to_tolerance(1e-13);
  options.progress = [&](const Progress& /*now*/) {
    if (std::exchange(iterating, true)) late.merge(allocated);
    allocated.clear();
  };
  EXPECT_GT(solve(random_system(1, {}), options).report.worst().iterations, 5);
  EXPECT_THAT(late, testing::IsEmpty());
}

}  // namespace
}  // namespace kokkr::test
