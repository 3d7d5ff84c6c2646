#include <kokkr/formats/potential.hpp>
#include <kokkr/input/commands.hpp>

#include "support/errors.hpp"
#include "support/files.hpp"

namespace kokkr::test {
namespace {

/// On the radii 0, 0.1, 0.3, 0.7 and 1.5, with Z = 2 and a constant besides.
std::string juelich(const std::string& title = "He2 POTENTIAL", const std::string& v = "-1.0D+00") {
  return title +
         "\n 1.4 6.0 1.4\n 2.00000\n 1.5 0.4 0.7\n 5\n 0.6931471805599453D+00 0.1D+00\n 1 1\n 0 "
         "-1.1D+00\n " +
         v + v + v + v + "\n " + v + "\n";
}

TEST(JuelichPotentials, GainTheirNucleus) {
  const std::string plain = juelich();
  const std::string with_radii = replaced(plain.substr(0, plain.find(" -1.0D")), " 1 1", " 1 0") +
                                 "0 1 -1\n0.1 1 -1\n0.3 1 -1\n0.7 1 -1\n1.5 1 -1\n";
  for (const std::string& text :
       {plain, juelich(""), "a title\r\n" + plain, with_radii,
        replaced(plain, "-1.1D+00", "-1.1D+00  p3/2  -1.2D+00  p1/2"),
        std::string("a title\nRWS = 1.0 S1 = 1.5 IRS1 = 5 BR = .1\nZTOTI = 2.0 ZVALI= 0.0\n 1s "
                    "-.11D+01\n-1 -1 -1 -1\n-1\nEND*\n"),
        std::string("GENERAL POTENTIAL MESH\n# He Z = 2.0\n6 1.5 1.5 1.4 # alat\n5 0 "
                    "0\n0.6931471805599453 0.1\n0.4 0 0\n0 1\n-1 -1 -1 -1\n-1\n")}) {
    const io::PotentialFile file = io::parse_potentials({"file", text});
    ASSERT_EQ(file.entries.size(), 1U);
    EXPECT_THAT(file.entries[0].values,
                testing::Pointwise(testing::DoubleNear(1e-12), {-4.0, -4.1, -4.3, -4.7, -5.5}));
  }
}

TEST(JuelichPotentials, ThatAreDamagedAreRefused) {
  const std::pair<std::string, const char*> cases[] = {

      {replaced(juelich(), " 5\n", " 6\n"), "ends after 5 of 6"},
      {replaced(juelich(), " 1 1", " 2 1"), "core state 2 of 2"},
      {juelich() + "1.0 2.0\n", "belong to no potential"},
      {juelich("SPIN DOWN") + juelich("SPIN DOWN"), "wrong spin"}};
  for (const auto& entry : cases)
    EXPECT_THAT([&] { io::parse_potentials({"file", entry.first}); }, refuses(entry.second));
}

TEST(JuelichPotentials, ServeSpinsAndSites) {
  const Scratch folder;
  folder.write("pair", juelich("SPIN DOWN") + juelich("SPIN UP", "-2.0D+00"));
  folder.write("two", juelich() + juelich("", "-3.0D+00"));
  const auto with = [&](const std::string& lines) {
    return io::parse_green_input({folder / "in.toml",
                                  "energies.points = [[0.5, 0.1]]\nstructure.atoms = [['He', 0, 0, "
                                  "0], ['He', 4, 0, 0]]\n[species.He]\n" +
                                      lines})
        .problem;
  };
  const auto depth = [](const detail::GreenProblem& problem, int site, int spin) {
    const Species& species = problem.potentials.species.at(problem.structure.species[site]);
    return std::lround((std::get<RadialTable>(species.potential(spin)).values.back() + 4) / -1.5);
  };
  const std::string full =
      replaced(replaced(juelich(), "-1.1D+00\n", "-1.1D+00\n 5 2 9 1\n"), "6.0 1.4", "6.0 0.7") +
      " 7\n 0.1 0.2 0.3\n 1\n";
  folder.write("full", full + full);
  EXPECT_THAT([&] { with("potential = 'full'\nentry = 1"); },
              refuses("species.He.spherical_part = true"));
  EXPECT_NEAR(
      with("potential = 'full'\nentry = 1\nspherical_part = true").potentials.species[0].radius,
      0.7, 1e-12);
  EXPECT_EQ(with("potential = 'pair'").potentials.spins, 2);
  EXPECT_EQ(depth(with("potential = 'pair'"), 0, 1), 2);
  EXPECT_EQ(depth(with("potential = 'two'\n[kkr]\nspins = 2"), 0, 1), 3);
  EXPECT_EQ(depth(with("potential = 'two'\nentry = 1"), 0, 0), 3);
  EXPECT_EQ(depth(with("potential = 'two'\nper_site = true"), 0, 0), 1);
  EXPECT_EQ(depth(with("potential = 'two'\nper_site = true"), 1, 0), 3);
  EXPECT_THAT([&] { with("potential = 'two'"); }, refuses("holds 2 atoms; choose one"));
  EXPECT_THAT([&] { with("potential = 'pair'\nper_site = true"); },
              refuses("one for each of the 2 sites"));
  EXPECT_THAT([&] { with("potential = 'pair'\n[kkr]\nspins = 1"); }, refuses("has two spins"));
}

}  // namespace
}  // namespace kokkr::test
