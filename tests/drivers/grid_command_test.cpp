// kokkr states, propagate and poisson, against closed forms and Quantum ESPRESSO.
#include <numeric>

#include <gmock/gmock.h>

#include "support/states_commands.hpp"

namespace kokkr::test {
namespace {

using detail::pi;
using testing::HasSubstr;

using GridCommands = StatesCommands;

class BothSolvers : public GridCommands, public testing::WithParamInterface<const char*> {
 protected:
  static std::string method() { return fmt::format("solver.method = '{}'\n", GetParam()); }
};

TEST_P(BothSolvers, GiveQuantumEspressosHydrogen) {
  KOKKR_NEEDS(reference_data("states"));
  const Values expected = in_rydberg(espresso_results("h2")["converged_eigenvalues_hartree"]);
  for (const auto& [order, hartree] : {std::pair(4, 5e-4), {8, 3e-5}, {12, 6e-6}}) {
    const std::string input =
        espresso_case("h2") +
        fmt::format("basis.order = {}\nstates.count = 5\nsolver.tolerance = 1e-5\n", order);
    EXPECT_LT(distance(levels(input + method()), expected), 2 * hartree) << order;
  }
}

// pw.x's cutoff of 30 Ry leaves its own levels this far from converged.
TEST_P(BothSolvers, GiveItsSiliconWithProjectorsAwayFromGamma) {
  KOKKR_NEEDS(reference_data("states"));
  const auto expected = espresso_results("si2_hgh")["k_points"][2];
  const std::string input = espresso_case("si2_hgh") + R"(
      states = { count = 8, k_points = [[0.1, 0.2, 0.35]] }
      solver.tolerance = 1e-4
  )";
  EXPECT_LT(distance(levels(input + method()), in_rydberg(expected["eigenvalues_hartree"])),
            2 * 8e-4);
}

TEST_P(BothSolvers, SkipNoLevelOfADegenerateShell) {
  Values exact;
  for (int n = 0; n < 5; ++n) exact.insert(exact.end(), (n + 1) * (n + 2) / 2, 2 * n + 3);
  for (const int wanted : {1, 2, 4, 5, 10, 13, 20, 29}) {
    const Values found =
        levels(fmt::format("potential = {{ harmonic = 1, box = 9 }}\nbasis = {{ spacing = 0.55, "
                           "order = 12 }}\nstates.count = {}\n{}",
                           wanted, method()));
    EXPECT_LT(distance(found, {exact.begin(), exact.begin() + wanted}), 0.02) << wanted;
  }
}

INSTANTIATE_TEST_SUITE_P(States, BothSolvers, testing::Values("davidson", "rmm-diis"));

TEST_F(GridCommands, TheOscillatorConvergesAtEachStencilsOrder) {
  for (int order = 2; order <= 12; order += 2) {
    const auto error = [&](double spacing) {
      return 1 - levels(fmt::format("potential = {{ harmonic = 1, box = [20] }}\nbasis = {{ "
                                    "spacing = {}, order = {} }}",
                                    spacing, order))[0]
                     .real();
    };
    EXPECT_NEAR(std::log(error(0.2) / error(0.16)) / std::log(1.25), order, 0.04 * order);
  }
}

TEST_F(GridCommands, AFreeElectronHasItsBandsInAnObliqueCell) {
  const double a = 6;
  const detail::Box box{
      {12, 12, 12}, {0, 0, 0}, {{{0, a / 24, a / 24}, {a / 24, 0, a / 24}, {a / 24, a / 24, 0}}}};
  folder.write("v.cube", io::to_cube({box, {}, std::vector<double>(box.size())}, ""));
  const Values found = levels(
      "potential = { file = 'v.cube', unit = 'eV' }\nstates = { count = 3, k_points = [[0, 0, 0], "
      "[0, 0.5, 0.5]] }");
  const double unit = std::pow(2 * pi / a, 2);
  EXPECT_LT(distance(found, {0, 3 * unit, 3 * unit, unit, unit, 2 * unit}), 2e-5);
}

TEST_F(GridCommands, DomainsHaveAnyShapeAndWriteCubes) {
  const std::string input =
      "potential = { harmonic = 1, box = 12 }\nbasis = { spacing = 0.4, shape = 'sphere', radius = "
      "4.5 }\nstates.occupation = 2\noutput.orbitals = true";
  EXPECT_NEAR(result("states --density n.cube --orbitals psi", input, "eigenvalues")[0].real(), 3,
              3e-5);
  EXPECT_NEAR(figure("points"), 4 * pi / 3 * std::pow(4.5 / 0.4, 3), 100);
  const detail::Field density = io::parse_cube({"", contents(folder / "n.cube")});
  const detail::Field orbital = io::parse_cube({"", contents(folder / "psi-0.cube")});
  const Values stored = output("orbitals");
  for (int k = 0; k < density.box.size(); k += 7) {
    const Vector3 r = density.box.position(density.box.place(k));
    const double exact = std::exp(-dot(r, r) / 2) / std::pow(pi, 0.75);
    ASSERT_NEAR(std::abs(orbital.values[k]), exact, 1e-4);
    ASSERT_NEAR(stored[k].real(), orbital.values[k], 1e-6);
    ASSERT_NEAR(density.values[k], 2 * exact * exact, 1e-4);
  }
  const double whole = levels(crystal())[0].real();
  EXPECT_GT(levels(crystal() + "basis = { shape = 'spheres', radius = 2 }")[0].real(),
            whole + 0.01);
  EXPECT_NEAR(figure("points"), 4 * pi / 3 * 8 / (2 * 0.4 * 0.36 * 0.33), 15);
}

constexpr const char* kicked_line =
    "potential = { harmonic = 1, box = [16] }\nbasis = { spacing = 0.2, order = 12 "
    "}\n[propagation]\nkick = 0.5\nduration = 5\n";

TEST_F(GridCommands, TheKickedOscillatorFollowsItsClosedForm) {
  for (const char* method :
       {"time_step = 0.005", "time_step = 0.005\norder = 8", "method = 'lanczos'\ntime_step = 0.05",
        "method = 'lanczos'\ntime_step = 1"}) {
    const std::string input = kicked_line + std::string(method);
    const Values dipole =
        input.back() == '1' ? dipole_alone("", input) : result("propagate", input, "dipole");
    Values exact;
    for (const Scalar time : output("time"))
      exact.insert(exact.end(), {0.5 * std::sin(2.0 * time), 0, 0});
    EXPECT_LT(distance(dipole, exact), 1e-7) << method;
    EXPECT_LT(distance(output("energy"), {1.25, 1.25}), 1e-7);
    EXPECT_NEAR(output("time").back().real(), 5, 1e-12);
  }
}

TEST_F(GridCommands, TheSpectrumHasTheOscillatorsLineAndItsSumRule) {
  const Values strength =
      result("propagate --plot s.svg",
             "states.count = 3\n" + replaced(kicked_line, "duration = 5", "duration = 60") +
                 "method = 'lanczos'\ntime_step = 0.1",
             "spectrum/strength");
  const Values energies = output("spectrum/energies");
  const auto peak = std::max_element(strength.begin(), strength.end(),
                                     [](Scalar a, Scalar b) { return a.real() < b.real(); });
  EXPECT_NEAR(energies[peak - strength.begin()].real(), 2, 0.01);
  EXPECT_NEAR((std::accumulate(strength.begin(), strength.end(), Scalar()) * energies[1]).real(), 3,
              0.01);
  EXPECT_THAT(contents(folder / "s.svg"), HasSubstr("Absorption spectrum"));
}

// Dense diagonalisation gives a limit of 0.01267.
TEST_F(GridCommands, AnUnstableTimeStepIsRefused) {
  const Finished finished = attempt("propagate", kicked_line + std::string("time_step = 0.0127"));
  EXPECT_EQ(finished.exit_code, 2);
  EXPECT_THAT(finished.err, HasSubstr("is unstable"));
  EXPECT_FALSE(fs::exists(folder / "out.h5"));
  EXPECT_EQ(attempt("propagate", kicked_line + std::string("time_step = 0.0124")).exit_code, 0);
}

TEST_F(GridCommands, JacobiConvergesAtSecondOrder) {
  const auto error = [&](int rows) {
    const int columns = 2 * rows + 1;
    Values exact;
    for (int k = 0; k < rows * columns; ++k) {
      const int i = k / columns + 1;
      exact.emplace_back(std::sin(pi * i / (rows + 1)) *
                         std::sin(2 * pi * (k % columns + 1) / (columns + 1)) /
                         (pi * pi * (1 + 4.0 / 9)));
    }
    return distance(
        result("poisson",
               fmt::format("poisson = {{ box = [1, 3], points = [{}, {}], sine = [1, 2] }}", rows,
                           columns),
               "potential"),
        exact);
  };
  EXPECT_NEAR(error(15) / error(31), 4, 0.02);
}

TEST_F(GridCommands, JacobiTakesItsSourceFromACube) {
  folder.write("f.cube", io::to_cube({{{3, 1, 7}}, {}, std::vector<double>(21, 2)}, ""));
  const Values from_file = result("poisson", "poisson.file = 'f.cube'", "potential");
  EXPECT_EQ(
      from_file,
      result("poisson", "poisson = { box = [4, 8], uniform = 2 }\nbasis.spacing = 1", "potential"));
  EXPECT_GT(from_file[10].real(), 3);
}

TEST_F(GridCommands, FailureIsExitThreeWithTheLastValues) {
  for (const char* limit : {"solver.max_iterations = 1", "solver.tolerance = 1e-25"}) {
    EXPECT_EQ(attempt("states", crystal() + limit).exit_code, 3);
    EXPECT_GT(output("residual")[0].real(), 1e-25);
    EXPECT_NE(output("status")[0], 0.0);
    EXPECT_EQ(attempt("poisson", "poisson = { box = 1, points = 9, uniform = 0.3, sine = 3 }\n" +
                                     std::string(limit))
                  .exit_code,
              3)
        << limit;
  }
  EXPECT_THAT(attempt("states", crystal() + "states.count = 991").err,
              HasSubstr("only 990 points"));
  EXPECT_EQ(attempt("states --memory 1e-5", crystal()).exit_code, 1);
}

TEST_F(GridCommands, StatesStreamThroughASmallMemory) {
  const std::string input = crystal() + "states = { count = 20, k_points = [[0.1, 0.2, 0.3]] }";
  const Values resident = levels(input);
  EXPECT_EQ(figure("streamed"), 0);
  EXPECT_LT(distance(result("states --memory 0.0025", input, "eigenvalues"), resident), 1e-10);
  EXPECT_EQ(figure("streamed"), 1);
}

TEST_F(GridCommands, OneToFourRanksAgree) {
  KOKKR_NEEDS_RANKS();
  const std::string timed =
      "propagation = { time_step = 0.01, steps = 20, kick = [0.1, 0.2, 0] }\n";
  const std::tuple<const char*, std::string, const char*, double> cases[] = {
      {"states", crystal() + "states = { count = 6, k_points = [[0, 0, 0], [0.1, 0.2, 0.3]] }",
       "eigenvalues", 1e-10},
      {"states", "potential = { harmonic = 1, box = [2] }\nsolver.tolerance = 1e-10", "density",
       1e-8},

      {"poisson", "poisson = { box = 1, points = [3, 20], uniform = 1 }", "potential", 1e-15},
      {"poisson", "poisson = { box = 1, points = [23, 5], sine = [2, 1] }", "potential", 1e-15}};
  for (const auto& [command, input, name, tolerance] : cases) {
    const std::string options = command + std::string(" --kokkos-num-threads=1");
    const Values expected = result(options, input, name);
    for (const int ranks : {2, 3, 4})
      EXPECT_LT(distance(result(options, input, name, ranks), expected), tolerance)
          << input << ranks;
  }
  const std::string kicked = crystal() + timed + "basis = { shape = 'spheres', radius = 2.5 }";
  const Values dipole = dipole_alone(" --kokkos-num-threads=1", kicked);
  for (const int ranks : {2, 3, 4})
    EXPECT_LT(distance(dipole_alone(" --kokkos-num-threads=1", kicked, ranks), dipole), 1e-7)
        << ranks;
}

}  // namespace
}  // namespace kokkr::test
