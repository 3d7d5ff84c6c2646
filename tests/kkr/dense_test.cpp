// The device's dense solver against LAPACK. Only a GPU uses it, but it runs anywhere.
#include <gtest/gtest.h>

#include <kokkr/direct/bloch.hpp>

#include "support/crystals.hpp"

namespace kokkr::test {
namespace {

/// Hands everything on, and notes how well it went. With `spoils`, every second system fails.
class WatchedSolver : public detail::DenseSolver {
 public:
  explicit WatchedSolver(double bytes, Tile tile = Tile::automatic, double spare_bytes = 0)
      : real_(detail::make_dense_solver(bytes, spare_bytes, tile)) {}

  int most_clusters(int lmax, int sites) const override {
    return real_->most_clusters(lmax, sites);
  }
  int most_points(int lmax, int sites, double plane_waves) const override {
    return real_->most_points(lmax, sites, plane_waves);
  }
  detail::DenseBlocks first_columns(int lmax,
                                    const std::vector<detail::DenseCluster>& clusters) override {
    values_ = clusters[0].positions.size() * (lmax + 1) * (lmax + 1) * (lmax + 1) * (lmax + 1);
    return noted(real_->first_columns(lmax, clusters));
  }
  void set_cell(int lmax, const detail::DenseCell& cell) override {
    values_ = cell.t.size() * (lmax + 1) * (lmax + 1);
    real_->set_cell(lmax, cell);
  }
  detail::DenseBlocks own_blocks(const std::vector<detail::DensePoint>& points) override {
    return noted(real_->own_blocks(points));
  }

  bool spoils = false;
  int calls = 0, held = 0;

 private:
  detail::DenseBlocks noted(detail::DenseBlocks found) {
    ++calls;
    for (int k = 0; k < count(found.residuals); ++k) {
      if (spoils && k % 2 == 0) found.values[k * values_] = found.residuals[k] = NAN;
      held += found.holds(k) ? 1 : 0;
    }
    return found;
  }

  std::unique_ptr<DenseSolver> real_;
  std::size_t values_ = 0;  // of a system
};

/// The largest relative error of any l and l'. They lie many orders of magnitude apart.
double worst_channel(int lmax, const Values& found, const Values& expected) {
  const int size = (lmax + 1) * (lmax + 1);
  std::vector<double> errors(size);
  std::vector<double> norms(size);
  for (int k = 0; k < count(expected); ++k) {
    const int channel = detail::degree(k / size % size) * (lmax + 1) + detail::degree(k % size);
    errors[channel] += std::norm(found[k] - expected[k]);
    norms[channel] += std::norm(expected[k]);
  }
  double worst = 0;
  for (int channel = 0; channel < size; ++channel) {
    if (!(errors[channel] <= worst * norms[channel])) worst = errors[channel] / norms[channel];
    if (std::isnan(worst)) break;
  }
  return std::sqrt(worst);
}

/// Expects what LAPACK gives, and returns the number of systems.
int compare_clusters(WatchedSolver& device, int lmax, int cluster_sites) {
  GreenProblem problem = well_glass({2, 2, 1}, lmax, 1, {{0.45, 0.01}});
  problem.options.screening.cluster_sites = cluster_sites;
  const detail::Geometry geometry(problem.structure, problem.options);
  detail::Clusters clusters(geometry, 0);
  clusters.add(detail::first_numbers(4), one_by_one);
  const detail::BarrierTable table(clusters, detail::first_numbers(4),
                                   {{0.45, 0.01}, {-0.6, 0}, {1.1, 0}, {0.2, 2}}, one_by_one);
  const auto blocks = [&](detail::DenseSolver* solver) {
    return detail::ReferenceSystem(clusters, geometry.options, 0, solver).screen(table, one_by_one);
  };
  const auto expected = blocks(nullptr);
  const auto found = blocks(&device);
  const double bound = lmax < 7 ? 1e-11 : 1e-9;  // the terms of g cancel there
  for (std::size_t k = 0; k < found.size(); ++k) {
    EXPECT_LT(worst_channel(lmax, *found[k].green, *expected[k].green), bound) << lmax << " " << k;
    for (int at = 0; at < count(found[k].leak); ++at)
      EXPECT_NEAR(found[k].leak[at] / expected[k].leak[at], 1, 1e-6) << lmax << " " << k;
  }
  return count(found);
}

TEST(DenseSolver, SolvesClustersOfEveryBlockSize) {
  for (const Tile tile : {Tile::automatic, Tile::portable}) {
    WatchedSolver device(1e9, tile);
    int systems = 0;
    for (const auto& [lmax, sites] : {std::pair(0, 40), {1, 19}, {2, 13}, {3, 7}, {4, 4}, {7, 2}})
      systems += compare_clusters(device, lmax, sites);
    EXPECT_EQ(device.held, systems);
  }
}

TEST(DenseSolver, LeavesToLapackWhatFailsOrDoesNotFit) {
  WatchedSolver failing(1e9);
  failing.spoils = true;
  EXPECT_GT(compare_clusters(failing, 1, 13), failing.held);
  EXPECT_GT(failing.held, 0);

  WatchedSolver small(8e5);
  const int systems = compare_clusters(small, 1, 13);
  EXPECT_EQ(small.held, systems);
  EXPECT_GT(small.calls, systems / 4);
  compare_clusters(small, 3, 13);
  EXPECT_EQ(small.held, systems);

  WatchedSolver limited(1, Tile::automatic, 1e9);
  compare_clusters(limited, 1, 13);
  EXPECT_EQ(limited.held, systems);
  EXPECT_EQ(limited.calls, systems);
}

TEST(DenseSolver, AveragesCellsAsLapackDoes) {
  for (const int dimensions : {3, 1, 0}) {
    GreenProblem problem = well_glass({3, 2, 1}, 2, 1, {{0.45, 0.02}});
    for (int axis = 0; axis < 3; ++axis) problem.structure.periodic[axis] = axis < dimensions;
    problem.options.sources = {4, 0, 5};
    const detail::Geometry geometry(problem.structure, problem.options);
    const detail::LatticeSum sum(geometry, {0.45, dimensions == 1 ? 0.3 : 0.02}, one_by_one);
    ASSERT_TRUE(sum.suits_device());
    Values t(std::size_t{9} * problem.structure.sites());
    for (std::size_t row = 9; row < t.size(); ++row)  // the first site is empty
      t[row] = std::polar(std::pow(0.01, row % 5), -0.1 * static_cast<double>(row % 30));
    const KMesh mesh{dimensions > 0 ? 3 : 1, dimensions > 1 ? 2 : 1, dimensions > 2 ? 3 : 1};

    detail::BlochSolver bloch(geometry);
    const Values expected = bloch.mean(std::cref(sum), t, mesh, one_by_one, [] {}).green;
    for (const bool spoils : {false, true}) {
      WatchedSolver device(5e6);
      device.spoils = spoils;
      device.set_cell(2, sum.as_dense(t, one_by_one));
      const detail::MeshMean found = bloch.mean(device, sum, t, mesh, one_by_one, [] {});
      EXPECT_LT(distance(found.green, expected), 1e-11) << dimensions;
      EXPECT_GT(found.residual, 0);
      EXPECT_LT(found.residual, 1e-11);
      EXPECT_TRUE(spoils || device.held > 0);
    }
  }
}

}  // namespace
}  // namespace kokkr::test
