#include <kokkr/formats/potential.hpp>
#include <kokkr/input/commands.hpp>

#include "support/errors.hpp"
#include "support/files.hpp"

namespace kokkr::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

RadialTable parse_table(const std::string& text) {
  return io::parse_potentials({"file", text}).entries.at(0);
}

constexpr const char* must =
    " a title\n"
    "    1   0.0000000000000D+00\n"
    " Xx z= 2.\n"
    "   2.   2.0   0.  0.5D+00\n"
    "      -0.2000000000000D+01 0.0000000000000D+00    5 7\n"
    "-0.40D+01-0.30D+01-0.20D+01-0.10D+01\n"
    "-0.5D+00\n"
    "    5  0.2D+01\n"
    " 0.1D+00 0.2D+00 0.3D+00 0.4D+00\n";

TEST(MustPotentials, GiveRvOnALogarithmicMesh) {
  for (const std::string& text : {std::string(must), "another title\r\n\r\n" + std::string(must),
                                  replaced(must, " Xx z= 2.", "")}) {
    const RadialTable table = parse_table(text);
    EXPECT_THAT(table.values, ElementsAre(-4, -3, -2, -1, -0.5));
    EXPECT_NEAR(table.radii[1], std::exp(-1.5), 1e-15);
  }
}

TEST(MustPotentials, HaveSpinUpFirstAndAZeroOfTheirOwn) {
  const std::string up = replaced(must, "    1   0.0000000000000D+00", "    2   0.0D+00  Xx1  0") +
                         " 1 0\n 1 0 -1 -1.5 " + std::string(5, '\0') + "\n";
  const std::string down = replaced(std::string(must).substr(std::string(must).find(" Xx")),
                                    "-0.5D+00\n", "-0.5D+00\n   0.25D+00 zero\n");
  const io::PotentialFile file = io::parse_potentials({"file", up + down});
  ASSERT_TRUE(file.two_spins && file.entries.size() == 2 && !file.is_full);
  EXPECT_EQ(file.entries[0].values.back(), -0.75);
  EXPECT_EQ(file.entries[1].values.back(), -0.5);
  EXPECT_EQ(parse_table(replaced(up, "Xx1  0", "Xx1  1") + down).values.back(), -0.5);
  EXPECT_TRUE(io::parse_potentials({"file", up + down + "  4  15  5  5\n"}).is_full);
  EXPECT_THAT([] { parse_table(std::string("1 2\n2 2\n\0\0\n3 2\n4 2\n", 19)); },
              refuses("not UTF-8"));
}

TEST(MustPotentials, OfAMagnetShowIfTheyLackRelativity) {
  KOKKR_NEEDS(reference_data("kkr/formats"));
  const auto relativistic = [](const std::string& element) {
    return io::parse_green_input(
               {reference_data("kkr/formats") / "in.toml",
                fmt::format(
                    "structure = {{ lattice = 'bcc', constant = 5.4, species = '{0}' "
                    "}}\nspecies.{0}.potential = '{0}_mt_v'\nenergies.points = [[0.5, 0.1]]",
                    element)})
        .problem.potentials.relativistic;
  };
  EXPECT_EQ(relativistic("Fe"), false);
  EXPECT_EQ(relativistic("Ni"), std::nullopt);
}

TEST(PotentialTables, InOtherUnitsAreRefused) {
  const std::string rows = "\n1 2\n2 2\n3 2\n4 2\n";
  for (const char* heading : {"# r in Bohr, V in Hartree", "r (Bohr)  V (Hartrees)\n---- ----",
                              "# units: V [Ha]\n# r  V", "r V\nBohr eV", "r (A)  V (Ry)",
                              "r/\u00c5 V", "r  V*r", "r  r * V(r)", "r  r*Veff", "r_nm,V_eV"})
    EXPECT_THAT([&] { parse_table(heading + rows); }, refuses("the heading is")) << heading;
  for (const char* heading : {"r V", "r (a.u.)  V (Ry)", "# a = 3.61 angstrom, E_F = 8.8 eV",
                              "Hartree potential of an atom in a crystal", "# has Bohr as units"})
    EXPECT_EQ(parse_table(heading + rows).radii.size(), 4U) << heading;
}

