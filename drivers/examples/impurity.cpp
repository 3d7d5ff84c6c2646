// A zinc atom in copper, and how its neighbours feel it. One plan serves the pure metal and the
// alloy: they differ only in the potential of one site.
#include <cstdio>
#include <exception>

#include <Kokkos_Core.hpp>

#include <kokkr/green/plan.hpp>

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  constexpr double constant = 6.82;  // Bohr
  kokkr::Structure structure = kokkr::make_structure({kokkr::Lattice::fcc, constant, 0, {3, 3, 3}});
  structure.species[0] = 1;

  kokkr::GreenOptions options;
  options.sources = {0, 1};  // that site, and a nearest neighbour
  options.lmax = 2;
  kokkr::GreenPlan plan(structure, options);

  const double radius = constant / std::sqrt(8);
  const kokkr::Species copper{"Cu", {kokkr::OverlappingAtom{}}, radius, 29};
  const kokkr::Species zinc{"Zn", {kokkr::OverlappingAtom{}}, radius, 30};
  const kokkr::Energies energies = kokkr::energy_line(-0.1, 0.9, 6, 0.1);
  const kokkr::GreenResults pure = plan.solve({{copper, copper}}, energies);
  const kokkr::GreenResults alloy = plan.solve({{copper, zinc}}, energies);

  std::puts("# States per Ry\n#  Re E   copper     zinc  neighbour");
  for (int e = 0; e < energies.size(); ++e) {
    std::printf("%7.2f %8.3f %8.3f %10.3f\n", energies.points[e].real(), pure.total_dos(e, 0),
                alloy.total_dos(e, 0), alloy.total_dos(e, 1));
  }
  // Zinc's d states lie below copper's.
  return pure.converged && alloy.converged && alloy.total_dos(1, 0) > pure.total_dos(1, 0) ? 0 : 1;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 2;
}
