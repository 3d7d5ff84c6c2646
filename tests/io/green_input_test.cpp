#include <kokkr/input/commands.hpp>

#include "support/errors.hpp"
#include "support/files.hpp"

namespace kokkr::test {
namespace {

constexpr const char* input = R"([structure]
lattice = "fcc"
constant = 6.8
species = "Cu"
[kkr]
lmax = 2
[energies]
points = [[0.5, 0.1]]
)";

detail::GreenProblem parse(const std::string& text) {
  return io::parse_green_input({"in.toml", text}).problem;
}

TEST(GreenInput, HasDefaults) {
  const detail::GreenProblem problem = parse(input);
  EXPECT_EQ(problem.potentials.species[0].atomic_number, 29);
  EXPECT_NEAR(problem.potentials.species[0].radius, 6.8 * std::cbrt(3 / (16 * pi)), 1e-10);
  EXPECT_EQ(problem.options.sources, std::vector{0});
  EXPECT_FALSE(problem.options.screening.is_given() || problem.options.has_zone());
  EXPECT_EQ(problem.options.wall, Wall::absorbing);
  EXPECT_EQ(problem.options.accuracy, 1e-7);
  EXPECT_FALSE(problem.options.tolerance);
}

TEST(GreenInput, TakesUnitsAndAnyLetterCase) {
  const detail::GreenProblem problem = parse(R"([Structure]
LATTICE = "HCP"
constant = "3.21 Angstrom"
c_over_a = 1.62
species = "mg"
repeat = [2, 1, 3.0]
sources = [11, 0]
[species.Mg]
well = "-1Ha"
[energies]
line = { from = "-500 mRy", to = 1, count = 4, broadening = "0.2 eV" }
[solver]
method = "TFQMR"
)");
  EXPECT_NEAR(problem.structure.cell[0].x, 2 * 6.0660209, 1e-6);
  EXPECT_EQ(problem.structure.sites(), 12);
  EXPECT_EQ(problem.options.sources, (std::vector{11, 0}));
  EXPECT_EQ(std::get<SquareWell>(problem.potentials.species[0].potential(0)).height, -2);
  EXPECT_LT(std::abs(problem.energies.points.at(2) - Scalar(0.5, 0.01469972887)), 1e-10);
  EXPECT_EQ(problem.options.method, Method::tfqmr);
}

TEST(GreenInput, NamesTheLineTheKeyAndTheCause) {
  const std::array<const char*, 3> cases[] = {
      {"lmax", "lmx", "in.toml:6: kkr.lmx is not a valid key; did you mean kkr.lmax?"},
      {"lmax", "zone", "did you mean kkr.zone_sites?"},
      {"lmax", "tolerance", "did you mean solver.tolerance?"},
      {"[energies]", "[energy]", "did you mean energies?"},
      {"[kkr]\nlmax", "[species.Cu]\nwel", "did you mean species.*.well?"},
      {"[kkr]\nlmax", "[species.Zn]\nwell", "species.Zn is not in the structure"},
      {"lmax = 2", "lmax = 8", "in.toml:6: kkr.lmax is 8; it must be from 0 to 7"},
      {"lmax = 2", "lmax = 2.5", "a whole number"},
      {"lmax = 2", "lmax = 2\nLMAX = 3", "given twice"},
      {"lmax = 2", "zone_sites = 9\nzone_radius = 9", "exclude each other"},
      {"lmax = 2", "barrier = nan", "kkr.barrier is nan"},
      {"lmax = 2", "barrier_radius = 9", "kkr.barrier_radius is 9 Bohr"},
      {"lmax = 2", "lmax = ", "in.toml:6: not valid TOML"},
      {"6.8", "-6.8", "structure.constant is -6.8 Bohr"},
      {"6.8", "'6.8 eV'", "3.61 angstrom"},
      {"constant = 6.8", "", "structure.constant is missing"},
      {"6.8", "6.8\nc_over_a = 1.6", "hcp lattice only"},
      {"6.8", "6.8\nsources = [1]", "structure.sources[0] is 1"},
      {"6.8", "6.8\nsources = [0, 0]", "repeats site 0"},
      {"6.8", "6.8\nrepeat = [1000, 1000, 1000]", "the limit is"},
      {"fcc", "diamond", "one of fcc, bcc, sc, hcp"},
      {"Cu", "Copper", "no element"},
      {"[0.5, 0.1]", "[0.5, -0.1]", "energies.points[0][1] is -0.1 Ry"},
      {"[0.5, 0.1]", "[0, 0]", "the energy 0"},
      {"[0.5, 0.1]", "0.5, 0.1", "must be a pair"},
      {"[[0.5, 0.1]]", "[]", "has 0 entries"},
      {"points = [[0.5, 0.1]]", "", "needs points, a line or a contour"},
      {"points = [[0.5, 0.1]]", "contour = { bottom = 0 }", "needs fermi or electrons"},
      {"points = [[0.5, 0.1]]", "contour = { bottom = 0, fermi = 0.1 }", "30 kT over the bottom"},
      {"lmax = 2", "k_mesh = [2, 4]", "has 2 meshes for 1 energies"},
      {"lmax = 2", "k_mesh = 1000", "the limit is"},
      {"lmax = 2", "k_mesh = 2\nbarrier = 0", "needs screening"}};
  for (const auto& entry : cases)
    EXPECT_THAT([&] { parse(replaced(input, entry[0], entry[1])); }, refuses(entry[2]));
}

TEST(GreenInput, RefusesEndlessNesting) {
  std::string key;
  for (int part = 0; part < 100000; ++part) key += "a.";
  EXPECT_THAT([&] { parse(key + "b = 1"); }, refuses("more than 200 parts"));
  EXPECT_THAT([&] { parse("a = " + std::string(100000, '[')); }, refuses("not valid TOML"));
}

TEST(GreenInput, FindsAPotentialBesideItself) {
  const Scratch folder;
  folder.write("job/short.dat", "0.5 -1\n1 -1\n1.5 -1\n2 -1\n");
  folder.write("job/long.dat", "1 -1\n2 -1\n4 -1\n8 -1\n");
  const auto with = [&](const std::string& lines) {
    return io::parse_green_input({folder / "job/in.toml", input + ("[species.Cu]\n" + lines)})
        .problem.potentials.species[0];
  };
  EXPECT_EQ(with("potential = 'short.dat'").radius, 2);
  EXPECT_EQ(with("potential = 'long.dat'\nradius = 2.4").radius, 2.4);
  EXPECT_THAT([&] { with("potential = 'long.dat'"); }, refuses("set a radius"));
  EXPECT_THAT([&] { with("potential = 'short.dat'\nradius = 2.4"); },
              refuses("runs from 0.5 to 2 Bohr"));
  EXPECT_THAT([&] { with("potential = 'absent'"); }, refuses("job/absent: cannot read"));
}

}  // namespace
}  // namespace kokkr::test
