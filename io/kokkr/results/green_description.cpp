#include <fmt/format.h>
#include <fmt/ranges.h>

#include <kokkr/results/green_output.hpp>

namespace kokkr::io {
namespace {

using detail::count;

/// All species of one name.
struct Namesakes {
  int sites = 0;
  double smallest = HUGE_VAL, largest = 0;  // radius
  bool has_nucleus = false;
};

std::string describe_cell(const detail::GreenProblem& problem) {
  const Structure& structure = problem.structure;
  std::vector<double> lengths;
  for (int axis = 0; axis < 3; ++axis) {
    if (structure.periodic[axis]) lengths.push_back(length(structure.cell[axis]));
  }
  std::string text = std::array{"a free cluster", "a wire", "a slab", "a crystal"}[lengths.size()];
  if (!lengths.empty())
    text += fmt::format(" that repeats after {:.5g} Bohr", fmt::join(lengths, ", "));
  if (problem.given_cell && problem.given_cell->periodic != structure.periodic)
    text += "; it ends at the cell's vacuum";
  return text;
}

std::string describe_kind(const std::string& name, const Namesakes& kind,
                          const detail::GreenProblem& problem) {
  const auto origin = problem.origins.find(name);
  return fmt::format(
      "{:?}: {} site{} of radius {:.4f}{} Bohr; {}{}", name, kind.sites, kind.sites == 1 ? "" : "s",
      kind.smallest,
      kind.largest - kind.smallest < 1e-4 ? "" : fmt::format(" to {:.4f}", kind.largest),
      origin != problem.origins.end() ? origin->second : "added where the structure is open",
      problem.potentials.relativistic.value_or(kind.has_nucleus) ? "; scalar-relativistic"
      : kind.has_nucleus                                         ? "; not relativistic"
                                                                 : "");
}

}  // namespace

std::vector<std::string> describe(const detail::GreenProblem& problem) {
  std::map<std::string, Namesakes> kinds;
  for (const int index : problem.structure.species) {
    const Species& species = problem.potentials.species[index];
    Namesakes& kind = kinds[species.name];
    ++kind.sites;
    kind.smallest = std::min(kind.smallest, species.radius);
    kind.largest = std::max(kind.largest, species.radius);
    kind.has_nucleus = detail::overlaps(species) ? species.atomic_number > 0
                                                 : detail::nuclear_charge(species.potential(0)) > 0;
  }
  int atoms = 0;
  for (const auto& [name, kind] : kinds) atoms += problem.origins.count(name) > 0 ? kind.sites : 0;

  std::vector<std::string> lines{
      fmt::format("{} atom{} in {}", atoms, atoms == 1 ? "" : "s", describe_cell(problem))};
  constexpr int most_lines = 12;
  for (const auto& [name, kind] : kinds) {
    if (count(lines) <= most_lines) lines.push_back(describe_kind(name, kind, problem));
  }
  if (count(kinds) > most_lines)
    lines.push_back(fmt::format("and {} more species", count(kinds) - most_lines));
  return lines;
}

}  // namespace kokkr::io
