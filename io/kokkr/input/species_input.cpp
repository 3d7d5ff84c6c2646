#include <algorithm>

#include <kokkr/base/numbers.hpp>
#include <kokkr/formats/potential.hpp>
#include <kokkr/input/green_tables.hpp>
#include <kokkr/material/elements.hpp>
#include <kokkr/material/neighbours.hpp>

namespace kokkr::io {
namespace {

using detail::count;

/// One value, or two for spin down and up.
std::vector<Input> for_each_spin(const Input& value) {
  return value.is_list() ? value.list(2, 2) : std::vector{value};
}

class SpeciesReader {
 public:
  SpeciesReader(const Input& input, NamedFiles& files, int sites, bool just_a_start)
      : input_(input), files_(files), sites_(sites), just_a_start_(just_a_start) {
    input["kkr"]["spins"].read(spins_);
  }

  /// `site` counts only for a potential per site.
  Species read(const std::string& name, const Input& table, double nearest, int site) {
    table.at_most_one({"potential", "well"});
    table.at_most_one({"entry", "per_site"});
    for (const char* key : {"entry", "shift", "spherical_part"}) {
      if (table[key] && !table["potential"]) table[key].fail("needs a potential file");
    }
    Species species{name, {}, nearest / 2};
    if (table["radius"]) species.radius = table["radius"].number(Quantity::length);
    if (species.radius == 0) table["radius"].fail("is 0; leave it out, and it is chosen");

    if (just_a_start_) return read_start(table, site, std::move(species));
    if (table["vacancy"].boolean_or(false)) {
      table.at_most_one({"potential", "well", "vacancy"});
      species.potentials = {SquareWell{0}};
      origins[name] = "an empty sphere";
    } else if (table["well"]) {
      origins[name] = "a square well";
      for (const Input& well : for_each_spin(table["well"]))
        species.potentials.emplace_back(SquareWell{well.number(Quantity::energy)});
    } else if (table["potential"]) {
      species.atomic_number = detail::atomic_number(name).value_or(0);
      for (const Input& file : for_each_spin(table["potential"]))
        add_from_file(table, file, site, species);
      origins[name] = "from " + excerpt(for_each_spin(table["potential"])[0].text());
    } else if (const std::optional<int> z = detail::atomic_number(name)) {
      species.atomic_number = *z;
      species.potentials = {OverlappingAtom{}};
      if (!table["radius"]) species.radius = 0;
      origins[name] = "overlapping free atoms, not self-consistent";
      zeros_.try_emplace(name);
    } else {
      input_["structure"].fail(
          fmt::format("has the species {}, which is no element from H to U; give it a potential or "
                      "a well under [species]",
                      excerpt(name)));
    }

    return species;
  }

  int spins(const std::vector<Species>& species) const {
    const auto magnetic = [](const Species& one) { return one.potentials.size() > 1; };
    const bool has_moment = std::any_of(species.begin(), species.end(), magnetic);
    if (spins_ == 2 && !has_moment)
      input_["kkr"]["spins"].fail(
          "is 2, but every potential is the same for both spins, so there can be no moment. "
          "A magnet needs spin-polarised potentials from a self-consistent calculation");
    return spins_.value_or(has_moment ? 2 : 1);
  }

  /// A magnet keeps its moment only under the equation that it was made with.
  bool are_made_without_relativity() const {
    return !parsed_.empty() && std::all_of(parsed_.begin(), parsed_.end(), [](const auto& file) {
      return file.second.is_nonrelativistic;
    });
  }

  /// Each calculation counts its energies from a zero of its own.
  void require_one_zero() const {
    constexpr double same_level = 0.01;
    for (const auto& [name, zero] : zeros_) {
      for (const auto& [other, others] : zeros_) {
        if (zero.is_of_file && !others.is_of_file)
          input_["species"][name]["potential"].fail(fmt::format(
              "is from a file, but {0} has a built-in one, and their zeros of energy are "
              "unrelated. Give {0} a potential from the same calculation, or align them "
              "with species.{1}.shift",
              other, name));
        if (zero.fermi && others.fermi && *zero.fermi - *others.fermi > same_level)
          input_["species"][name]["potential"].fail(
              fmt::format("has its Fermi level at {:.4f} Ry, and that of {} at {:.4f}: their zeros "
                          "of energy differ. Take both from one calculation, or align them with "
                          "shift = {:.4f}",
                          *zero.fermi, other, *others.fermi, *others.fermi - *zero.fermi));
      }
    }
  }

  /// The one that the files agree on.
  std::optional<double> fermi_level() const {
    const auto has_level = [](const auto& zero) { return zero.second.fermi.has_value(); };
    if (zeros_.empty() || !std::all_of(zeros_.begin(), zeros_.end(), has_level))
      return std::nullopt;
    return zeros_.begin()->second.fermi;
  }

  std::map<std::string, std::string> origins;  // of each name's potential

