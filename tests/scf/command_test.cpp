#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "support/commands.hpp"
#include "support/files.hpp"

namespace kokkr::test {
namespace {

using testing::HasSubstr;

class ScfCommand : public testing::Test {
 protected:
  static std::string command(int ranks, const std::string& options) {
    return launcher(ranks) + "kokkr scf in.toml --kokkos-num-threads=1 --report report.json " +
           options;
  }

  Finished must_run(const std::string& line) const {
    Finished finished = folder.run(line);
    EXPECT_EQ(finished.exit_code, 0) << line << finished.err;
    return finished;
  }

  Values read(const char* file, const char* name) const {
    return Dataset(folder / file, name).values;
  }

  void expect_as_first(const std::string& line) const {
    must_run(line);
    for (const char* name : {"total_energy", "fermi_energy", "electrons", "potential"})
      EXPECT_LT(distance(read("out.h5", name), read("first.h5", name)), 1e-6) << line << name;
    EXPECT_EQ(read("out.h5", "history/energy").size(), read("first.h5", "history/energy").size())
        << line;
    EXPECT_FALSE(fs::exists(folder / "out.h5.checkpoint"));
  }

  const std::string alloy =
      "structure = { lattice = 'fcc', constant = 7.8, repeat = [1, 2, 3], species = { Al = 0.5, Mg "
      "= 0.5 }, seed = 2 }\n"
      "kkr = { lmax = 1, zone_sites = 19, cluster_sites = 13 }\n[scf]\ntemperature = "
      "8000\ntolerance = 1e-4\n";
  const std::string sodium =
      "structure = { lattice = 'bcc', constant = 8, species = 'Na' }\nkkr.lmax = "
      "1\n[scf]\ntemperature = 3000\n";
  const Scratch folder;
};

TEST_F(ScfCommand, OneToFourRanksAgree) {
  KOKKR_NEEDS_RANKS();
  folder.write("in.toml", alloy);
  must_run(command(1, "-o first.h5"));
  for (const auto& [ranks, groups] : {std::pair(2, 1), {3, 3}, {4, 2}})
    expect_as_first(command(ranks, fmt::format("-o out.h5 --groups {}", groups)));
}

TEST_F(ScfCommand, GoesOnAfterStopsAndKills) {
  folder.write("in.toml", alloy);
  const Finished first = must_run(command(1, "-o first.h5"));
  const std::string options = "-o out.h5 --restart --checkpoint-interval 0 ";
  EXPECT_EQ(folder.run(command(1, options + "--wall-time 0 --memory 3e-4")).exit_code, 4);
  EXPECT_THAT(folder.run(command(1, "-o out.h5")).err, HasSubstr("go on with --restart"));
  // It is killed when it has printed its third iteration.
  folder.run("mkfifo lines; " + command(1, options) +
             "> lines & head -4 lines > /dev/null; kill -KILL $!; wait");
  ASSERT_FALSE(fs::exists(folder / "out.h5"));
  expect_as_first(command(mpiexec().empty() ? 1 : 2, options));

  const Finished again = must_run(command(1, "-o first.h5 --restart"));
  EXPECT_THAT(again.err, HasSubstr("complete already"));
  EXPECT_EQ(again.out, first.out);
  EXPECT_EQ(nlohmann::json::parse(contents(folder / "report.json"))["iterations"],
            read("first.h5", "history/energy").size());
}

TEST_F(ScfCommand, ThatRunsOutOfIterationsIsGoodForAStartOnly) {
  folder.write("in.toml", sodium + "max_iterations = 2");
  EXPECT_EQ(folder.run(command(1, "-o first.h5")).exit_code, 3);
  folder.write("green.toml", "from = 'first.h5'\nenergies.points = [[0.2, 0.1]]");
  EXPECT_THAT(folder.run("kokkr green green.toml").err, HasSubstr("has not converged"));
  folder.write("in.toml",
               replaced(sodium, "constant = 8", "constant = 8.1") + "start = 'first.h5'");
  must_run(command(1, "-o out.h5"));
}

TEST_F(ScfCommand, GivesPotentialsForGreenAndForOtherCodes) {
  folder.write("in.toml", sodium);
  must_run(command(1, "-o na.h5 --juelich na.pot --plot dos.svg"));
  EXPECT_THAT(contents(folder / "dos.svg"), HasSubstr("E - E_F"));

  const std::string rest =
      "kkr = { lmax = 1, k_mesh = [4, 1, 1] }\nenergies.points = [[0, 0.05]]\n";
  folder.write("own.toml", "from = 'na.h5'\n" + rest +
                               "energies.relative_to_fermi = true\nbands = { path = [[0, 0, 0], "
                               "[0.75, 0, 0]], points = 4 }");
  must_run("kokkr green own.toml -o own.h5 --plot bands.svg");
  EXPECT_THAT(contents(folder / "bands.svg"), HasSubstr("Bloch spectral function"));
  const Scalar fermi = read("na.h5", "fermi_energy")[0];
  EXPECT_EQ(read("own.h5", "energies")[0], fermi + Scalar(0, 0.05));
  const Values dos = read("own.h5", "dos");
  const Values bands = read("own.h5", "spectral_function");
  EXPECT_NEAR(std::accumulate(bands.begin(), bands.end(), Scalar()).real() / 4,
              (dos[0] + dos[1]).real(), 1e-8);

  folder.write("other.toml", sodium.substr(0, sodium.find("kkr.")) +
                                 "species.Na.potential = 'na.pot'\n" +
                                 replaced(rest, "[[0,", fmt::format("[[{},", fermi.real())));
  must_run("kokkr green other.toml -o other.h5");
  EXPECT_LT(distance(read("other.h5", "dos"), dos), 1e-4);
  folder.write("in.toml", "species.Na.potential = 'na.pot'\n" + sodium);
  must_run(command(1, "-o out.h5"));
  EXPECT_LT(distance(read("out.h5", "total_energy"), read("na.h5", "total_energy")), 1e-5);
}

}  // namespace
}  // namespace kokkr::test
