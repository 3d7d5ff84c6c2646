#include <kokkr/formats/structure_file.hpp>
#include <kokkr/input/commands.hpp>

#include "support/errors.hpp"
#include "support/files.hpp"

namespace kokkr::test {
namespace {

using testing::ElementsAre;

constexpr const char* xyz = R"(2
Lattice="4 0 0 0 5 0 1 0 6" Properties=species:S:1:pos:R:3
Cu 0 0 0
Zr 2.5 1.25 3
)";

constexpr const char* poscar = R"(Cu Zr
2.0
2 0 0
0 2.5 0
0.5 0 3
Cu Zr
1 1
Direct
0 0 0
0.5 0.25 0.5
)";

void expect_the_pair(const std::string& text) {
  SCOPED_TRACE(text);
  const io::NamedStructure atoms = io::parse_structure({"file", text});
  EXPECT_THAT(atoms.names, ElementsAre("Cu", "Zr"));
  EXPECT_THAT(atoms.structure.species, ElementsAre(0, 1));
  EXPECT_THAT(atoms.structure.periodic, testing::Each(true));
  EXPECT_LT(length(atoms.structure.cell[2] - io::angstrom * Vector3{1, 0, 6}), 1e-12);
  EXPECT_LT(length(atoms.structure.positions.at(1) - io::angstrom * Vector3{2.5, 1.25, 3}), 1e-12);
}

TEST(StructureFiles, AreTheSameHoweverTheyAreSaved) {
  for (const std::string& text :
       {std::string(xyz), "a title\r\n\r\n" + std::string(xyz) + "\n\n", replaced(xyz, "Cu", "CU"),
        replaced(xyz, "Zr", "40"), replaced(xyz, "Lattice=\"", "#lattice = \" "),
        replaced(xyz, "=species", "=id:I:1:species"),
        replaced(xyz, "\"4 0 0 0 5 0 1 0 6\"", "[[4, 0, 0], [0, 5, 0], [1, 0, 6]] pbc=[T, T, T]"),
        std::string("2\nProperties=id:I:1:pos:R:3:species:S:1 Lattice='4 0 0 0 5 0 1 0 6'\n1 0 0 0 "
                    "cu\n2\t2.5\t1.25\t3D0\tzr"),
        std::string(poscar), replaced(poscar, "Cu Zr\n2.0", "\n-120 ! volume"),
        replaced(poscar, "Cu Zr\n", "7\n"), replaced(poscar, "2.0", "2 2 2"),
        replaced(poscar, "Cu Zr\n1", "1"), replaced(poscar, "Cu Zr\n1", "Cu_pv/6a2f Zr_sv\n1"),
        replaced(replaced(poscar, "Direct", "selective dynamics\ncartesian"), "0.5 0.25 0.5",
                 "1.25 0.625 1.5 T T F\n\n0 0 0")}) {
    expect_the_pair(text);
  }
}

TEST(StructureFiles, WithoutALatticeAreFree) {
  for (const char* comment : {"", "water", "H 1 2 3", "10 10 10"}) {
    const Structure structure =
        io::parse_structure({"file", fmt::format("2\n{}\nO 0 0 0\nH 0 0 1\n", comment)}).structure;
    EXPECT_TRUE(structure.is_free());
    EXPECT_DOUBLE_EQ(structure.positions.at(1).z, io::angstrom) << comment;
  }
  EXPECT_THAT(
      io::parse_structure({"file", replaced(xyz, "Prop", "pbc=\"T T F\" Prop")}).structure.periodic,
      ElementsAre(true, true, false));
}

TEST(StructureFiles, ThatAreDamagedAreRefused) {
  const std::pair<std::string, const char*> cases[] = {
      {"", "neither XYZ"},
      {replaced(xyz, "2\n", "3\n"), "ends after 2 of 3 atoms"},
      {replaced(xyz, "2\n", "99999999999\n"), "the number of atoms is"},
      {std::string(xyz) + xyz, "file:5: the file goes on"},
      {replaced(xyz, "2.5", "2,5"), "file:4: x is \"2,5\""},
      {replaced(xyz, " 3\n", "\n"), "file:4: z is missing"},
      {replaced(xyz, " 0 6", " 0"), "nine numbers"},
      {replaced(xyz, "Cu 0 0 0", "Cu 0 0 0 0"), "names 4 columns"},
      {replaced(poscar, "0 2.5 0", "0 2.5"), "file:4: z is missing"},
      {replaced(poscar, "2.0", "0"), "the scale must be"},
      {replaced(poscar, "1 1", "1"), "1 counts of atoms for 2 species"},
      {replaced(poscar, "1 1", "1 2"), "ends before all its atoms"},
      {replaced(replaced(poscar, "Cu Zr\n1", "1"), "Cu Zr", "an alloy"), "no names"},
      {replaced(poscar, "Direct\n", ""), "Direct or Cartesian"}};
  for (const auto& entry : cases)
    EXPECT_THAT([&] { io::parse_structure({"file", entry.first}); }, refuses(entry.second));
}

