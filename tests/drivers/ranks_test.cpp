// The executable on several ranks, and stopped and restarted.

#include <cstdlib>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "support/commands.hpp"
#include "support/crystals.hpp"
#include "support/files.hpp"

namespace kokkr::test {
namespace {

using testing::HasSubstr;

/// Every row of the operator differs, so that ranks have much to send.
std::string glass_input(const std::array<int, 3>& cells, const std::string& rest) {
  const GreenProblem glass = well_glass(cells, 0, 1, {});
  const auto numbers = [](const Vector3& v) { return fmt::format("{}, {}, {}", v.x, v.y, v.z); };
  const Structure& structure = glass.structure;
  std::string text = fmt::format("structure.cell = [[{}], [{}], [{}]]\nstructure.atoms = [\n",
                                 numbers(structure.cell[0]), numbers(structure.cell[1]),
                                 numbers(structure.cell[2]));
  for (int site = 0; site < structure.sites(); ++site)
    text += fmt::format("['{}', {}],\n", glass.potentials.species[structure.species[site]].name,
                        numbers(structure.positions[site]));
  return text + "]\nspecies.A.well = [-2.5, -2.7]\nspecies.B.well = -2.0\nkkr.lmax = 1\n" +
         "kkr.cluster_sites = 13\n" + rest;
}

constexpr const char* two_energies =
    "kkr.zone_sites = 40\nenergies.points = [[0.4, 0.3], [0.5, 0.1]]\n";
constexpr const char* small_contour =
    "energies.contour = { temperature = 2000, points = [2, 3, 2], poles = 2, ";

class Runs : public testing::Test {
 protected:
  static std::string command(int ranks, const std::string& options) {
    return launcher(ranks) + "kokkr green in.toml --kokkos-num-threads=1 --report report.json " +
           options;
  }
  Finished run(int ranks, const std::string& options) const {
    return folder.run(command(ranks, options));
  }

  void solve_first(const std::string& input) {
    folder.write("in.toml", input);
    const Finished finished = run(1, "-o expected.h5");
    ASSERT_EQ(finished.exit_code, 0) << finished.err;
    all_flops = figure("flops");
  }

  void expect_same(int ranks, const std::string& options,
                   const std::vector<std::string>& more = {}) const {
    SCOPED_TRACE(command(ranks, options));
    const Finished finished = run(ranks, "-o out.h5 " + options);
    ASSERT_EQ(finished.exit_code, 0) << finished.err;
    std::vector<std::string> names{"green",      "dos",          "status",
                                   "zone_sites", "phase_shifts", "energies"};
    names.insert(names.end(), more.begin(), more.end());
    for (const std::string& name : names)
      EXPECT_LT(distance(Dataset(folder / "out.h5", name).values,
                         Dataset(folder / "expected.h5", name).values),
                1e-7)
          << name;
    EXPECT_EQ(finished.out.find("Re(E)", finished.out.find("spin up") + 200), std::string::npos);
    EXPECT_FALSE(fs::exists(folder / "out.h5.checkpoint"));
  }

  double figure(const char* name) const {
    return nlohmann::json::parse(contents(folder / "report.json"))[name];
  }

  /// Sends a signal once the run has saved a part.
  Finished interrupt(const std::string& signal) const {
    return folder.run(fmt::format(
        "{} & p=$!; until ls out.h5.checkpoint/part-* || ! kill -0 $p; do sleep 0.01; done "
        ">/dev/null 2>&1; kill -{} $p; wait $p",
        command(1, "-o out.h5 --restart --checkpoint-interval 0 " + small_batches), signal));
  }

