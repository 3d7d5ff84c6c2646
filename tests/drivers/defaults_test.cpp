// kokkr green, as a user tries it who sets nothing.
#include <numeric>

#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "support/commands.hpp"
#include "support/files.hpp"

namespace kokkr::test {
namespace {

using testing::HasSubstr;

class Defaults : public testing::Test {
 protected:
  Finished run(const std::string& input) const {
    folder.write("in.toml", input);
    return folder.run("kokkr green in.toml -o out.h5 --report report.json");
  }
  Values output(const char* name) const { return Dataset(folder / "out.h5", name).values; }

  /// A screened nucleus, in MuST's format.
  void write_potential(const char* name, int z, double fermi) const {
    std::string text =
        fmt::format("title\n1 0.0\nsecond title\n{}. 2.4 10. {}\n-9.0 0.87 200\n", z, fermi);
    for (int i = 0; i < 200; ++i)
      text += fmt::format("{:.8f}\n", -2 * z * std::exp(-2.5 * std::exp(-9 + 9.87 * i / 199)));
    folder.write(name, text);
  }

  static std::string pair_of(const char* first, const char* second) {
    return fmt::format(
        "structure = {{ constant = 5.6, cell = [[1, 0, 0], [0, 1, 0], [0, 0, 1]], atoms = [['{}', "
        "0, 0, 0], ['{}', 0.5, 0.5, 0.5]] }}\n"
        "kkr.lmax = 1\nenergies.points = [[0.5, 0.3]]\n",
        first, second);
  }

  Scratch folder;
};

TEST_F(Defaults, RefuseWhatCannotBeMeant) {
  write_potential("cu", 29, 0.65);
  write_potential("zn", 30, 0.52);
  const std::string brass = pair_of("Cu", "Zn");
  const std::pair<std::string, const char*> cases[] = {
      {brass + "species.Cu.potential = 'cu'", "Zn has a built-in one"},
      {brass + "species.Cu.potential = 'cu'\nspecies.Zn.potential = 'cu'",
       "Z = 29, but Zn has Z = 30"},
      {brass + "species.Cu.potential = 'cu'\nspecies.Zn.potential = 'zn'", "shift = -0.1300"},
      {brass + "kkr.spins = 2", "self-consistent"},
      {replaced(brass, "5.6", "2.96"), "far closer than any bond"},
      {replaced(brass, "points = [[0.5, 0.3]]", "contour = { bottom = 0.3, fermi = 0.9 }"),
       "in.toml:3: energies.contour.bottom is 0.3 Ry, which cuts"}};
  for (const auto& [input, words] : cases) {
    const Finished finished = run(input);
    EXPECT_EQ(finished.exit_code, 2) << words;
    EXPECT_THAT(finished.err, HasSubstr(words));
  }
  EXPECT_EQ(
      run(brass + "species.Cu = { potential = 'cu', shift = -0.13 }\nspecies.Zn.potential = 'zn'")
          .exit_code,
      0);
}

TEST_F(Defaults, AreRelativisticAroundANucleusAlone) {
  write_potential("au", 79, 0.5);
  const auto phase_shifts = [&](const char* more) {
    EXPECT_EQ(run(pair_of("Au", "A") + "species.Au.potential = 'au'\nspecies.A.well = -1\n" + more)
                  .exit_code,
              0);
    return output("phase_shifts");
  };
  const Values chosen = phase_shifts("");
  const Values on = phase_shifts("kkr.relativistic = true");
  const Values off = phase_shifts("kkr.relativistic = false");
  EXPECT_EQ(chosen, (Values{on[0], on[1], off[2], off[3]}));
  EXPECT_GT(std::abs(on[0] - off[0]), 0.01);
}

TEST_F(Defaults, SayWhatWasUnderstoodAndListEmptySpheresLast) {
  const Finished finished =
      run("structure = { constant = 10.26, cell = [[0, 0.5, 0.5], [0.5, 0, 0.5], [0.5, 0.5, 0]], "
          "atoms = [['Si', 0, 0, 0], ['Si', 0.25, 0.25, 0.25]] }\nkkr.lmax = 1\nenergies.points = "
          "[[0.3, 0.2]]");
  ASSERT_EQ(finished.exit_code, 0) << finished.err;
  EXPECT_EQ(output("structure/species"), (Values{0, 0, 1, 1}));
  EXPECT_EQ(output("dos_error").size(), 4);
  const nlohmann::json lines =
      nlohmann::json::parse(contents(folder / "report.json"))["understood"];
  EXPECT_THAT(
      finished.err,
      testing::StartsWith(fmt::to_string(fmt::join(lines.get<std::vector<std::string>>(), "\n"))));
  for (const char* words :
       {"2 atoms in a crystal", "\"Si\": 2 sites of radius 2.5259 Bohr; overlapping",
        "\"empty\": 2 sites", "a direct solve"})
    EXPECT_THAT(finished.err, HasSubstr(words));
}

TEST_F(Defaults, EndWithExit3AndTheReasonAndNeverCountAsComplete) {
  const Finished finished =
      run("structure = { lattice = 'fcc', constant = 7.65, species = 'A' }\nspecies.A.well = "
          "-0.3\nkkr.lmax = 1\nenergies.points = [[0.4, 0]]");
  EXPECT_EQ(finished.exit_code, 3);
  EXPECT_THAT(finished.err, HasSubstr("needs a broadening"));
  EXPECT_EQ(folder.run("kokkr green in.toml -o out.h5 --restart").exit_code, 3);
}

// The values are those of a dense sum over k with clusters of 87 sites, and MuST's Fermi level.
TEST_F(Defaults, GiveTheRightCopper) {
  const fs::path potential = reference_data("kkr/copper/Cu_mt_v");
  KOKKR_NEEDS(potential);
  const std::string copper = fmt::format(
      "structure = {{ lattice = 'fcc', constant = 6.7, species = 'Cu' }}\nspecies.Cu.potential = "
      "'{}'\nkkr.relativistic = false\n",
      potential.string());
  ASSERT_EQ(run(copper + "energies.points = [[0.6482, 0.01]]").exit_code, 0);
  const Values dos = output("dos");
  EXPECT_NEAR(std::accumulate(dos.begin(), dos.end(), Scalar{}).real(), 3.909, 0.039);
  ASSERT_EQ(run(copper + "energies.contour.electrons = 11").exit_code, 0);
  EXPECT_NEAR(output("fermi_energy")[0].real(), 0.6482, 0.01);
  EXPECT_NEAR(output("interstitial_charge")[0].real(), 0.69, 0.05);
}

}  // namespace
}  // namespace kokkr::test
