#include <kokkr/base/require.hpp>
#include <kokkr/hdf5/reader.hpp>
#include <kokkr/material/sphere_mesh.hpp>
#include <kokkr/results/green_output.hpp>
#include <kokkr/results/scf_output.hpp>

namespace kokkr::io {
namespace {

using detail::count;
using detail::SphereMesh;

constexpr std::pair<const char*, double ScfIteration::*> history_columns[] = {
    {"/history/energy", &ScfIteration::energy},
    {"/history/residual", &ScfIteration::residual},
    {"/history/fermi_energy", &ScfIteration::fermi},
    {"/history/moment", &ScfIteration::moment},
    {"/history/seconds", &ScfIteration::seconds}};
constexpr std::pair<const char*, double ScfResults::*> scf_scalars[] = {
    {"/total_energy", &ScfResults::total_energy},
    {"/free_energy", &ScfResults::free_energy},
    {"/fermi_energy", &ScfResults::fermi_energy},
    {"/charge_error", &ScfResults::charge_error},
    {"/bottom", &ScfResults::bottom}};

/// The species of the fringe come last, and have no table.
int tabulated_species(const Structure& structure) {
  return 1 +
         *std::max_element(structure.species.begin(), structure.species.end() - structure.fringe);
}

void write_spheres(const Hdf5Writer& file, const ScfResults& results) {
  const std::vector<Species>& species = results.potentials.species;
  const std::size_t tables = tabulated_species(results.structure);
  std::vector<int> numbers;
  std::vector<int> cores;
  std::vector<double> levels;
  for (std::size_t index = 0; index < species.size(); ++index) {
    numbers.push_back(species[index].atomic_number);
    cores.insert(cores.end(), results.core_shells[index].begin(), results.core_shells[index].end());
    if (index >= tables) levels.push_back(std::get<SquareWell>(species[index].potential(0)).height);
  }
  write_structure(file, results.structure, results.structure, results.potentials);
  file.list("/structure/atomic_numbers", numbers);
  file.dataset("/structure/fringe", {}, std::vector{results.structure.fringe});
  file.dataset("/core_shells", {species.size(), 4}, cores);
  file.list("/fringe_potential", levels);
  file.list("/radial_mesh", SphereMesh(1).r);
  file.declare("/potential",
               {tables, static_cast<std::size_t>(results.potentials.spins), SphereMesh::points},
               Values::Type::real);
  file.dataset("/relativistic", {}, std::vector{results.potentials.relativistic == true ? 1 : 0});
}

void write_electrons(const Hdf5Writer& file, const ScfResults& results) {
  const Shape shape{results.charges.size(), results.electrons.size(), results.lmax + 1UL};
  std::vector<double> charges;
  for (const std::vector<double>& spin : results.charges)
    charges.insert(charges.end(), spin.begin(), spin.end());
  file.list("/sites", detail::first_numbers(results.structure.sites()));
  file.list("/electrons", results.electrons);
  file.dataset("/charges", shape, charges);
  if (results.charges.size() == 1) return;
  std::vector<double> moments = results.charges[1];
  detail::add_scaled(moments, -1, results.charges[0]);
  file.dataset("/moments", {shape[1], shape[2]}, moments);
}

void write_couplings(const Hdf5Writer& file, const ExchangeCouplings& couplings) {
  std::vector<int> sites;
  std::vector<int> translations;
  std::vector<double> distances;
  std::vector<double> values;
  for (const auto& [site, other, distance, j] : couplings.pairs) {
    sites.insert(sites.end(), {site, other.site});
    translations.insert(translations.end(), other.translation.begin(), other.translation.end());
    distances.push_back(distance);
    values.push_back(j);
  }
  file.dataset("/exchange/sites", {values.size(), 2}, sites);
  file.dataset("/exchange/translations", {values.size(), 3}, translations);
  file.list("/exchange/distance", distances);
  file.list("/exchange/j", values);
  file.dataset("/exchange/curie_temperature", {}, std::vector{couplings.curie_temperature});
  file.dataset("/exchange/converged", {}, std::vector{couplings.converged ? 1 : 0});
}

/// The checksum has vouched for the shapes.
class ScfReader {
 public:
  explicit ScfReader(const Hdf5Reader& file) : file_(file) {}

  ScfResults results() const {
    ScfResults results;
    results.ending = static_cast<ScfResults::Ending>(whole("/ending"));
    for (const auto& [path, member] : scf_scalars) results.*member = reals(path).at(0);
    for (const auto& [path, member] : history_columns) {
      const std::vector<double> column = reals(path);
      results.history.resize(column.size());
      for (std::size_t k = 0; k < column.size(); ++k) results.history[k].*member = column[k];
    }
    results.structure = structure();
    read_spheres(results);
    results.electrons = reals("/electrons");
    results.lmax = static_cast<int>(file_.shape("/charges").at(2)) - 1;
    for (int spin = 0; spin < results.potentials.spins; ++spin)
      results.charges.push_back(file_.rows("/charges", {spin}));
    return results;
  }