 private:
  /// Here a name such as Fe2 is an element's too, so that two sublattices can differ.
  Species read_start(const Input& table, int site, Species species) {
    const std::string& name = species.name;
    const std::array vacancies{"vac", "va", "vacancy", "empty", "x"};
    const bool is_empty = table["vacancy"].boolean_or(
        std::find(vacancies.begin(), vacancies.end(), lower_case(name)) != vacancies.end());
    const std::optional<int> z =
        is_empty ? 0 : detail::atomic_number(element_of(name).value_or(""));
    if (!z)
      input_["structure"].fail(
          fmt::format("has the species {}, which does not begin with an element from H to U; for "
                      "an empty sphere, set its vacancy = true",
                      excerpt(name)));
    species.atomic_number = *z;
    if (table["potential"]) {
      for (const Input& file : for_each_spin(table["potential"]))
        add_from_file(table, file, site, species);
      origins[name] = "at first from " + excerpt(for_each_spin(table["potential"])[0].text());
    } else {
      species.potentials = {OverlappingAtom{}};
      origins[name] = is_empty ? "an empty sphere" : "at first from overlapping free atoms";
    }
    if (!table["radius"]) species.radius = 0;
    return species;
  }

  void add_from_file(const Input& table, const Input& name, int site, Species& species) {
    const auto [cached, is_new] = parsed_.try_emplace(name.text());
    if (is_new)
      cached->second =
          parse_potentials(files_.read(name, max_potential_bytes, max_potential_padding));
    if (cached->second.is_full && !table["spherical_part"].boolean_or(false))
      name.fail(fmt::format(
          "is a full-potential file, and kokkr's potentials are spherical. Set "
          "species.{}.spherical_part = true to take that part, within the muffin-tin sphere",
          species.name));
    const std::vector<RadialTable>& entries = cached->second.entries;
    const bool alone = !table["potential"].is_list();
    const int spins =
        alone && (cached->second.two_spins || (spins_ == 2 && entries.size() > 1)) ? 2 : 1;
    if (count(entries) % spins != 0)
      name.fail(fmt::format("holds {} potentials, which is not two for each atom", entries.size()));
    double shift = 0;
    table["shift"].read(shift, Quantity::energy, -detail::max_energy, detail::max_energy);
    // Whoever gives a shift has aligned the zeros. Files without a level give 0.
    const std::optional<double> fermi = cached->second.fermi;
    if (!table["shift"])
      zeros_.try_emplace(species.name, Zero{true, fermi != 0 ? fermi : std::nullopt});
    const int atom = choose_atom(table, name, count(entries) / spins, site);
    for (int spin = 0; spin < spins; ++spin) {
      RadialTable potential = entries[atom * spins + spin];
      for (int i = 0; i < count(potential.radii); ++i)
        potential.values[i] += shift * potential.radii[i];
      if (!table["radius"] && species.potentials.empty() && cached->second.ends_at_sphere)
        species.radius = potential.radii.back();

      species.potentials.emplace_back(std::move(potential));
    }
  }

  int choose_atom(const Input& table, const Input& name, int atoms, int site) const {
    if (table["entry"]) return table["entry"].integer(0, atoms - 1);
    if (table["per_site"].boolean_or(false)) {
      if (atoms != sites_)
        name.fail(fmt::format("holds {} atoms, but per_site needs one for each of the {} sites",
                              atoms, sites_));
      return site;
    }
    if (atoms > 1)
      name.fail(
          fmt::format("holds {} atoms; choose one with entry, or set per_site, or kkr.spins = 2 if "
                      "they are spins",
                      atoms));
    return 0;
  }

  struct Zero {
    bool is_of_file;
    std::optional<double> fermi;
  };

  const Input& input_;
  NamedFiles& files_;
  int sites_;
  bool just_a_start_;
  std::optional<int> spins_;  // if the input says
  std::map<std::string, PotentialFile> parsed_;
  std::map<std::string, Zero> zeros_;  // by name
};

}  // namespace

void read_species(const Input& input, NamedStructure atoms, NamedFiles& files,
                  detail::GreenProblem& problem, bool just_a_start) {
  const std::vector<std::string> names = atoms.names;
  for (const std::string& given : input["species"].keys()) {
    if (atoms.species(given) < count(names)) continue;
    input["species"][given].fail(fmt::format("is not in the structure, whose species are {}",
                                             excerpt(fmt::to_string(fmt::join(names, ", ")))));
  }
  problem.structure = std::move(atoms.structure);
  Structure& structure = problem.structure;
  std::vector<std::vector<int>> sites_of(names.size());
  for (int site = 0; site < structure.sites(); ++site)
    sites_of[structure.species[site]].push_back(site);

  const detail::NeighbourSearch search(structure);
  SpeciesReader reader(input, files, structure.sites(), just_a_start);

  for (int index = 0; index < count(names); ++index) {
    const std::vector<int>& sites = sites_of[index];
    if (sites.empty()) continue;  // too rare for this small an alloy
    const double nearest = search.mean_nearest_distance(sites);
    const Input table = input["species"][names[index]];
    const bool per_site = table["per_site"].boolean_or(false);
    for (const int site : sites) {
      if (per_site || site == sites[0])
        problem.potentials.species.push_back(reader.read(names[index], table, nearest, site));
      structure.species[site] = count(problem.potentials.species) - 1;
    }
  }
  problem.origins = std::move(reader.origins);
  if (just_a_start) return;
  problem.potentials.spins = reader.spins(problem.potentials.species);
  if (problem.potentials.spins == 2 && reader.are_made_without_relativity())
    problem.potentials.relativistic = false;
  reader.require_one_zero();
  problem.fermi_level = reader.fermi_level();
}

}  // namespace kokkr::io
