// No run loses work, mixes it, or harms a file.
#include <fstream>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <kokkr/text/output_file.hpp>

#include "support/commands.hpp"
#include "support/files.hpp"

namespace kokkr::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Safety : public testing::Test {
 protected:
  Safety() { folder.write("in.toml", input); }

  Finished green(const std::string& options) const {
    return folder.run("kokkr green in.toml " + options);
  }

  /// In place of the first bytes of these values.
  static void zero(const fs::path& file, const Values& values) {
    std::string bytes = contents(file);
    const std::size_t at = bytes.find(std::string(reinterpret_cast<const char*>(values.data()), 8));
    ASSERT_NE(at, std::string::npos);
    std::ofstream(file, std::ios::binary) << bytes.replace(at, 64, 64, '\0');
  }

  const std::string input =
      "structure = { lattice = 'sc', constant = 5, species = { A = 0.5, B = 0.5 }, repeat = [2, 1, "
      "1] }\n"
      "species.A.well = -1\nspecies.B.well = -0.7\nkkr = { lmax = 1, zone_sites = 7, cluster_sites "
      "= 7 }\n"
      "energies.line = { from = 0.3, to = 0.9, count = 6, broadening = 0.3 }";
  const Scratch folder;
};

TEST_F(Safety, AFinishedJobGivesAllItsResultsAgain) {
  const std::string contour =
      input.substr(0, input.find("energies")) +
      "energies.contour = { bottom = -2, fermi = 0.3, points = [2, 2, 2], poles = 2 }";
  for (const std::string& text : {input, contour}) {
    folder.write("in.toml", text);
    const std::string options = "-o out.h5 --restart --plot p.svg --report r.json";
    const Finished first = green(options);
    ASSERT_EQ(first.exit_code, 0) << first.err;
    const std::string plot = contents(folder / "p.svg");
    const auto report = nlohmann::json::parse(contents(folder / "r.json"));
    folder.write("p.svg", "stale");
    const Finished second = green(options);
    EXPECT_THAT(second.err, HasSubstr("complete already"));
    EXPECT_EQ(second.out, first.out);
    EXPECT_EQ(contents(folder / "p.svg"), plot);
    const auto again = nlohmann::json::parse(contents(folder / "r.json"));
    for (const char* key : {"blocks", "applications", "flops", "choices", "error_over_precision"})
      EXPECT_EQ(again.at(key), report.at(key)) << key;
  }
}

TEST_F(Safety, DamagedWorkIsDoneAgain) {
  ASSERT_EQ(green("-o twin.h5").exit_code, 0);
  const Values right = Dataset(folder / "twin.h5", "green").values;
  ASSERT_EQ(green("-o out.h5 --wall-time 0 --memory 1e-4").exit_code, 4);
  const fs::path part = *fs::directory_iterator(folder / "out.h5.checkpoint");
  zero(part, Dataset(part, "values").values);
  EXPECT_THAT(green("-o out.h5 --restart").err, HasSubstr("parts are damaged"));
  EXPECT_LT(distance(Dataset(folder / "out.h5", "green").values, right), 1e-6);

  zero(folder / "twin.h5", right);
  EXPECT_EQ(green("-o twin.h5 --restart").exit_code, 0);
  EXPECT_LT(distance(Dataset(folder / "twin.h5", "green").values, right), 1e-6);
}

TEST_F(Safety, ADamagedSystemIsRefused) {
  ASSERT_EQ(green("--save-system a.h5").exit_code, 0);
  zero(folder / "a.h5", Dataset(folder / "a.h5", "A/values").values);
  EXPECT_THAT(folder.run("kokkr solve a.h5").err, HasSubstr("checksum"));
}

