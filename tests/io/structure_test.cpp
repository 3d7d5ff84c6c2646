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

constexpr const char* lammps_data = R"(LAMMPS data file, units = metal
2 atoms
2 atom types
-1 3 xlo xhi
0 5 ylo yhi
0 6 zlo zhi
0 1 0 xy xz yz

Masses

1 63.546 # Cu
2 91.224 # Zr

Atoms # atomic

7 2 2.5 1.25 3 0 0 0
3 1 0 0 0 0 0 0

Velocities

7 0 0 0
3 0 0 0
)";

constexpr const char* dump = R"(ITEM: TIMESTEP
100
ITEM: NUMBER OF ATOMS
2
ITEM: BOX BOUNDS xy xz yz pp pp pp
0 5 0
0 5 1
0 6 0
ITEM: ATOMS id type element xs ys zs
2 2 Zr 0.5 0.25 0.5
1 1 Cu 0 0 0
)";

void expect_the_pair(const std::string& text, const io::StructureChoices& choices = {}) {
  SCOPED_TRACE(text);
  const io::NamedStructure atoms = io::parse_structure({"file", text}, choices);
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
                 "1.25 0.625 1.5 T T F\n\n0 0 0\n0 0 0")}) {
    expect_the_pair(text);
  }
}

TEST(StructureFiles, OfXyzHaveACommentThatIsParsed) {
  for (const std::string& text :
       {replaced(xyz, "Lattice", R"(note="was \" pbc=[1,1,0] lattice=3" Lattice)"),
        replaced(xyz, "Lattice", "\"Lattice\""), replaced(xyz, "Lattice", "Bob's step=1,Lattice"),
        replaced(xyz, "Lattice=", "Lattice "), replaced(xyz, "Prop", "pbc=T Prop"),
        replaced(xyz, "\"4 0 0 0 5 0 1 0 6\"", "[ [4, 0, 0], [0, 5, 0], [1, 0, 6] ]"),
        std::string(xyz) + "\nRelaxed in 3 steps.\n",
        std::string("2\nLattice: 4 0 0 0 5 0 1 0 6\n0 0 0 Cu\n2.5 1.25 3 Zr\n"),
        std::string("2\n\n1 Cu 0 0 0\n2 Zr 2.5 1.25 3\nVEC1 4 0 0\nVEC2 0 5 0\nVEC3 1 0 6\n")})
    expect_the_pair(text);
  EXPECT_THAT(
      io::parse_structure({"file", replaced(xyz, "Prop", "pbc=T F T Prop")}).structure.periodic,
      ElementsAre(true, false, true));
}

TEST(StructureFiles, OfVaspMayBeWrappedOrLabelled) {
  std::string names;
  std::string counts;
  for (int k = 0; k < 19; ++k) std::tie(names, counts) = std::pair(names + " Ni", counts + " 0");
  expect_the_pair(replaced(poscar, "Cu Zr\n1 1", "Cu" + names + "\nZr\n1" + counts + "\n1"));
  const std::string unnamed = replaced(replaced(poscar, "Cu Zr\n1", "1"), "Cu Zr", "Zr Cu");
  expect_the_pair(
      replaced(replaced(unnamed, "\n0 0 0", "\n0 0 0 Cu1"), "0.25 0.5", "0.25 0.5 ! Zr"));
  expect_the_pair(unnamed, {{}, {"Cu", "Zr"}});
}

TEST(StructureFiles, OfLammpsAreInTheOrderOfTheirIds) {
  const std::string charged =
      replaced(replaced(replaced(lammps_data, " # atomic", ""), "7 2 2.5", "7 2 -0.4 2.5"), "3 1 0",
               "3 1 0.4 0");
  for (const std::string& text :
       {std::string(lammps_data), charged, std::string(dump),
        replaced(replaced(dump, "xs ys zs", "zu yu xu"), "0.5 0.25 0.5", "3 1.25 2.5")})
    expect_the_pair(text);
  EXPECT_THAT(
      io::parse_structure({"file", replaced(dump, "pp pp pp", "pp fs pp")}).structure.periodic,
      ElementsAre(true, false, true));
}

TEST(StructureFiles, ThatOnlyNumberTheirSpeciesNeedTypes) {
  for (const std::string& text : {replaced(replaced(xyz, "Cu", "1"), "Zr", "2"),
                                  replaced(replaced(lammps_data, "# Cu", ""), "# Zr", ""),
                                  replaced(replaced(dump, "Cu", "C"), "Zr", "C")}) {
    EXPECT_THAT([&] { io::parse_structure({"file", text}); }, refuses("structure.types")) << text;
    EXPECT_THAT(
        [&] {
          io::parse_structure({"file", text}, {{}, {"Cu"}});
        },
        refuses("the types 1 to 1"))
        << text;
    expect_the_pair(text, {{}, {"Cu", "Zr"}});
  }
}

