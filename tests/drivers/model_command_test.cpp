// kokkr model, and the joules in every report.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "support/files.hpp"

namespace kokkr::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

constexpr const char* alloy = R"([structure]
lattice = "fcc"
constant = 6.8
species = { A = 0.5, B = 0.5 }
repeat = [4, 4, 4]
[species]
A.well = -2.7
B.well = -2
[kkr]
cluster_sites = 13
lmax = 1
zone_sites = 135
[energies]
points = [[0.45, 0.16], [0.6, 0.1]]
)";

class ModelCommand : public testing::Test {
 protected:
  json report_of(const std::string& command) {
    last = folder.run(command + " --report report.json");
    EXPECT_EQ(last.exit_code, 0) << last.err;
    return json::parse(contents(folder / "report.json"));
  }
  json predict(const std::string& options) { return report_of("kokkr model predict " + options); }

  Scratch folder;
  Finished last{};
};

TEST_F(ModelCommand, GivesThePapersFigures) {
  const json one = predict(
      "--machine k40 --paper --atoms 1 --nodes 1 --zone 1000 --cluster 13 --block 16 --iterations "
      "1000");
  EXPECT_NEAR(one["flops"], 852e9, 0.5e9);
  EXPECT_EQ(one["attainable_flops_per_second"], 840e9);
  EXPECT_NEAR(
      predict("--machine k40 --paper --atoms 1 --zone 3000 --iterations 1000")["seconds"]["total"],
      8, 0.1);
  EXPECT_NEAR(report_of("kokkr model roofline --machine POWER8")["balance"], 2.4, 0.05);
  EXPECT_NEAR(report_of("kokkr model roofline --machine p100")["balance"], 6.6, 0.05);
  const json large = predict("--machine k40 --paper --atoms 42000 --nodes 2100 --iterations 1000");
  EXPECT_LT(large["seconds"]["update"], 0.01 * double(large["seconds"]["solve"]));
}

TEST_F(ModelCommand, CountsJacobisExchange) {
  const std::string options = "--machine p100 --jacobi 8000 1000 --iterations 10 --nodes 2";
  const json paper = predict(options + " --paper");
  EXPECT_NEAR(paper["intensity"], 0.19, 0.005);
  EXPECT_DOUBLE_EQ(paper["seconds"]["solve"], 32e7 / 720e9);
  const json own = predict(options)["exchange_per_rank"];
  EXPECT_EQ(own["loads"], 16e7);
  EXPECT_EQ(own["network"], 10 * 2 * 8000);
}

TEST_F(ModelCommand, ScalesToAMillionAtoms) {
  const json report =
      predict("--machine a100 --atoms 1e6 --iterations 40 --nodes 1000 --plot p.svg");
  EXPECT_EQ(report["ranks"], 4000);
  ASSERT_EQ(report["scaling"].size(), 11);
  EXPECT_EQ(report["scaling"][0]["efficiency"], 1);
  EXPECT_LT(report["efficiency"], 1);
  EXPECT_LT(report["host_bytes"], report["scaling"][0]["host_bytes"]);
  EXPECT_LT(report["gpu_bytes"], 40e9);
  EXPECT_THAT(last.out, HasSubstr("# extrapolated: all times"));
  EXPECT_THAT(contents(folder / "p.svg"), HasSubstr("Parallel efficiency"));
}

TEST_F(ModelCommand, CountsTheWorkOfARealRun) {
  for (const std::string& input :
       {std::string(alloy), replaced(replaced(alloy, "zone_sites = 135",
                                              "k_mesh = [3, 3, 3]\n[solver]\nmethod = 'sqmr'"),
                                     "4, 4, 4", "2, 2, 1")}) {
    folder.write("in.toml", input);
    const json real = report_of("kokkr green in.toml");
    const double flops = real["flops"];
    const json probed = predict("in.toml --machine power8");
    EXPECT_NEAR(probed["flops"], flops, 0.1 * flops);
    const json given = predict("in.toml --machine power8 --iterations 10 --nodes 100");
    const double per_application = flops / double(real["applications"]);
    const double solves =
        double(probed["flops"]) / double(probed["applications_per_solve"]) / per_application;
    EXPECT_NEAR(given["flops"], 10 * solves * per_application, 1e-6 * flops);
    EXPECT_NEAR(solves / double(real["blocks"]), input == alloy ? 1 : 14, 1e-6);
  }
}

TEST_F(ModelCommand, GivesEachEnergyItsOwnZone) {
  const auto flops = [&](const std::string& points) -> double {
    folder.write("in.toml", replaced(replaced(alloy, "zone_sites = 135", ""),
                                     "[0.45, 0.16], [0.6, 0.1]", points));
    return predict("in.toml --machine power8 --iterations 10 --nodes 1")["flops"];
  };
  const double far = flops("[0.5, 0.3]");
  const double near = flops("[0.5, 0.05]");
  EXPECT_LT(far, near / 2);
  EXPECT_NEAR(flops("[0.5, 0.3], [0.5, 0.05]"), far + near, 0.01 * near);
}