TEST_F(Safety, ASecondRunOnAnOutputIsRefused) {
  const std::string without_locks =
      fmt::format("LD_PRELOAD={} ASAN_OPTIONS=verify_asan_link_order=0 ",
                  (library_folder() / "libkokkr-no-locks.so").string());
  {
    const io::OutputClaim claim(folder / "out.h5");
    for (const std::string& start : {std::string(), without_locks}) {
      const Finished finished = folder.run(start + "kokkr green in.toml -o ./out.h5");
      EXPECT_EQ(finished.exit_code, 2);
      EXPECT_THAT(finished.err, HasSubstr("another run is writing"));
    }
  }
  EXPECT_THAT(folder.names(), ElementsAre("in.toml"));
}

// The run waits for its input, with the output claimed.
TEST_F(Safety, SignalsLeaveNothingBehindAndKillsBlockNothing) {
  const std::string until_claimed =
      "mkfifo pipe; kokkr solve pipe -o out.h5 & exec 3>pipe; rm pipe; ";
  folder.run(until_claimed + "kill -TERM $!; wait");
  EXPECT_THAT(folder.names(), ElementsAre("in.toml"));
  folder.run(until_claimed + "kill -KILL $!; wait");
  EXPECT_EQ(folder.names().size(), 2U);
  std::ofstream(io::hidden_beside(folder / "out.h5", "part")) << "half";
  EXPECT_EQ(green("-o out.h5").exit_code, 0);
  EXPECT_THAT(folder.names(), ElementsAre("in.toml", "out.h5"));
}

TEST_F(Safety, FilesKeepTheirModeAndTheirProtection) {
  fs::permissions(folder.write("out.h5", "old"), fs::perms(0444));
  EXPECT_THAT(green("-o out.h5").err, HasSubstr("write-protected"));
  EXPECT_EQ(contents(folder / "out.h5"), "old");
  fs::permissions(folder / "out.h5", fs::perms(0660));
  EXPECT_EQ(green("-o out.h5").exit_code, 0);
  EXPECT_EQ(fs::status(folder / "out.h5").permissions(), fs::perms(0660));
}

TEST_F(Safety, TheReportOfAFailureReplacesOnlyAReport) {
  ASSERT_EQ(green("--report r.json").exit_code, 0);
  folder.write("in.toml",
               replaced(replaced(input, "well = -1", "potential = 'a.dat'"), "lmax", "lmaks"));
  folder.write("a.dat", "1 2\n");
  EXPECT_EQ(green("--report a.dat").exit_code, 2);
  EXPECT_EQ(contents(folder / "a.dat"), "1 2\n");
  EXPECT_EQ(green("--report r.json").exit_code, 2);
  EXPECT_THAT(contents(folder / "r.json"), HasSubstr("lmaks"));
}

TEST_F(Safety, AnOutputLargerThanTheDiskIsRefused) {
  folder.write("in.toml", replaced(replaced(replaced(input, "2, 1, 1", "30, 30, 30"), "count = 6",
                                            "count = 1000000"),
                                   "lmax = 1", "lmax = 7"));
  const Finished finished = green("-o out.h5");
  EXPECT_EQ(finished.exit_code, 1);
  EXPECT_THAT(finished.err, HasSubstr("GB, but its disk has"));
}

TEST_F(Safety, AProcessThatCannotJoinItsRanksIsRefused) {
  const Finished finished = folder.run("PMI_SIZE=4 kokkr green in.toml");
  EXPECT_EQ(finished.exit_code, 1);
  EXPECT_THAT(finished.err, HasSubstr("each would do the whole job"));
}

TEST_F(Safety, RanksWithDifferentInputsAreRefused) {
  KOKKR_NEEDS_RANKS();
  folder.write("stale.toml", replaced(input, "-0.7", "-0.8"));
  const Finished finished =
      folder.run(launcher(2) + "kokkr green in.toml : -n 1 kokkr green stale.toml");
  EXPECT_EQ(finished.exit_code, 2);
  EXPECT_THAT(finished.err, HasSubstr("not the same on ranks 0 and 2"));
}

}  // namespace
}  // namespace kokkr::test
