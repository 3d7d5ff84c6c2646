// The augmentation charge of one atom, and what a potential adds to its D. Both give the same
// energy.
#include <cstdio>
#include <exception>

#include <Kokkos_Core.hpp>

#include <kokkr/planewave/augmentation.hpp>

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  constexpr double edge = 8;
  constexpr double volume = edge * edge * edge;
  constexpr double occupation = 2;

  std::vector<std::array<double, 3>> g;
  kokkr::AugmentedSpecies species{{{0.5, 0, 0}}, 1, {}};
  kokkr::Augmentation::Field potential;
  for (int step = -6; step <= 6; ++step) {
    const double along = 2 * M_PI * step / edge;
    g.push_back({along, 0, 0});
    species.functions.emplace_back(std::exp(-along * along / 4) / volume);
    potential.emplace_back(std::abs(step) == 1 ? 0.5 : 0);  // a cosine
  }

  const kokkr::Augmentation augmentation(volume, g, {species});
  const kokkr::Augmentation::Field density = augmentation.density({{occupation}});
  const double d = augmentation.integrals(potential)[0][0];

  double energy = 0;
  for (std::size_t k = 0; k < g.size(); ++k)
    energy += volume * (std::conj(potential[k]) * density[k]).real();
  std::printf("from the density: %.12f, from D: %.12f\n", energy, occupation * d);
  return std::abs(energy - occupation * d) < 1e-12 ? 0 : 1;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 2;
}
