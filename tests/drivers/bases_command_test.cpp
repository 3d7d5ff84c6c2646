// Plane waves and wavelets, against Quantum ESPRESSO, closed forms and each other.
#include <gmock/gmock.h>

#include <kokkr/fft/fft.hpp>

#include "support/states_commands.hpp"

namespace kokkr::test {
namespace {

class Bases : public StatesCommands {
 protected:
  void SetUp() override {
    if (detail::fft_library().empty()) GTEST_SKIP() << "this build has no FFT";
  }

  /// Three waves in a triclinic cell, with an atom that has every kind of projector.
  std::string smooth_crystal() const {
    detail::Field field{
        {{15, 16, 14}, {0.2, -0.1, 0.4}, {{{0.25, 0.03, 0}, {-0.05, 0.24, 0.04}, {0.06, 0, 0.26}}}},
        {{14, {0.9, 0.1, 3.2}}},
        {}};
    for (int k = 0; k < field.box.size(); ++k) {
      const auto wave = [&](const Vector3& g, double phase) {
        return std::cos(dot(field.box.wave_vector(g), field.box.position(field.box.place(k))) +
                        phase);
      };
      field.values.push_back(wave({1, 0, 0}, 0) + 0.7 * wave({0, 1, -1}, 1) -
                             0.5 * wave({1, 1, 1}, 2));
    }
    folder.write("v.cube", io::to_cube(field, ""));
    return R"(
        potential = { file = 'v.cube', unit = 'Ry' }
        species.Si.s = { radius = 0.8, strength = [[-2, 0.5, 0.3], [0.5, 1, -0.4], [0.3, -0.4, 2]] }
        species.Si.p = { radius = 0.8, strength = [[2, -1], [-1, 1]] }
        species.Si.d = { radius = 0.8, strength = -1.5 }
        species.Si.f = { radius = 0.8, strength = 1 }
    )";
  }
};

using Wavelets = StatesCommands;

TEST_F(Bases, PlaneWavesGiveAllOfQuantumEspressosLevels) {
  KOKKR_NEEDS(reference_data("states"));
  double worst = 0;
  for (const char* name : {"h2", "si2_local", "si2_hgh"}) {
    const nlohmann::json reference = espresso_results(name);
    for (const nlohmann::json& point : reference["k_points"]) {
      const Values expected = in_rydberg(point["eigenvalues_hartree"]);
      for (const char* method : {"davidson", "rmm-diis"}) {
        const std::string input = fmt::format(
            "basis = {{ kind = 'plane-waves', cutoff = '{} Ha' }}\nstates = {{ count = {}, "
            "k_points = [{}] }}\nsolver.method = '{}'",
            reference["cutoff_hartree"].dump(), expected.size(), point["k"].dump(), method);
        const double hartree = distance(levels(espresso_case(name) + input), expected) / 2;
        EXPECT_LT(hartree, 1e-6) << name << input;
        EXPECT_EQ(figure("points"), point["plane_waves"].get<double>());
        worst = std::max(worst, hartree);
      }
    }
  }
  RecordProperty("error", fmt::format("{:.1e}", worst));
}

TEST_F(Wavelets, GiveQuantumEspressosHydrogen) {
  KOKKR_NEEDS(reference_data("states"));
  const Values expected = in_rydberg(espresso_results("h2")["converged_eigenvalues_hartree"]);
  for (const char* keys : {"", "basis.spacing = 0.4\nbasis.fine_radius = 3.5"}) {
    const std::string input =
        "basis.kind = 'wavelets'\nstates.count = 5\nsolver.tolerance = 1e-4\n";
    const double hartree = distance(levels(espresso_case("h2") + input + keys), expected) / 2;
    EXPECT_LT(hartree, 2e-5) << keys;
    RecordProperty(fmt::format("error_{}", figure("points")), fmt::format("{:.1e}", hartree));
  }
}

// The errors in Hartree are those of a Rayleigh quotient in 50 digits.
TEST_F(Wavelets, RefineTheOscillatorWhereTheyLie) {
  for (const char* boundary : {"periodic", "free"}) {
    const auto error = [&](const char* keys) {
      const std::string input =
          "potential = { harmonic = 1, box = [18] }\n[basis]\nkind = 'wavelets'\nspacing = 0.6\n";
      return (levels(fmt::format("{}boundary = '{}'\n{}", input, boundary, keys))[0].real() - 1) /
             2;
    };
    EXPECT_NEAR(error("") / 2.15e-5, 1, 0.01);
    EXPECT_NEAR(error("fine_radius = 99") / 6.23e-9, 1, 0.01);
    EXPECT_NEAR(std::log10(error("fine_radius = 3")), -7, 0.7);
  }
}

// A local potential's levels cannot tell if its magic filter is missing or mirrored. These can.
TEST_F(Wavelets, TheMagicFilterPutsValuesCentroidsAndProjectorsInTheirPlaces) {
  const std::string line =
      "potential = { harmonic = 1, box = [18] }\nbasis = { kind = 'wavelets', spacing = 0.3 }\n";
  const Values psi =
      result("states", line + "output.orbitals = true\nsolver.tolerance = 1e-11", "orbitals");
  Values exact;
  for (int k = -30; k <= 30; ++k)
    exact.emplace_back(
        std::copysign(std::exp(-0.045 * k * k) / std::pow(detail::pi, 0.25), psi[30].real()));
  EXPECT_LT(distance(psi, exact), 2e-7);
  EXPECT_LT(
      distance(result("propagate",
                      line + "propagation = { time_step = 0.001, steps = 1, kick = 0 }", "dipole"),
               Values(6)),
      1e-8);

  // The projector is the oscillator's ground state, which it lowers from 3 Ry to 1.
  detail::Field field{{{33, 33, 33}, {-4.8, -4.8, -4.8}, {{{0.3, 0, 0}, {0, 0.3, 0}, {0, 0, 0.3}}}},
                      {{1, {0, 0, 0}}},
                      {}};
  for (int k = 0; k < field.box.size(); ++k)
    field.values.push_back(std::pow(length(field.box.position(field.box.place(k))), 2));
  folder.write("v.cube", io::to_cube(field, ""));
  EXPECT_NEAR(levels("potential = { file = 'v.cube', unit = 'Ry' }\nbasis = { kind = 'wavelets', "
                     "boundary = 'free' }\n"
                     "species.H.s = { radius = 1, strength = -2 }")[0]
                  .real(),
              1, 1e-7);
}

TEST_F(Bases, AllThreeAgreeInATriclinicCellAtAnyK) {
  const std::string input =
      smooth_crystal() +
      "states = { count = 5, k_points = [[0, 0, 0], [1.1, -0.2, 0.35]] }\noutput.orbitals = true\n";
  const auto lowest_orbital = [&] {  // at the second k-point, with its first value real
    const Values all = output("orbitals");
    Values orbital(all.begin() + count(all) / 2, all.begin() + count(all) / 10 * 6);
    const Scalar phase = std::polar(1.0, -std::arg(orbital[0]));
    for (Scalar& value : orbital) value *= phase;
    return orbital;
  };
  const Values expected = levels(input + "basis = { kind = 'plane-waves', cutoff = 100 }");
  const Values density = output("density");
  const Values orbital = lowest_orbital();
  for (const char* basis : {"basis.order = 12", "basis.kind = 'wavelets'"}) {
    EXPECT_LT(distance(levels(input + basis), expected), 2e-5) << basis;
    EXPECT_LT(distance(output("density"), density), 2e-5) << basis;
    EXPECT_LT(distance(lowest_orbital(), orbital), 2e-5) << basis;
  }
  for (const char* finer : {"basis = { kind = 'plane-waves', cutoff = 200 }",
                            "basis = { kind = 'plane-waves', cutoff = 100, spacing = 0.2 }",
                            "basis = { kind = 'wavelets', fine_radius = 9, spacing = 0.4 }"})
    EXPECT_LT(distance(levels(input + finer), expected), 2e-5) << finer;
}

TEST_F(Bases, TheKickedOscillatorFollowsItsClosedFormInBoth) {
  for (const char* basis :
       {"kind = 'plane-waves', cutoff = 60", "kind = 'wavelets', spacing = 0.4, fine_radius = 6"}) {
    const Values dipole = result(
        "propagate",
        fmt::format(
            "potential = {{ harmonic = 1, box = [16] }}\nbasis = {{ {} }}\nstates.count = 2\n"
            "propagation = {{ kick = 0.5, duration = 3, method = 'lanczos', time_step = 0.1 }}",
            basis),
        "dipole");
    Values exact;
    for (const Scalar time : output("time"))
      exact.insert(exact.end(), {std::sin(2.0 * time), 0, 0});
    EXPECT_LT(distance(dipole, exact), 1e-7) << basis;
  }
}

TEST_F(Bases, StatesStreamThroughASmallMemory) {
  const std::string input =
      crystal() + "basis = { kind = 'plane-waves', cutoff = 40 }\nstates.count = 20";
  const Values resident = levels(input);
  EXPECT_LT(distance(result("states --memory 0.0006", input, "eigenvalues"), resident), 1e-10);
  EXPECT_EQ(figure("streamed"), 1);
}

TEST_F(Bases, KeysThatCannotHoldAreRefusedAndThoseOfAnotherKindNamed) {
  for (const auto& [keys, message] :
       {std::pair("", "basis.cutoff"),
        {", cutoff = 9, boundary = 'free'", "must be \"periodic\" for plane waves"},
        {", cutoff = 9, shape = 'sphere', radius = 2", "must be \"box\""},
        {", cutoff = 900, spacing = 0.5", "too wide for this cutoff"},
        {", cutoff = 1e6", "the limit is 2^30"},
        {", cutoff = 0.1", "has only 1 functions"}}) {
    const Finished finished = attempt(
        "states",
        crystal() + fmt::format("states.count = 2\nbasis = {{ kind = 'plane-waves'{} }}", keys));
    EXPECT_EQ(finished.exit_code, 2);
    EXPECT_THAT(finished.err, testing::HasSubstr(message));
  }
  const Finished finished =
      attempt("states", crystal() + "basis = { kind = 'Wavelets', cutoff = 9 }");
  EXPECT_EQ(finished.exit_code, 0);
  EXPECT_THAT(finished.err, testing::HasSubstr("basis.cutoff is not used"));
}

class BasesOnRanks : public Bases, public testing::WithParamInterface<const char*> {};

TEST_P(BasesOnRanks, OneToFourAgree) {
  KOKKR_NEEDS_RANKS();
  const std::string input =
      crystal() + fmt::format("basis = {{ {} }}\nsolver.tolerance = 1e-9\n", GetParam());
  const std::string states =
      input +
      "states = { count = 3, k_points = [[0, 0, 0], [0.1, 0.2, 0.3]] }\noutput.orbitals = true";
  const std::string timed =
      input + "propagation = { time_step = 0.001, steps = 5, kick = [0.1, 0.2, 0] }";
  const auto results = [&](const char* options, int ranks) {
    const std::string threads = " --kokkos-num-threads=1";
    Values all = result("states" + threads + options, states, "eigenvalues", ranks);
    for (const Scalar value : output("density")) all.push_back(value);
    for (const Scalar value : output("orbitals")) all.emplace_back(std::abs(value));
    for (const Scalar value : dipole_alone(threads, timed, ranks)) all.push_back(value);
    return all;
  };
  const Values expected = results("", 1);
  for (const auto& [ranks, options] :
       {std::pair(2, ""), {3, " --pools 2"}, {3, ""}, {4, " --pools 1"}})
    EXPECT_LT(distance(results(options, ranks), expected), 1e-8) << ranks << options;
}

INSTANTIATE_TEST_SUITE_P(States, BasesOnRanks,
                         testing::Values("kind = 'plane-waves', cutoff = 30",
                                         "kind = 'wavelets', spacing = 1, fine_radius = 1.5"));

// Only the second pool's k-point has too few waves, and only at its second turn.
TEST_F(Bases, AFailureInOnePoolEndsAll) {
  KOKKR_NEEDS_RANKS();
  const Finished finished =
      attempt("states --kokkos-num-threads=1",
              "potential = { harmonic = 0, box = [6.283] }\nbasis = { kind = 'plane-waves', cutoff "
              "= 1.1 }\n"
              "states = { count = 3, k_points = [[0, 0, 0], [0, 0, 0], [0, 0, 0], [0.5, 0, 0]] }\n",
              2);
  EXPECT_EQ(finished.exit_code, 2);
  EXPECT_THAT(finished.err, testing::HasSubstr("has only 2 functions"));
}

}  // namespace
}  // namespace kokkr::test
