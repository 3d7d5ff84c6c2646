// Values from direct solutions in NumPy, and from the codes MuST and JuKKR.
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <kokkr/input/commands.hpp>
#include <kokkr/kkr/scattering.hpp>

#include "support/crystals.hpp"
#include "support/files.hpp"

namespace kokkr::test {
namespace {

using nlohmann::json;

Scalar complex_of(const json& pair) { return {pair[0].get<double>(), pair[1].get<double>()}; }

Scalar trace(const Scalar* block, std::size_t size) {
  Scalar sum = 0;
  for (std::size_t k = 0; k < size; ++k) sum += block[k * (size + 1)];
  return sum;
}

GreenProblem problem_of(const json& entry) {
  std::string text = fmt::format(
      "energies.points = [{}]\nsolver.tolerance = 1e-11\nstructure.species = 'M'\n"
      "kkr.wall = 'hard'\nkkr.relativistic = false\n",
      entry["energy"].dump());
  const auto copy = [&](const char* table, const std::vector<std::string>& keys) {
    for (const std::string& key : keys) {
      if (entry.contains(key)) text += fmt::format("{}.{} = {}\n", table, key, entry[key].dump());
    }
  };
  copy("structure", {"lattice", "constant"});
  copy("species.M", {"well", "potential"});
  copy("kkr", {"lmax", "cluster_sites", "barrier", "zone_sites"});
  return io::parse_green_input({reference_data("kkr/copper/input.toml"), text}).problem;
}

TEST(ReferenceValues, GreenCasesAreMetByBothMethods) {
  const fs::path path = reference_data("kkr/green_cases.json");
  KOKKR_NEEDS(path);
  for (const json& entry : json::parse(contents(path))) {
    GreenProblem problem = problem_of(entry);
    for (const Method method : {Method::automatic, Method::tfqmr}) {
      problem.options.method = method;
      const GreenResults result = green(problem);
      const double bound = entry.contains("well") ? 1e-8 : 1e-4;
      EXPECT_EQ(result.status[0], Outcome::converged) << entry;
      EXPECT_LT(std::abs(trace(result.green.data(), problem.options.block_size()) -
                         complex_of(entry["green_trace"])),
                bound)
          << entry;
      EXPECT_LT(distance(as_complex(result.dos), as_complex(entry["dos"])), bound) << entry;
    }
  }
}

TEST(ReferenceValues, MustsCopperCluster) {
  KOKKR_NEEDS(reference_data("kkr/copper/Cu_mt_v"));
  const GreenResults result = green(problem_of({{"lattice", "fcc"},
                                                {"constant", 6.70},
                                                {"potential", "Cu_mt_v"},
                                                {"lmax", 4},
                                                {"barrier", 0},
                                                {"zone_sites", 87},
                                                {"energy", {0.64820367, 0}}}));
  EXPECT_EQ(result.status[0], Outcome::converged);
  EXPECT_NEAR(std::accumulate(result.dos.begin(), result.dos.end(), 0.0) / 3.28618, 1, 2e-4);
  EXPECT_NEAR(result.phase_shifts[1].real(), 0.07727392, 1e-5);
  EXPECT_NEAR(result.phase_shifts[2].real() + pi, 2.98146408, 1e-5);
  EXPECT_NEAR(result.phase_shifts[3].real(), 0.00138021, 1e-5);
}

// The coarse meshes are those of the published run.
TEST(ReferenceValues, JuelichsGold) {
  KOKKR_NEEDS(reference_data("kkr/gold/potential"));
  const GreenResults result =
      green(io::parse_green_input({reference_data("kkr/gold/input.toml"), R"(
structure = { lattice = "fcc", constant = 7.713, species = "Au" }
species.Au.potential = "potential"
energies.contour = { bottom = -0.3, fermi = 0.4277940921, temperature = 502.569, points = [2, 5, 3], poles = 5 }
[kkr]
lmax = 2
relativistic = true
cluster_sites = 79
barrier_radius = 2.726
k_mesh = [1, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 3, 5])"})
                .problem);
  EXPECT_NEAR(result.charges[0][0], 1.87162452, 1e-3);
  EXPECT_NEAR(result.charges[0][1], -0.09213685, 1e-3);
  EXPECT_NEAR(result.charges[0][2], 9.22053302, 1e-3);
}

class BuildingBlocks : public testing::Test {
 protected:
  void SetUp() override {
    const fs::path path = reference_data("kkr/building_blocks.json");
    KOKKR_NEEDS(path);
    data = json::parse(contents(path));
    energy = complex_of(data["energy"]);
  }

  static void expect_elements(const Scalar* block, const json& elements) {
    for (const json& entry : elements) {
      EXPECT_LT(
          std::abs(block[16 * entry[0].get<int>() + entry[1].get<int>()] - complex_of(entry[2])),
          1e-11)
          << entry;
    }
  }

  json data;
  Scalar energy;
};

TEST_F(BuildingBlocks, HarmonicsAndStructureConstants) {
  const Vector3 vector{data["vector"][0], data["vector"][1], data["vector"][2]};
  EXPECT_LT(
      distance(as_complex(detail::real_harmonics(3, vector)), as_complex(data["real_harmonics"])),
      1e-13);
  expect_elements(detail::StructureConstants(3)(energy, vector).data(),
                  data["structure_constants"]);
}

TEST_F(BuildingBlocks, Wells) {
  for (const json& well : data["wells"]) {
    const auto channels =
        detail::scatter(SquareWell{well["potential"]}, data["sphere_radius"], energy, {3});
    for (int l = 0; l <= 3; ++l) {
      EXPECT_LT(
          distance({channels[l].t, channels[l].integrals.single_site, channels[l].integrals.weight},
                   {complex_of(well["t_l"][l]), complex_of(well["single_site_l"][l]),
                    complex_of(well["weight_l"][l])}),
          1e-11);
    }
  }
}

TEST_F(BuildingBlocks, ReferenceSystem) {
  const GreenProblem problem = well_crystal({Lattice::fcc, 6.82}, 3, 1, {});
  const detail::Geometry geometry(problem.structure, problem.options);
  detail::Clusters clusters(geometry, 0);
  clusters.add({0}, one_by_one);
  const detail::Cluster& cluster = clusters.of(0);
  const detail::BarrierTable table(clusters, {clusters.types()[cluster.type].shape}, {energy},
                                   one_by_one);
  const Values blocks =
      *detail::ReferenceSystem(clusters, geometry.options, 0).screen(table, one_by_one)[0].green;
  for (const json& entry : data["reference_blocks"]) {
    const Image image{0, entry["offset"]};
    const Scalar* block =
        &blocks.at(256 * (std::find(cluster.images.begin(), cluster.images.end(), image) -
                          cluster.images.begin()));
    EXPECT_LT(std::abs(trace(block, 16) - complex_of(entry["trace"])), 1e-10);
    expect_elements(block, entry["elements"]);
  }
}

}  // namespace
}  // namespace kokkr::test