  ExchangeCouplings couplings() const {
    ExchangeCouplings couplings{
        {}, reals("/exchange/curie_temperature").at(0), whole("/exchange/converged") != 0};
    const auto sites = file_.unchecked<int>("/exchange/sites");
    const auto cells = file_.unchecked<int>("/exchange/translations");
    const std::vector<double> distances = reals("/exchange/distance");
    for (const double j : reals("/exchange/j")) {
      const std::size_t k = couplings.pairs.size();
      couplings.pairs.push_back(
          {sites[2 * k],
           {sites[2 * k + 1], {cells[3 * k], cells[3 * k + 1], cells[3 * k + 2]}},
           distances[k],
           j});
    }
    return couplings;
  }

 private:
  std::vector<double> reals(const char* path) const { return file_.unchecked<double>(path); }
  int whole(const char* path) const { return file_.unchecked<int>(path).at(0); }

  Structure structure() const {
    Structure structure{
        {}, file_.vectors("/structure/positions"), file_.indices("/structure/species")};
    structure.fringe = whole("/structure/fringe");
    for (int axis = 0; axis < 3; ++axis) {
      structure.cell[axis] = file_.vectors("/structure/cell").at(axis);
      structure.periodic[axis] = file_.indices("/structure/periodic").at(axis) != 0;
    }
    return structure;
  }

  void read_spheres(ScfResults& results) const {
    const std::vector<double> radii = reals("/structure/species_radii");
    const std::vector<int> numbers = file_.indices("/structure/atomic_numbers");
    const std::vector<int> cores = file_.unchecked<int>("/core_shells");
    const std::vector<double> tables = reals("/potential");
    const std::vector<double> levels = reals("/fringe_potential");
    Potentials& potentials = results.potentials;
    potentials.spins = static_cast<int>(file_.shape("/potential").at(1));
    potentials.relativistic = whole("/relativistic") != 0;
    const double* next = tables.data();
    for (std::string& name : file_.texts("/structure/species_names")) {
      const std::size_t index = potentials.species.size();
      Species& species = potentials.species.emplace_back(
          Species{std::move(name), {}, radii.at(index), numbers.at(index)});
      std::copy_n(&cores.at(4 * index), 4, results.core_shells.emplace_back().begin());
      if (index + levels.size() >= radii.size())
        species.potentials = {SquareWell{levels[index + levels.size() - radii.size()]}};
      for (int spin = 0; spin < potentials.spins && index + levels.size() < radii.size();
           ++spin, next += SphereMesh::points)
        species.potentials.emplace_back(
            RadialTable{SphereMesh(species.radius).r, {next, next + SphereMesh::points}});
    }
  }

  const Hdf5Reader& file_;
};

}  // namespace

void write_scf(detail::Communicator& world, const std::filesystem::path& path,
               const Provenance& provenance, const StoredScf& stored, const std::vector<int>& own) {
  const ScfResults& results = stored.results;
  const auto declare = [&](const Hdf5Writer& file) {
    file.dataset("/ending", {}, std::vector{static_cast<int>(results.ending)});
    file.attribute("/ending", "meaning",
                   "0 converged, 1 iteration limit, 2 imprecise, 3 a solve failed");
    for (const auto& [name, member] : scf_scalars)
      file.dataset(name, {}, std::vector{results.*member});
    for (const auto& [name, member] : history_columns) {
      std::vector<double> column(results.history.size());
      std::transform(results.history.begin(), results.history.end(), column.begin(),
                     std::mem_fn(member));
      file.list(name, column);
    }
    write_spheres(file, results);
    write_electrons(file, results);
    if (stored.couplings) write_couplings(file, *stored.couplings);
    write_job(file, stored.figures, stored.seconds);
  };
  write_shared_hdf5(world, path, provenance, declare, [&](const SharedFile& file) {
    std::vector<double> tables;
    for (const int index : own) {
      for (const Potential& potential : results.potentials.species[index].potentials) {
        const std::vector<double>& values = std::get<RadialTable>(potential).values;
        tables.insert(tables.end(), values.begin(), values.end());
      }
    }
    file.write_scattered("/potential", {}, own, tabulated_species(results.structure), tables);
  });
}

StoredScf read_scf(const std::filesystem::path& path) {
  const Hdf5Reader file(path);
  const std::optional<double> checksum = file.number_attribute("checksum");
  if (!file.find("/", "total_energy") || !checksum) file.fail("/", "is no output of kokkr scf");
  file.require_intact();
  const ScfReader reader(file);
  return {reader.results(),
          file.find("/", "exchange") ? std::optional(reader.couplings()) : std::nullopt,
          file.scalars("/job/figures"),
          file.scalars("/job/seconds"),
          file.number_attribute("fingerprint").value_or(0),
          *checksum};
}

}  // namespace kokkr::io