TEST_F(ModelCommand, CountsTheLastIterationOfALoop) {
  const std::string sodium =
      "[structure]\nlattice = 'bcc'\nconstant = 8\nspecies = 'Na'\n[kkr]\nlmax = 1\n";
  folder.write("direct.toml", sodium);
  EXPECT_THAT(folder.run("kokkr model predict direct.toml --machine power8").err,
              HasSubstr("solved directly"));

  const std::string zones =
      sodium + "zone_sites = 27\ncluster_sites = 15\n[scf]\ntemperature = 3000\n";
  folder.write("first.toml", zones);
  report_of("kokkr scf first.toml -o first.h5");
  folder.write("in.toml", zones + "start = 'first.h5'\ntolerance = 1e-3");
  const json real = report_of("kokkr scf in.toml");
  ASSERT_EQ(real["iterations"], 1);
  const json report = predict("in.toml --machine power8 --nodes 1");
  EXPECT_NEAR(report["flops"], real["flops"], 0.1 * double(real["flops"]));
  EXPECT_GT(report["seconds"]["spheres"], 0);
}

TEST_F(ModelCommand, FitsAMachineThatItCanPredictFor) {
  const json fit =
      report_of("kokkr model fit --block 4 --scale 0.02 --repeats 1 --name mine -o m.toml");
  EXPECT_EQ(fit["sweep"].size(), 16);
  EXPECT_GT(fit["cross_validated_error"]["solve"], 0);
  EXPECT_THAT(last.out, HasSubstr("update    not measured"));
  folder.write("in.toml", alloy);
  const json report = predict("in.toml --machine m.toml --iterations 30 --nodes 2");
  EXPECT_GT(report["seconds"]["solve"], 0);
  EXPECT_GT(report["seconds"]["total"], report["seconds"]["solve"]);
  EXPECT_THAT(last.out, HasSubstr("# mine"));
  EXPECT_THAT(last.out, HasSubstr("the network was not measured"));
}

TEST_F(ModelCommand, DrawsTheKernelsUnderTheRoofs) {
  const json report = report_of("kokkr model roofline --block 4 --plot r.svg");
  EXPECT_DOUBLE_EQ(report["balance"], double(report["peak_flops"]) / double(report["bandwidth"]));
  // One source has 11,410 blocks of A, and reads and writes 1000.
  EXPECT_DOUBLE_EQ(report["apply"][0]["intensity"], 11410 * 8 * 4 / (16.0 * 13410));
  EXPECT_GT(report["sqmr"][1]["flops_per_second"], 0);
  EXPECT_THAT(contents(folder / "r.svg"), HasSubstr(">tfqmr<"));
}

TEST_F(ModelCommand, FindsTheEnergyInATrace) {
  std::string trace = "time;<cpu> [W];fan [W]\n";
  for (int t = 0; t < 50; ++t) trace += fmt::format("{};{};10\n", t, t / 10 % 2 == 1 ? 300 : 100);
  folder.write("trace.csv", trace);
  const json report = report_of("kokkr model energy trace.csv --plot e.svg");
  EXPECT_EQ(report["executions"], 2);
  EXPECT_EQ(report["joules_per_execution"], json({{"<cpu>", 3000}, {"fan", 100}, {"total", 3100}}));
  EXPECT_THAT(contents(folder / "e.svg"), HasSubstr("&#60;cpu&#62;"));
}

TEST_F(ModelCommand, ReportsJoulesOnlyWhereTheyAreMeasured) {
  folder.write("trace.csv", "0,1\n1,9\n2,1\n");
  const std::string command = "KOKKR_SENSORS=sys kokkr model energy trace.csv";
  EXPECT_EQ(report_of(command)["joules"], "not measured");
  fs::create_directories(folder / "sys/hwmon/hwmon0");
  folder.write("sys/hwmon/hwmon0/power1_input", "100000000");
  const json joules = report_of(command)["joules"];
  const auto of = [&](const char* phase) { return double(joules[phase]["hwmon0 power1"]); };
  EXPECT_GT(of("input"), 0);
  EXPECT_NEAR(of("input") + of("analyse"), of("total"), 1e-9);
}

TEST_F(ModelCommand, RefusesBadInput) {
  folder.write("in.toml", alloy);
  const std::pair<const char*, const char*> cases[] = {
      {"", "predict"},
      {"predict --machine k80 --atoms 1 --iterations 1",
       "name power8, k40, p100, a100, h100, or a file"},
      {"predict --machine k40 --atoms 1", "--atoms and --iterations"},
      {"predict --machine k40 --atoms nan --iterations 1", "no whole number"},
      {"predict --machine k40 --atoms 1 --iterations 1 --nodes 0", "--nodes"},
      {"predict in.toml --machine k40 --zone 5", "excludes"},
      {"predict in.toml --machine k40 --plot in.toml", "in.toml"},
      {"fit --block 18", "(lmax + 1)^2"},
      {"energy absent.csv", "absent.csv"}};
  for (const auto& [options, words] : cases) {
    const Finished finished = folder.run(std::string("kokkr model ") + options);
    EXPECT_EQ(finished.exit_code, 2) << options;
    EXPECT_THAT(finished.err, HasSubstr(words));
  }
  EXPECT_EQ(contents(folder / "in.toml"), alloy);
  const Finished large =
      folder.run("kokkr model predict --machine k40 --atoms 9 --zone 1e6 --iterations 1");
  EXPECT_EQ(large.exit_code, 1);
  EXPECT_THAT(large.err, HasSubstr("not enough memory for one zone"));
}

}  // namespace
}  // namespace kokkr::test