detail::GreenProblem with_structure(const std::string& lines, const fs::path& folder = "") {
  return io::parse_green_input(
             {folder / "in.toml", "energies.points = [[0.5, 0.1]]\n[structure]\n" + lines})
      .problem;
}

TEST(Structures, ComeFromAListOfAtoms) {
  const detail::GreenProblem problem = with_structure(
      "constant = 6\ncell = [[1, 0, 0], [0, 1, 0], [0, 0, 2]]\nfractional = true\nrepeat = [2, 1, "
      "1]\n"
      "atoms = [['Cs', 0, 0, 0], ['cl', 0.5, 0.5, 0.25]]\nperiodic = [true, true, "
      "false]\nempty_spheres = false");
  EXPECT_THAT(problem.structure.species, ElementsAre(0, 1, 0, 1));
  EXPECT_LT(length(problem.structure.positions[3] - Vector3{9, 3, 3}), 1e-12);
  EXPECT_EQ(problem.potentials.species[1].atomic_number, 17);
  EXPECT_NEAR(problem.potentials.species[1].radius, 0.5527 * std::sqrt(27), 1e-12);
}

TEST(Structures, MayBeRandomAlloysWithVacancies) {
  const detail::GreenProblem problem = with_structure(
      "lattice = 'fcc'\nconstant = 7\nrepeat = [5, 2, 2]\nspecies = { Cu = 0.9, hole = 0.1 "
      "}\n[species.hole]\nvacancy = true");
  EXPECT_EQ(std::count(problem.structure.species.begin(), problem.structure.species.end(), 1), 2);
  EXPECT_EQ(std::get<SquareWell>(problem.potentials.species[1].potential(0)).height, 0);
}

TEST(Structures, ThatAreImpossibleAreRefused) {
  const std::pair<const char*, const char*> cases[] = {
      {"atoms = [['Cu', 0, 0, 0], ['Al', 5, 0, 0], ['Zn', 0, 0.01, 0]]", "sites 0 (Cu) and 2 (Zn)"},
      {"cell = [[5, 0, 0], [0, 5, 0], [0, 0, 5]]\natoms = [['Cu', 0, 0, 0], ['Zn', 5, 0, 0]]",
       "across the cell's boundary"},
      {"cell = [[5, 0, 0], [0, 5, 0], [5, 5, 0]]\natoms = [['Cu', 0, 0, 0]]", "flat"},
      {"atoms = [['Cu', 0, 0, 0]]\nperiodic = true", "missing, flat"},
      {"atoms = [['Cu', 0, 0, 0]]\nrepeat = [2, 1, 1]", "needs a cell"},
      {"atoms = [['Cu', 0, 0, 0]]\nlattice = 'sc'", "exclude each other"},
      {"lattice = 'sc'\nconstant = 5\nspecies = { Cu = 70, Zn = 30 }", "from 0 to 1"},
      {"lattice = 'sc'\nconstant = 5\nspecies = { Cu = 0.7, Zn = 0.2 }", "add up to 0.9"},
      {"file = 'absent.xyz'", "absent.xyz: cannot read"},
      {"", "needs a lattice, atoms or a file"}};
  for (const auto& entry : cases)
    EXPECT_THAT([&] { with_structure(entry.first); }, refuses(entry.second));
}

TEST(Structures, TheGlassLoads) {
  KOKKR_NEEDS(reference_data("kkr/glass"));
  const Structure glass = with_structure("file = 'Cu8640Zr4860.xyz'\nempty_spheres = false",
                                         reference_data("kkr/glass"))
                              .structure;
  EXPECT_EQ(glass.sites(), 13500);
  EXPECT_EQ(std::count(glass.species.begin(), glass.species.end(), 1), 4860);
  EXPECT_NEAR(glass.cell[1].y, 59.80674744 * io::angstrom, 1e-9);
}

}  // namespace
}  // namespace kokkr::test