TEST(StructureFiles, WithSeveralFramesNeedAChoice) {
  const std::string frame = replaced(poscar, "Direct", "Direct configuration=  1");
  for (const std::string& text :
       {replaced(xyz, "2.5", "2.1") + xyz, replaced(dump, "0.25", "0.3") + dump,
        replaced(frame, "2.0", "2.1") + frame,
        replaced(frame, "0.25", "0.3") + frame.substr(frame.find("Direct"))}) {
    EXPECT_THAT([&] { io::parse_structure({"file", text}); }, refuses("holds 2 frames")) << text;
    EXPECT_THAT([&] { io::parse_structure({"file", text}, {2}); }, refuses("frame is 2")) << text;
    expect_the_pair(text, {1});
    expect_the_pair(text, {-1});
  }
}

#ifdef KOKKR_WITH_GEMMI
TEST(StructureFiles, OfCifAreFilledInByTheirSymmetry) {
  const std::string cif =
      "# magnesium\ndata_Mg\n_cell_length_a 3.2(1)\n_cell_length_b 3.2\n_cell_length_c "
      "5.2\n_cell_angle_gamma 120\n"
      "_symmetry_space_group_name_H-M 'P 63/m m c'\nloop_\n_atom_site_label\n_atom_site_occupancy\n"
      "_atom_site_fract_x\n_atom_site_fract_y\n_atom_site_fract_z\nMg1 1.0 0.3333 0.6667 0.25\n";
  for (const std::string& text :
       {cif, "a title\n" + cif, cif + "Mg2 1 0.6667 0.3333 0.75\n",
        replaced(cif, "space_group_name_H-M 'P 63/m m c'", "Int_Tables_number 194")}) {
    const io::NamedStructure atoms = io::parse_structure({"file", text});
    EXPECT_THAT(atoms.names, ElementsAre("Mg"));
    ASSERT_EQ(atoms.structure.sites(), 2);
    EXPECT_NEAR(std::abs(atoms.structure.positions[0].y - atoms.structure.positions[1].y) * 3,
                1.6 * std::sqrt(3) * io::angstrom, 1e-12);
    EXPECT_NEAR(atoms.structure.positions[0].y + atoms.structure.positions[1].y,
                1.6 * std::sqrt(3) * io::angstrom, 1e-12);
  }
  const std::string listed =
      cif + "loop_\n_symmetry_equiv_pos_as_xyz\nx,y,z\n'x, y, z+1/2'\n-x,-y,-z\n";
  EXPECT_EQ(io::parse_structure({"file", listed}).structure.sites(), 3);
  const std::pair<std::string, const char*> cases[] = {
      {replaced(cif, "1.0", "0.5"), "occupancy 0.5"},
      {replaced(cif, "P 63/m m c", "F d -3 m"), "two choices of origin"},
      {replaced(cif, "P 63", "Q 63"), "is unknown"},
      {replaced(cif, " 0.25", ""), "not valid CIF"},
      {cif + replaced(cif, "data_Mg", "data_2"), "holds 2 frames"}};
  for (const auto& entry : cases)
    EXPECT_THAT([&] { io::parse_structure({"file", entry.first}); }, refuses(entry.second));
}
#endif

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
      {replaced(xyz, "2\n", "1\n"), "file:4: more atoms follow"},
      {"2\n\nCu 1 0 0 0\nZr 2 2.5 1.25 3\n", "may be an id"},
      {"2\ncell 4 5 6\nCu 0 0 0\nZr 2.5 1.25 3\n", "seems to give a cell"},
      {replaced(poscar, "1 1", "1 0"), "more positions follow"},
      {replaced(replaced(poscar, "\n0 0 0", "\n0 0 0 Zr"), "0.25 0.5", "0.25 0.5 Cu"),
       "labelled Zr"},
      {replaced(lammps_data, "2 atoms", "1 atoms"), "more atoms follow"},
      {replaced(lammps_data, "metal", "lj"), "the units are"},
      {replaced(dump, "1 1 Cu 0 0 0\n", ""), "ends after 1 of 2"},
      {replaced(xyz, "2.5", "2,5"), "file:4: x is \"2,5\""},
      {replaced(xyz, " 3\n", "\n"), "file:4: z is missing"},
      {replaced(xyz, " 0 6", " 0"), "nine numbers"},
      {replaced(xyz, "Cu 0 0 0", "Cu 0 0 0 0"), "names 4 columns"},
      {replaced(poscar, "0 2.5 0", "0 2.5"), "file:4: z is missing"},
      {replaced(poscar, "2.0", "0"), "the scale must be"},
      {replaced(poscar, "1 1", "1"), "1 counts of atoms for 2 species"},
      {replaced(poscar, "1 1", "1 2"), "ends before all its atoms"},
      {replaced(replaced(poscar, "Cu Zr\n1", "1"), "Cu Zr", "an alloy"), "structure.types"},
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

TEST(Structures, InAVerySkewCellGetAnUprightOne) {
  const Structure structure =
      with_structure("cell = [[5, 0, 0], [200, 5, 0], [150, 250, 5]]\natoms = [['Cu', 0, 0, 0]]")
          .structure;
  for (const Vector3& vector : structure.cell) EXPECT_NEAR(length(vector), 5, 1e-12);
  EXPECT_NEAR(structure.volume(), 125, 1e-9);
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
