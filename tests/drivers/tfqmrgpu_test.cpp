// The stand-in for tfQMRgpu.
#include <cstdlib>

#include <gmock/gmock.h>

#include <kokkr/tfqmrgpu.h>

#include "support/caller.hpp"
#include "support/files.hpp"
#include "support/systems.hpp"

namespace kokkr::test {
namespace {

/// The distance from the dense solution. The flags are A's, X's and B's.
template <class Real, class Function>
double stand_in_error(Function function, const System& system, const std::string& flags,
                      float tolerance, int iterations = 500, int base = 1) {
  const auto held = [&](const Blocks& blocks, char flag) {
    return CallerBlocks<Real>(blocks, base, flag != 'n' && flag != '*',
                              flag == '*' || flag == 'h' || flag == 'c');
  };
  auto a = held(system.a, flags[0]);
  auto x = held(system.x, flags[1]);
  auto b = held(system.b, flags[2]);
  float residual = tolerance;
  EXPECT_EQ(function(system.a.pattern.rows(), system.x.rows, system.x.columns, a.row_start.data(),
                     count(a.column), a.column.data(), a.reals(), flags[0], x.row_start.data(),
                     count(x.column), x.column.data(), x.reals(), flags[1], b.row_start.data(),
                     count(b.column), b.column.data(), b.reals(), flags[2], &iterations, &residual,
                     base, 0),
            0);
  EXPECT_LE(residual, tolerance);
  EXPECT_LT(iterations, 100);
  return distance(x.widened(), held(solved_blocks(system), flags[1]).widened());
}

TEST(StandIn, EqualsADenseSolveUnderEachFlag) {
  const std::string letters = "ntT*hc";
  for (unsigned k = 0; k < 36; ++k) {
    const std::string flags{letters[k % 6], letters[k / 6], letters[(k + k / 6) % 6]};
    System system = any_system(k / 2);  // each plan serves two sets of values
    for (Scalar& value : system.a.values) value *= 1 + k % 2;
    EXPECT_LT(
        stand_in_error<double>(tfqmrgpu_bsrsv_z, system, flags, 1e-11F, 500, k % 3 == 0 ? 0 : 1),
        1e-9)
        << flags;
  }
  EXPECT_LT(stand_in_error<float>(tfqmrgpu_bsrsv_c, any_system(17), "tnh", 1e-5F), 1e-3);
}

TEST(StandIn, StopsTheProgramAndSavesTheSystem) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const Scratch folder;
  const System system = random_system(1, {});
  // The child runs this test from its start, and must use the parent's folder.
  setenv("KOKKR_SAVE_FAILURE", (folder / "failed.h5").c_str(), 0);
  const auto fail = [&](const char* flags) {
    fs::remove_all((folder / "").parent_path().parent_path());  // its own, since it will not unwind
    stand_in_error<double>(tfqmrgpu_bsrsv_z, system, flags, 1e-11F, 2);
  };
  EXPECT_EXIT(fail("tnh"), testing::ExitedWithCode(3),
              "did not converge .* after 2 iterations; the system is in");
  EXPECT_EXIT(fail("txt"), testing::ExitedWithCode(2), "X's flag is 'x'");
  unsetenv("KOKKR_SAVE_FAILURE");

  ASSERT_EQ(folder.run("kokkr solve failed.h5 -o x.h5").exit_code, 0);
  EXPECT_LT(distance(Dataset(folder / "x.h5", "X/values").values, plain_solution(system)), 1e-9);
}

}  // namespace
}  // namespace kokkr::test
