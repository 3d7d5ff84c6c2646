// The charges in a random alloy, on the ranks of the program's own MPI. Every site has a potential
// of its own, and a rank makes only those that it needs.
#include <cstdio>
#include <exception>
#include <numeric>

#include <Kokkos_Core.hpp>
#include <mpi.h>

#include <kokkr/green/plan.hpp>
#include <kokkr/parallel/mpi.hpp>

namespace {

bool print_charges() {
  kokkr::Structure structure = kokkr::make_structure({kokkr::Lattice::fcc, 6.82, 0, {4, 3, 3}});
  std::iota(structure.species.begin(), structure.species.end(), 0);
  kokkr::GreenOptions options;
  options.lmax = 1;
  options.zone_sites = 19;  // these two are for speed, and give rough charges
  options.screening.cluster_sites = 13;
  kokkr::Execution execution;
  execution.ranks = kokkr::ranks_of(MPI_COMM_WORLD);
  execution.groups = 1;
  kokkr::GreenPlan plan(structure, options, execution);

  const std::vector<int> deep = kokkr::random_alloy(structure.sites(), {0.5, 0.5}, 1);
  kokkr::Potentials potentials;
  for (const int is_deep : deep) potentials.species.push_back({is_deep == 1 ? "A" : "B", {}, 2.4});
  for (const int site : plan.own_species())
    potentials.species[site].potentials = {kokkr::SquareWell{deep[site] == 1 ? -2.7 : -2.3}};
  std::printf("holding %zu of %d potentials\n", plan.own_species().size(), structure.sites());

  const kokkr::GreenResults results = plan.solve(potentials, kokkr::Contour{{}, 0.6, {}, 2000});
  for (std::size_t k = 0; k < results.sources.size(); ++k)
    std::printf("site %d: %.6f electrons\n", results.sources[k],
                results.charge(static_cast<int>(k)));
  return results.converged;
}

}  // namespace

int main(int argc, char** argv) {
  int level = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &level);
  int code = 2;
  try {
    const Kokkos::ScopeGuard kokkos(argc, argv);
    code = print_charges() ? 0 : 1;
  } catch (const std::exception& error) {
    std::puts(error.what());
  }
  MPI_Finalize();
  return code;
}