TEST(PotentialTables, OfAnElementMustHaveItsNucleus) {
  const Scratch folder;
  folder.write("rv", "0.001 -57.9\n0.01 -56\n0.1 -40\n1 -4\n2 -0.1\n");
  EXPECT_THAT(
      [&] {
        io::parse_green_input({folder / "in.toml",
                               "structure = { lattice = 'fcc', constant = 6.7, species = 'Cu' }\n"
                               "species.Cu.potential = 'rv'\nenergies.points = [[0.5, 0.1]]"});
      },
      refuses("Does it hold r V"));
}

TEST(MustPotentials, ThatAreDamagedAreRefused) {
  EXPECT_THAT([] { parse_table(replaced(must, "    1 ", "    2 ")); },
              refuses("file:2: this line announces 2 spins"));
  EXPECT_THAT([] { parse_table(replaced(must, "    5 7", " 5000")); },
              refuses("ends after 11 of 5000"));
  EXPECT_THAT([] { parse_table(replaced(must, "-0.30D+01", "*********")); },
              refuses("file:6: r V is"));
  EXPECT_THAT([] { parse_table(replaced(must, "-0.5D+00\n", "")); },
              refuses("middle of this line"));
}

TEST(PotentialTables, AreTheSameHoweverTheyAreSaved) {
  for (const char* text :
       {"# r V\n0.5 -4\n1.0 -1.5\n1.5 -1 # a remark\n2 -0.25",
        "My potential\r\n\r\nr,V\r\n0.5,-4\r\n1.0, -1.5\r\n,\r\n1.5 ,-1\r\n2,-0.25,\r\n",
        "r (Bohr);V (Ry)\n0,5;-4\n1,0;-1,5\n;\n1,5;-1\n2;-0,25\n",
        "\"r\"\t\"V\"\r\"0,5\"\t\"-4\"\r1\t-1,5\r1,5\t-1\r2\t-0,25\r",
        "\"0,5\",\"-4\"\n\"1\",\"-1,5\"\n\"1,5\",\"-1\"\n\"2\",\"-0,25\"\n",
        "0.2D+01-0.25D+00\n0.15D+01-0.1D+01\n0.1D+01-0.15D+01\n0.5D+00-0.4D+01\n",
        "0 -1000\n.5 -4\n+1 -1.5\n1.5 -1\n2 -.25\n"}) {
    const RadialTable table = parse_table(text);
    EXPECT_THAT(table.radii, ElementsAre(0.5, 1, 1.5, 2)) << text;
    EXPECT_THAT(table.values, Pointwise(DoubleNear(1e-15), {-2.0, -1.5, -1.5, -0.5})) << text;
  }
}

TEST(PotentialTables, ThatAreAmbiguousAreRefused) {
  const std::pair<const char*, const char*> cases[] = {
      {"1 2\n2 2\n3 2\n", "found 3 rows"},
      {"1 2\n2 2\n2 2\n3 2\n", "file:3: r is 2 after 2"},
      {"1 2\n2 2 7\n", "file:2: expected two columns"},
      {"0,5,-4,1\n", "file:1: expected two columns"},
      {"1 2\n2 nan\n", "file:2: V is \"nan\""},
      {"1 2\noops 3\n", "file:2: r is \"oops\""},
      {"0.5\t-1,234\n", "both points and commas"},
      {"-4 0.5\n", "the first column is the radius"},
      {"r [Bohr], V [eV]\n1 2\n2 2\n3 2\n4 2\n", "file:1: the heading"},
      {"# r  r*V\n1 2\n2 2\n3 2\n4 2\n", "file:1: the heading"}};
  for (const auto& entry : cases)
    EXPECT_THAT([&] { parse_table(entry.first); }, refuses(entry.second));
}

TEST(PotentialTables, ADamagedRowIsNoTitleOrComment) {
  const std::string rows = "1,-4.5\n2,-3.5\n3,-2.5\n4,-1.5\n";
  for (const char* row : {"NaN,-5.5\n", "ca. 0.5 -5.5\n", "#DIV/0!;-5,5\n"}) {
    EXPECT_THAT([&] { parse_table("r,V\n" + (row + rows)); }, refuses("file:2: \"")) << row;
  }
  EXPECT_THAT([&] { parse_table(rows + "#N/A,-1.0\n"); }, refuses("whose r is not a number"));
  EXPECT_EQ(parse_table("Copper, a = 6.70\nrun 3\n# 0.5 -5.5\n" + rows).radii.size(), 4U);
}

}  // namespace
}  // namespace kokkr::test
