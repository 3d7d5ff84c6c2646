// kokkr green --save-system: one of a calculation's linear systems, for kokkr solve.
#include <kokkr/base/require.hpp>
#include <kokkr/formats/stored_system.hpp>
#include <kokkr/green/choice.hpp>
#include <kokkr/iterative/stated_system.hpp>
#include <kokkr/kkr/overlap.hpp>

#include "commands.hpp"

namespace kokkr::driver {

bool save_system(const SystemToSave& wanted, detail::GreenProblem problem,
                 const io::Provenance& provenance, const detail::ForEach& for_each) {
  const auto require_among = [](const char* name, int index, int size) {
    detail::require(index >= 0 && index < size, "--save-{} is {}; the input has 0 to {}", name,
                    index, size - 1);
  };
  require_among("spin", wanted.spin, problem.potentials.spins);
  require_among("energy", wanted.energy, detail::count(problem.energies.points));
  if (const std::optional<int> site = wanted.site) {
    require_among("site", *site, problem.structure.sites());
    problem.options.sources = {*site};
  }
  detail::require(!problem.options.sums_k_points(), "--save-system needs a zone, not a k_mesh");
  const detail::Geometry given(problem.structure, problem.options);
  const bool screens = !given.options.screening.cluster_sites && !given.options.screening.is_off();
  const detail::Geometry geometry(
      given, screens ? detail::with_screening_sites(given.given, for_each) : given.given,
      detail::as_iteration(given, problem.energies.points[wanted.energy]));
  std::vector<Species>& species = problem.potentials.species;
  detail::overlap_atoms(given, detail::first_numbers(detail::count(species)), species, for_each);
  const detail::StatedSystem stated = detail::state_system(
      geometry, problem.potentials, wanted.spin, problem.energies.points[wanted.energy], for_each);
  io::write_hdf5(wanted.path, provenance, [&](const io::Hdf5Writer& file) {
    const std::size_t size = problem.options.block_size();
    io::write_system(file, stated.system);
    file.dataset("/C", {problem.options.sources.size(), size, size}, stated.constants);
    file.dataset("/energies", {1}, std::vector{problem.energies.points[wanted.energy]});
    file.list("/sites", problem.options.sources);
  });
  return !stated.lacks_wall;
}

}  // namespace kokkr::driver
