// kokkr poisson for a density in space, against closed forms.
#include <gmock/gmock.h>

#include <kokkr/fft/fft.hpp>

#include "support/states_commands.hpp"

namespace kokkr::test {
namespace {

class Density : public StatesCommands {
 protected:
  using Function = std::function<double(const Vector3&)>;

  void SetUp() override {
    if (detail::fft_library().empty()) GTEST_SKIP() << "this build has no FFT";
  }

  static Values sampled(const detail::Box& box, const Function& function) {
    Values values;
    for (int k = 0; k < box.size(); ++k) values.emplace_back(function(box.position(box.place(k))));
    return values;
  }

  /// With all its digits.
  std::string input(const detail::Box& box, const Function& density, const char* boundary) const {
    std::string text = io::to_cube({box, {}, {}}, "");
    for (const Scalar value : sampled(box, density)) text += fmt::format("{:.17e}\n", value.real());
    folder.write("rho.cube", text);
    return fmt::format("poisson.density = 'rho.cube'\nbasis.boundary = '{}'\n", boundary);
  }

  static double gaussian(const Vector3& r) {
    return std::exp(-dot(r, r) / 2) / std::pow(2 * detail::pi, 1.5);
  }

  const detail::Box small{{5, 6, 7}, {-1, -2, -1}, {{{0.5, 0.1, 0}, {0, 0.6, 0.1}, {0, 0, 0.4}}}};
};

TEST_F(Density, AGaussianChargeGivesItsPotentialWithFreeBoundaries) {
  const detail::Box boxes[] = {
      {{36, 36, 36}, {-7.13, -6.9, -7.3}, {{{0.4, 0, 0}, {0, 0.4, 0}, {0, 0, 0.4}}}},
      {{41, 35, 90}, {-9.2, -9.9, -7.3}, {{{0.4, 0.1, 0}, {0, 0.45, 0}, {0.05, 0.02, 0.35}}}}};
  for (const detail::Box& box : boxes) {
    const Values exact = sampled(
        box, [](const Vector3& r) { return 2 * std::erf(length(r) / std::sqrt(2)) / length(r); });
    const double error =
        distance(result("poisson", input(box, gaussian, "free"), "potential"), exact);
    EXPECT_LT(error, 1e-9);
    RecordProperty(fmt::format("error_{}", box.size()), fmt::format("{:.1e}", error));
    EXPECT_NEAR(output("energy")[0].real(), 1 / std::sqrt(detail::pi), 1e-9);
    EXPECT_NEAR(figure("charge"), 1, 1e-9);
  }
}

TEST_F(Density, APeriodicWaveGivesItsPotentialAndAUniformChargeNone) {
  const Vector3 g = small.wave_vector({1, -2, 3});
  const Values exact = sampled(
      small, [&](const Vector3& r) { return 8 * detail::pi / dot(g, g) * std::sin(dot(g, r)); });
  const std::string text = input(
      small, [&](const Vector3& r) { return 3 + std::sin(dot(g, r)); }, "periodic");
  EXPECT_LT(distance(result("poisson --potential v.cube", text, "potential"), exact), 1e-13);
  const std::vector<double> cube = io::parse_cube({"", contents(folder / "v.cube")}).values;
  EXPECT_LT(distance({cube.begin(), cube.end()}, exact), 1e-6);
}

TEST_F(Density, KeysOfTheOtherSolverAreRefused) {
  const std::string text = input(small, gaussian, "free");
  for (const auto& [file, message] :
       {std::pair(text + "solver.tolerance = 1e-3", "cannot go with a density"),
        {text + "poisson.uniform = 1", "uniform"},
        {"poisson.file = 'rho.cube'", "goes in poisson.density"},
        {"", "needs a source: a density"}}) {
    const Finished finished = attempt("poisson", file);
    EXPECT_EQ(finished.exit_code, 2);
    EXPECT_THAT(finished.err, testing::HasSubstr(message));
  }
}

TEST_F(Density, OneToFourRanksAgree) {
  KOKKR_NEEDS_RANKS();
  for (const auto& [box, boundary] : {std::pair(small, "free"), {{{3, 1, 2}}, "periodic"}}) {
    const Vector3 middle = box.position({box.counts[0] / 2, box.counts[1] / 2, box.counts[2] / 2});
    const std::string text = input(
        box, [&middle](const Vector3& r) { return std::exp(-40 * dot(r - middle, r - middle)); },
        boundary);
    const Values expected = result("poisson", text, "potential");
    for (const int ranks : {2, 3, 4})
      EXPECT_LT(
          distance(result("poisson --kokkos-num-threads=1", text, "potential", ranks), expected),
          1e-14)
          << boundary << ranks;
  }
}

}  // namespace
}  // namespace kokkr::test