  Scratch folder;
  double all_flops = 0;
  const std::string small_batches = "--memory 0.002";
};

class Ranks : public Runs {
 protected:
  void SetUp() override { KOKKR_NEEDS_RANKS(); }
};

TEST_F(Ranks, OneToFourGiveTheSameResults) {
  solve_first(glass_input({5, 4, 4}, two_energies + std::string("output.off_diagonal_sites = 3")));
  const std::vector<std::string> more{"off_diagonal/green", "off_diagonal/sites",
                                      "off_diagonal/translations"};
  expect_same(2, "", more);
  expect_same(3, small_batches, more);
  expect_same(4, "--groups 2 " + small_batches, more);
  EXPECT_NEAR(figure("flops") / all_flops, 1, 0.01);
}

TEST_F(Ranks, MayBeMoreThanTheAtoms) {
  solve_first(glass_input(
      {2, 1, 1}, "kkr.k_mesh = [3, 7, 7]\n" + std::string(small_contour) + "fermi = 0.5 }"));
  expect_same(4, "--groups 1", {"charges", "moments", "density"});
  expect_same(3, "", {"charges", "moments", "density"});
  EXPECT_EQ(figure("groups"), 3);
  solve_first(glass_input({3, 1, 1},
                          "kkr.zone_radius = 7\nkkr.barrier = 0\nenergies.points = [[0.4, "
                          "0.3]]\nstructure.sources = [2, 1]"));
  expect_same(4, "");
}

TEST_F(Ranks, WriteThePhaseShiftsAndChargesOfAPotentialPerSite) {
  solve_first(
      "structure = { lattice = 'fcc', constant = 6.9, repeat = [3, 2, 2], species = { Cu = 0.5, Zn "
      "= 0.5 }, "
      "sources = [9, 2, 7, 0, 11] }\nspecies = { Cu.per_site = true, Zn.per_site = true }\n"
      "kkr = { lmax = 1, zone_sites = 13, cluster_sites = 13 }\n" +
      std::string(small_contour) + "fermi = 0.5 }");
  expect_same(3, "--groups 1", {"charges", "density"});
  expect_same(4, "--groups 2", {"charges", "density"});
}

TEST_F(Ranks, OfALibraryUserHoldOnlyTheirOwnPotentials) {
  const auto charges = [&](int ranks) {
    return folder
        .run(launcher(ranks) + "env OMP_NUM_THREADS=1 on_ranks > all && grep site all | sort")
        .out;
  };
  const std::string alone = charges(1);
  EXPECT_THAT(alone, HasSubstr("site 35: "));
  EXPECT_EQ(charges(3), alone);
  EXPECT_EQ(folder.run("grep -c 'holding 12 of 36' all").out, "3\n");
}

TEST_F(Ranks, FitTheirNetworkAndCountANodesEnergyOnce) {
  fs::create_directories(folder / "sys/hwmon/hwmon0");
  folder.write("sys/hwmon/hwmon0/power1_input", "1000000");
  const Finished finished =
      folder.run("KOKKR_SENSORS=sys " + launcher(2) +
                 "kokkr model fit --block 1 --scale 0.01 --repeats 1 --report report.json");
  ASSERT_EQ(finished.exit_code, 0) << finished.err;
  EXPECT_THAT(contents(folder / "machine.toml"), HasSubstr("ranks_per_node = 2"));
  EXPECT_THAT(contents(folder / "machine.toml"), HasSubstr("[network]"));
  const auto report = nlohmann::json::parse(contents(folder / "report.json"));
  EXPECT_GT(report["joules"]["total"]["hwmon0 power1"], 0);
  EXPECT_LE(report["joules"]["total"]["hwmon0 power1"], report["seconds"]["total"]);  // at one watt
}

TEST_F(Ranks, EndTogetherWithOneMessage) {
  folder.write("in.toml", glass_input({2, 2, 2}, two_energies));
  folder.write("bad.toml", "[kkr]\nlmx = 1");
  const auto expect_one = [](const Finished& finished, int code, const char* words) {
    EXPECT_EQ(finished.exit_code, code);
    EXPECT_THAT(finished.err, HasSubstr(words));
    EXPECT_EQ(finished.err.find("kokkr: "), finished.err.rfind("kokkr: ")) << finished.err;
  };
  expect_one(run(3, "--groups 2"), 2, "does not divide the 3 ranks");
  expect_one(run(3, "-o absent/out.h5"), 2, "its folder does not exist");
  expect_one(run(2, ": -n 1 kokkr green bad.toml"), 2, "did you mean kkr.lmax? (on rank 2)");
  expect_one(run(2, ": -n 1 kokkr green in.toml --memory 1e-5"), 1,
             "not enough memory for one zone");
  // A link to nowhere lets the run begin, and fails its first checkpoint.
  fs::create_symlink("absent", folder / "out.h5.checkpoint");
  expect_one(run(2, "-o out.h5 : -n 1 kokkr green in.toml -o out.h5 --checkpoint-interval 0"), 1,
             "out.h5.checkpoint/part-");
}

TEST_F(Ranks, MayChangeAtEachRestart) {
  solve_first(glass_input({6, 6, 6}, two_energies));
  for (const int ranks : {3, 2})
    EXPECT_EQ(run(ranks, "-o out.h5 --restart --wall-time 0 " + small_batches).exit_code, 4);
  EXPECT_EQ(interrupt("KILL").exit_code, 128 + 9);
  expect_same(4, "--restart --groups 2");
  EXPECT_LT(figure("flops"), all_flops);
}

TEST_F(Runs, GoOnAfterAnySignal) {
  solve_first(glass_input({8, 8, 8}, two_energies));
  for (const auto& [signal, code] : {std::pair("TERM", 4), {"USR1", 4}, {"KILL", 128 + 9}}) {
    fs::remove(folder / "out.h5");
    EXPECT_EQ(interrupt(signal).exit_code, code) << signal;
    EXPECT_FALSE(fs::exists(folder / "out.h5"));
    expect_same(1, "--restart");
    EXPECT_LT(figure("flops"), all_flops);
  }
}

TEST_F(Ranks, MakeTheSameChoicesAlsoAfterAnyStop) {
  const std::string input = replaced(
      glass_input({2, 2, 1}, "kkr.precision = 0.02\nenergies.points = [[0.3, 0.6], [0.3, 0.25]]\n"),
      "kkr.cluster_sites = 13\n", "");
  for (const char* method : {"solver.method = 'auto'",
                             "solver.method = 'sqmr'\nstructure.periodic = [true, true, false]"}) {
    solve_first(input + method);
    int stops = 0;
    while (stops < 3 && run(1 + stops % 2, "-o out.h5 --restart --wall-time 0").exit_code == 4)
      ++stops;
    EXPECT_GT(stops, 0);
    expect_same(3, "--restart", {"dos_error"});
    fs::remove(folder / "out.h5");
  }
}

TEST_F(Runs, InAChainDoNothingTwice) {
  solve_first(glass_input(
      {1, 1, 2}, "kkr.zone_sites = 14\n" + std::string(small_contour) + "electrons = 14 }"));
  double flops = 0;
  int stops = 0;
  for (; run(1, "-o out.h5 --restart --wall-time 0").exit_code == 4 && stops < 100; ++stops)
    flops += figure("flops");
  EXPECT_GT(stops, 2);
  EXPECT_NEAR((flops + figure("flops")) / all_flops, 1, 1e-9);
  EXPECT_NEAR(figure("electrons"), 14, 2e-6);
  expect_same(1, "--restart", {"fermi_energy", "charges"});
  EXPECT_THAT(run(1, "-o out.h5 --restart").err, HasSubstr("complete already"));
}

TEST_F(Runs, RefuseAChangedInputAndKeepTheirCheckpoint) {
  const std::string input =
      replaced(glass_input({3, 3, 3}, two_energies), "B.well = -2.0", "B.potential = 'b.dat'");
  const std::string potential = "0.5 -2\n1 -2\n1.5 -2\n2 -2\n";
  folder.write("b.dat", potential);
  solve_first(input);
  ASSERT_EQ(run(1, "-o out.h5 --wall-time 0 " + small_batches).exit_code, 4);
  const auto expect_refusal = [&](const char* options, const char* words) {
    const Finished finished = run(1, options);
    EXPECT_EQ(finished.exit_code, 2);
    EXPECT_THAT(finished.err, HasSubstr(words));
  };
  expect_refusal("-o out.h5", "go on with --restart");
  expect_refusal("--restart", "need an output file");
  folder.write("in.toml", replaced(input, "zone_sites = 40", "zone_sites = 41"));
  expect_refusal("-o out.h5 --restart", "has changed");
  folder.write("in.toml", "# a remark\n" + replaced(input, "kkr.lmax = 1", "kkr.LMAX=1.0"));
  folder.write("b.dat", replaced(potential, "-2", "-3"));
  expect_refusal("-o out.h5 --restart", "has changed");
  folder.write("b.dat", potential);
  expect_same(1, "--restart");
}

}  // namespace
}  // namespace kokkr::test
