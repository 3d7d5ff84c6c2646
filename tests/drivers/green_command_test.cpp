// The executable, as a job script runs it.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "support/files.hpp"

namespace kokkr::test {
namespace {

using nlohmann::json;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* input = R"([structure]
lattice = "hcp"
constant = 5.5
species = "A<&"
[species."A<&"]
well = -2.7
[kkr]
lmax = 1
zone_sites = 57
[energies]
points = [[0.45, 0.16], [0.6, 0.1], [0.7, 0.1]]
)";

class GreenCommand : public testing::Test {
 protected:
  Finished run(const std::string& text, const std::string& options = "-o out.h5") const {
    folder.write("in.toml", text);
    return folder.run("kokkr green in.toml " + options);
  }
  Dataset output(const std::string& name) const { return {folder / "out.h5", name}; }
  json report() const { return json::parse(contents(folder / "report.json")); }

  Scratch folder;
};

TEST_F(GreenCommand, WritesTheDocumentedFiles) {
  const Finished finished =
      run(input, "-o out.h5 --plot dos.svg --report report.json --kokkos-num-threads=1");
  ASSERT_EQ(finished.exit_code, 0) << finished.err;
  EXPECT_THAT(folder.names(), ElementsAre("dos.svg", "in.toml", "out.h5", "report.json"));
  EXPECT_EQ(attribute(folder / "out.h5", "format_version"), "1");
  EXPECT_EQ(attribute(folder / "out.h5", "input"), input);
  EXPECT_THAT(attribute(folder / "out.h5", "build"), HasSubstr("host_threads: 1"));
  EXPECT_THAT(output("energies").values,
              ElementsAre(Scalar(0.45, 0.16), Scalar(0.6, 0.1), Scalar(0.7, 0.1)));
  EXPECT_THAT(output("sites").values, ElementsAre(0.0, 1.0));
  EXPECT_THAT(output("green").shape, ElementsAre(1, 3, 2, 4, 4));
  EXPECT_THAT(output("dos").shape, ElementsAre(1, 3, 2, 2));
  EXPECT_THAT(output("phase_shifts").shape, ElementsAre(1, 3, 1, 2));
  EXPECT_THAT(output("structure/positions").shape, ElementsAre(2, 3));
  for (const char* name : {"residual", "applications", "status", "error_estimate"}) {
    EXPECT_THAT(output(name).shape, ElementsAre(1, 3, 2)) << name;
  }
  EXPECT_THAT(output("status").values, Each(0.0));
  EXPECT_THAT(finished.out, HasSubstr(std::to_string(output("dos").values[1].real())));
  EXPECT_THAT(contents(folder / "dos.svg"), HasSubstr("A&#60;&#38;"));
  EXPECT_EQ(report()["status"], "converged");
  EXPECT_GT(report()["flops"], 0);
  EXPECT_GT(report()["seconds"]["solve"], 0);
}

TEST_F(GreenCommand, GivesTheSameBitsOnAnyNumberOfThreads) {
  ASSERT_EQ(run(input, "-o out.h5 --kokkos-num-threads=1").exit_code, 0);
  const Values serial = output("green").values;
  ASSERT_EQ(run(input, "-o out.h5 --kokkos-num-threads=2").exit_code, 0);
  EXPECT_EQ(output("green").values, serial);
}

TEST_F(GreenCommand, CanLeaveOutTheGreenBlocks) {
  ASSERT_EQ(run(input + std::string("[output]\ngreen = false")).exit_code, 0);
  EXPECT_THAT(output("dos").shape, ElementsAre(1, 3, 2, 2));
  EXPECT_ANY_THROW(output("green"));
}

TEST_F(GreenCommand, NotConvergedIsExit3WithTheResults) {
  const Finished finished =
      run(input + std::string("[solver]\nmax_iterations = 2"), "-o out.h5 --report report.json");
  EXPECT_EQ(finished.exit_code, 3);
  EXPECT_THAT(finished.out, HasSubstr("not converged: iteration limit"));
  EXPECT_THAT(output("status").values, Each(1.0));
  EXPECT_GT(output("residual").values[0].real(), 1e-3);
  EXPECT_EQ(report()["status"], "not converged");
}

TEST_F(GreenCommand, BadInputIsExit2AndHarmsNoOlderOutput) {
  folder.write("out.h5", "old");
  const Finished finished =
      run(replaced(input, "zone_sites", "zone_site"), "-o out.h5 --report report.json");
  EXPECT_EQ(finished.exit_code, 2);
  EXPECT_THAT(
      finished.err,
      HasSubstr("in.toml:9: kkr.zone_site is not a valid key; did you mean kkr.zone_sites?"));
  EXPECT_EQ(contents(folder / "out.h5"), "old");
  EXPECT_EQ(report()["status"], "bad input");
}

TEST_F(GreenCommand, BadArgumentsAreExit2) {
  for (const char* options :
       {"--nonsense", "-o absent/out.h5", "-o .", "-o in.toml", "--report in.toml",
        "-o out.h5 --wall-time nan", "-o out.h5 --checkpoint-interval nan", "--memory nan",
        "-o a --plot a"}) {
    EXPECT_EQ(run(input, options).exit_code, 2) << options;
    EXPECT_EQ(contents(folder / "in.toml"), input);
  }
  for (const char* command : {"kokkr", "kokkr gren", "kokkr green", "kokkr green absent.toml"}) {
    EXPECT_EQ(folder.run(command).exit_code, 2) << command;
  }
}

TEST_F(GreenCommand, AJobTooLargeIsExit1) {
  const Finished finished =
      run(replaced(replaced(input, "57", "10000000"), "lmax = 1", "lmax = 7"));
  EXPECT_EQ(finished.exit_code, 1);
  EXPECT_THAT(finished.err, HasSubstr("not enough memory for one zone"));
}

TEST_F(GreenCommand, AFullDiskIsExit1AndHarmsNoOlderOutput) {
  folder.write("out.h5", "old");
  folder.write("in.toml", input);
  const Finished finished = folder.run("ulimit -f 8; kokkr green in.toml -o out.h5");
  EXPECT_EQ(finished.exit_code, 1);
  EXPECT_THAT(finished.err, HasSubstr("cannot write out.h5: File too large"));
  EXPECT_EQ(contents(folder / "out.h5"), "old");
  EXPECT_THAT(folder.names(), ElementsAre("in.toml", "out.h5"));
}

TEST_F(GreenCommand, TheCopperExampleShowsTheDBand) {
  ASSERT_EQ(run(contents("drivers/examples/copper.toml")).exit_code, 0);
  const Values energies = output("energies").values;
  const Values dos = output("dos").values;
  double in_band = 0;
  double outside = 0;
  for (int k = 0; k < count(energies); ++k) {
    const double states = dos[4 * k + 2].real() * (energies[1] - energies[0]).real();
    (std::abs(energies[k].real() - 0.55) < 0.25 ? in_band : outside) += states;
  }
  EXPECT_NEAR(in_band, 8.5, 1);  // of ten, the rest being outside the sphere or broadened away
  EXPECT_LT(outside, 1.5);
}

TEST(InfoCommand, NamesTheBuild) {
  const Finished finished = Scratch().run("kokkr info");
  EXPECT_EQ(finished.exit_code, 0);
  EXPECT_THAT(finished.out, testing::StartsWith("version"));
  for (const char* fact : {"kokkos", "back_end", "tile", "vector_bits"})
    EXPECT_THAT(finished.out, HasSubstr(fact));
}

}  // namespace
}  // namespace kokkr::test
