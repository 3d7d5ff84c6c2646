// Inputs of solve, states, propagate and poisson that must give a right number or none.
#include <gmock/gmock.h>

#include <kokkr/formats/cube.hpp>

#include "support/files.hpp"

namespace kokkr::test {
namespace {

using testing::HasSubstr;

/// On 12^3 points, half a Bohr apart, as a function of the squared distance to a periodic centre.
detail::Field around(double centre, const std::function<double(double)>& value) {
  detail::Field field{{{12, 12, 12}, {0, 0, 0}, {{{0.5, 0, 0}, {0, 0.5, 0}, {0, 0, 0.5}}}}, {}, {}};
  for (int index = 0; index < field.box.size(); ++index) {
    double squared = 0;
    for (const int at : field.box.place(index))
      squared += std::pow(std::remainder(0.5 * at - centre, 6), 2);
    field.values.push_back(value(squared));
  }
  return field;
}

Finished run_input(const Scratch& folder, const std::string& command, const std::string& input) {
  folder.write("in.toml", input);
  return folder.run("kokkr " + command + " in.toml -o out.h5");
}

TEST(RightOrRefused, AKickAcrossAPeriodicFace) {
  const Scratch folder;
  const std::string input =
      "potential = { file = 'v.cube', unit = 'Ry' }\n[propagation]\nmethod = 'lanczos'\ntime_step "
      "= 0.1\nsteps = 30\nkick = 0.01";
  std::vector<Values> spectra;
  for (const double centre : {3, 0}) {
    folder.write("v.cube",
                 io::to_cube(around(centre, [](double squared) { return 2 * squared; }), ""));
    const Finished finished = run_input(folder, "propagate", input);
    ASSERT_EQ(finished.exit_code, 0) << finished.err;
    spectra.push_back(Dataset(folder / "out.h5", "spectrum/strength").values);
  }
  EXPECT_LT(distance(spectra[0], spectra[1]), 1e-3);
  folder.write("v.cube", io::to_cube(around(0, [](double squared) { return 0.01 * squared; }), ""));
  EXPECT_THAT(run_input(folder, "propagate", input).err, HasSubstr("the sum rule asks for 1"));
}

TEST(RightOrRefused, ATimeStepTooLongForTheLine) {
  const Finished finished =
      run_input(Scratch(), "propagate",
                "potential = { harmonic = 1, box = [12] }\npropagation = { method = 'lanczos', "
                "time_step = 2, steps = 30, kick = 0.01 }");
  EXPECT_EQ(finished.exit_code, 3);
  EXPECT_THAT(finished.err, HasSubstr("sum rule"));
}

TEST(RightOrRefused, StatesOfANarrowWell) {
  const Scratch folder;
  const std::string input = "potential = { harmonic = 1e4, box = [4] }\nstates.count = 4\n";
  ASSERT_EQ(run_input(folder, "states", input).exit_code, 0);
  EXPECT_LT(distance(Dataset(folder / "out.h5", "eigenvalues").values, Values{100, 300, 500, 700}),
            0.01);
  for (const char* basis : {"spacing = 0.25", "spacing = 0.1", "kind = 'wavelets', spacing = 0.2",
                            "kind = 'plane-waves', cutoff = 500"}) {
    const Finished finished = run_input(folder, "states", input + "basis = { " + basis + " }");
    EXPECT_EQ(finished.exit_code, 3) << basis;
    EXPECT_THAT(finished.err, HasSubstr("cannot resolve")) << basis;
  }
}

TEST(RightOrRefused, AnAtomAndItsImage) {
  const Scratch folder;
  detail::Field field = around(0, [](double /*squared*/) { return 0; });
  std::vector<Values> levels;
  for (const double x : {0, 6}) {
    field.atoms.push_back({14, {x, 3, 3}});
    folder.write("v.cube", io::to_cube(field, ""));
    ASSERT_EQ(run_input(folder, "states",
                        "potential = { file = 'v.cube', unit = 'Ry' }\nspecies.Si.s = { radius = "
                        "0.9, strength = -3 }")
                  .exit_code,
              0);
    levels.push_back(Dataset(folder / "out.h5", "eigenvalues").values);
  }
  EXPECT_LT(distance(levels[0], levels[1]), 1e-9);
}

TEST(RightOrRefused, ADensityThatItsBoxCutsOff) {
  const Scratch folder;
  const auto solve = [&](double width) {
    folder.write(
        "n.cube",
        io::to_cube(
            around(2.75, [&](double squared) { return std::exp(-squared / (2 * width * width)); }),
            ""));
    return run_input(folder, "poisson", "poisson.density = 'n.cube'\nbasis.boundary = 'free'");
  };
  EXPECT_THAT(solve(1.5).err, HasSubstr("has not faded"));
  EXPECT_EQ(solve(0.6).exit_code, 0);
}

TEST(RightOrRefused, SmallEntriesThatAreNotSymmetric) {
  const Scratch folder;
  for (const char* corner : {"4e-14", "1"}) {
    folder.write("a.mtx", std::string("%%MatrixMarket matrix coordinate real general\n3 3 5\n1 1 "
                                      "4e-14\n1 2 -1e-14\n2 1 2e-14\n2 2 4e-14\n3 3 ") +
                              corner);
    const Finished finished = folder.run("kokkr solve a.mtx --block-size 2");
    EXPECT_EQ(finished.exit_code, 0) << finished.err;
    EXPECT_THAT(finished.out, HasSubstr("tfqmr"));
  }
}

}  // namespace
}  // namespace kokkr::test
