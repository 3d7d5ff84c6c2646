// ADDUSDENS and NEWD, for products of Gaussian s and p functions in a triclinic cell.
#include <gtest/gtest.h>

#include <kokkr/planewave/augmentation.hpp>
#include <kokkr/planewave/sphere.hpp>

#include "support/plain.hpp"

namespace kokkr::test {
namespace {

using Triple = std::array<double, 3>;

double inner(const Triple& a, const Triple& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

class Ultrasoft : public testing::Test {
 protected:
  /// Q_ij(r) = f_i f_j exp(-r^2), with f = 1, x, y, z.
  static double in_space(int i, int j, const Triple& r) {
    return (i > 0 ? r[i - 1] : 1) * (j > 0 ? r[j - 1] : 1) * std::exp(-inner(r, r));
  }
  Scalar as_wave(int i, int j, const Triple& g) const {
    const auto mean = [&](int f) { return f > 0 ? Scalar(0, -g[f - 1] / 2) : 1; };
    return (mean(i) * mean(j) + (i == j && i > 0 ? 0.5 : 0)) * std::pow(detail::pi, 1.5) *
           std::exp(-inner(g, g) / 4) / cell.volume();
  }

  /// Zero is in the middle of the waves.
  Ultrasoft() {
    for (const auto& [x, y, z] : detail::WaveSphere(cell, {0, 0, 0}, 20).waves)
      waves.push_back({x, y, z});
    for (const AugmentedSpecies& one : species) {
      std::vector<double>& matrices = occupations.emplace_back();
      for (int entry = 0; entry < count(one.positions) * one.projectors * one.projectors; ++entry) {
        const int row = entry / one.projectors % one.projectors;
        const int atom = entry / one.projectors / one.projectors;
        matrices.push_back(
            std::sin(1 + atom + 3 * row * (entry % one.projectors) + row + entry % one.projectors));
      }
    }
  }

  Augmentation augmentation(const std::vector<Triple>& g, bool half_sphere = false) const {
    std::vector<AugmentedSpecies> filled = species;
    for (AugmentedSpecies& one : filled) {
      for (int i = 0; i < one.projectors; ++i) {
        for (int j = i; j < one.projectors; ++j) {
          for (const Triple& wave : g) one.functions.push_back(as_wave(i, j, wave));
        }
      }
    }
    return {cell.volume(), g, filled, half_sphere};
  }

  /// With each species, entry, atom's position, i and j.
  template <class Visit>
  void for_entries(const Visit& visit) const {
    for (int kind = 0; kind < count(species); ++kind) {
      const int size = species[kind].projectors;
      for (int entry = 0; entry < count(occupations[kind]); ++entry)
        visit(kind, entry, species[kind].positions[entry / size / size], entry / size % size,
              entry % size);
    }
  }

  Values real_potential() const {
    std::mt19937 random(5);
    Values potential = random_values(random, count(waves));
    for (int k = 0; 2 * k < count(waves); ++k)
      potential[count(waves) - 1 - k] =
          std::conj(potential[k] += std::conj(potential[count(waves) - 1 - k]));
    return potential;
  }

  detail::Box cell{{16, 16, 16}, {}, {{{0.4, 0, 0}, {0.1, 0.45, 0}, {-0.07, 0.12, 0.5}}}};
  std::vector<AugmentedSpecies> species{{{{0.3, 1.1, -2}, {4, 0.2, 1.7}, {2.2, 2.5, 3.1}}, 4, {}},
                                        {{}, 3, {}},
                                        {{{1, -1, 0.5}, {0, 0, 0}}, 2, {}}};
  std::vector<Triple> waves;
  Augmentation::Matrices occupations;
};

TEST_F(Ultrasoft, BothKernelsGiveTheSameEnergy) {
  const Augmentation kernels = augmentation(waves);
  const Values potential = real_potential();
  const Values density = kernels.density(occupations);
  const Augmentation::Matrices integrals = kernels.integrals(potential);
  Scalar from_density = 0;
  for (int k = 0; k < count(waves); ++k)
    from_density += cell.volume() * std::conj(potential[k]) * density[k];
  double from_integrals = 0;
  for_entries([&](int kind, int entry, auto...) {
    from_integrals += occupations[kind][entry] * integrals[kind][entry];
  });
  EXPECT_GT(std::abs(from_integrals), 1);
  EXPECT_LT(std::abs(from_density / from_integrals - 1.0), 1e-13);
}

TEST_F(Ultrasoft, TheDensityHoldsTheAugmentationCharges) {
  double charge = 0;
  for_entries([&](int kind, int entry, const Triple& /*position*/, int i, int j) {
    if (i == j) charge += occupations[kind][entry] * std::pow(detail::pi, 1.5) / (i > 0 ? 2 : 1);
  });
  EXPECT_LT(
      std::abs(cell.volume() * augmentation(waves).density(occupations)[waves.size() / 2] - charge),
      1e-13);
}

// With a phase, so that the odd functions tell G from its opposite.
TEST_F(Ultrasoft, ACosinePotentialGivesTheIntegralsOfAQuadratureInSpace) {
  const int chosen = count(waves) / 2 + 90;
  Values potential(waves.size());
  potential[chosen] = std::polar(0.5, 0.4);
  potential[count(waves) - 1 - chosen] = std::polar(0.5, -0.4);
  const Augmentation::Matrices integrals = augmentation(waves).integrals(potential);
  const detail::Box around{
      {33, 33, 33}, {-6.4, -6.4, -6.4}, {{{0.4, 0, 0}, {0, 0.4, 0}, {0, 0, 0.4}}}};
  for_entries([&](int kind, int entry, const Triple& position, int i, int j) {
    double sum = 0;
    for (int point = 0; point < around.size(); ++point) {
      const auto [x, y, z] = around.position(around.place(point));
      sum += around.point_volume() * in_space(i, j, {x, y, z}) *
             std::cos(inner(waves[chosen], position) + inner(waves[chosen], {x, y, z}) + 0.4);
    }
    EXPECT_NEAR(integrals[kind][entry], sum, 1e-12);
  });
  EXPECT_GT(std::abs(integrals[0][1]), 0.01);
}

TEST_F(Ultrasoft, HalfTheSphereGivesTheSame) {
  const Values potential = real_potential();
  const int middle = count(waves) / 2;
  const Augmentation half = augmentation({waves.begin() + middle, waves.end()}, true);
  const Augmentation::Matrices expected = augmentation(waves).integrals(potential);
  const Augmentation::Matrices found =
      half.integrals({potential.begin() + middle, potential.end()});
  for_entries([&](int kind, int entry, auto...) {
    EXPECT_NEAR(found[kind][entry], expected[kind][entry], 1e-11);
  });
  EXPECT_THROW(half.integrals(potential), InputError);
  EXPECT_THROW(half.density({{1.0}, {}, {}}), InputError);
  EXPECT_THROW(Augmentation(1, waves, species), InputError);
}

}  // namespace
}  // namespace kokkr::test
