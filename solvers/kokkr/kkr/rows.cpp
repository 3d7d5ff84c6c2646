#include <algorithm>
#include <cmath>
#include <map>

#include <kokkr/base/memory.hpp>
#include <kokkr/kkr/rows.hpp>
#include <kokkr/kkr/scattering.hpp>

namespace kokkr::detail {
namespace {

using Pair = std::array<int, 2>;
using Triple = std::array<int, 3>;

/// Sets each value of the map to `make(key)`, with `at_once` in the making at most.
template <class Key, class Make>
void make_values(std::map<Key, Row::Values>& map, const ForEach& for_each, double at_once,
                 const Make& make) {
  std::vector<typename std::map<Key, Row::Values>::iterator> entries;
  for (auto entry = map.begin(); entry != map.end(); ++entry) entries.push_back(entry);
  for (int first = 0, size = 0; first < count(entries); first += size) {
    size = even_part(count(entries) - first, at_once);
    for_each(size, [&](int k) {
      entries[first + k]->second =
          std::make_shared<const std::vector<Scalar>>(make(entries[first + k]->first));
    });
  }
}

/// Only very large clusters are solved on fewer threads than there are.
double clusters_at_once(const GreenProblem& problem) {
  const double bytes = std::pow(problem.screening.cluster_sites.value_or(1), 2) *
                       problem.block_elements() * sizeof(Scalar);
  return bytes < 1e8 ? HUGE_VAL : free_host_bytes() / 2 / bytes;
}

}  // namespace

std::vector<std::vector<Row>> build_rows(const GreenProblem& problem, const Reference& reference,
                                         const std::vector<int>& kinds,
                                         const std::vector<Point>& points,
                                         const ForEach& for_each) {
  std::map<Pair, Row::Values> greens;   // by energy and shape
  std::map<Triple, Row::Values> t;      // by spin, energy and species
  std::map<Triple, Row::Values> roots;  // by spin, energy and kind
  for (const int kind : kinds) {
    for (const Point& point : points) {
      greens.try_emplace({point.energy, reference.kinds()[kind].shape});
      t.try_emplace({point.spin, point.energy, reference.kinds()[kind].species});
      roots.try_emplace({point.spin, point.energy, kind});
    }
  }
  make_values(greens, for_each, clusters_at_once(problem),
              [&](const Pair& key) { return reference.green(key[1], problem.energies[key[0]]); });
  make_values(t, for_each, HUGE_VAL, [&](const Triple& key) {
    const Species& species = problem.species[key[2]];
    std::vector<Scalar> values;
    for (const Channel& channel :
         scatter(species.potential(key[0]), species.radius, problem.energies[key[1]],
                 {problem.lmax, problem.relativistic})) {
      values.push_back(channel.t);
    }
    return values;
  });
  make_values(roots, for_each, HUGE_VAL, [&](const Triple& key) {
    const SiteKind& kind = reference.kinds()[key[2]];
    const std::vector<Scalar>& atom = *t.at({key[0], key[1], kind.species});
    const std::vector<Scalar> barrier = reference.barrier_t(kind.shape, problem.energies[key[1]]);
    std::vector<Scalar> values;
    for (int l = 0; l <= problem.lmax; ++l)
      values.insert(values.end(), 2 * l + 1, std::sqrt(atom[l] - barrier[l]));
    return values;
  });

  std::vector<std::vector<Row>> rows;
  for (const int kind : kinds) {
    rows.emplace_back();
    for (const Point& point : points) {
      rows.back().push_back({greens.at({point.energy, reference.kinds()[kind].shape}),
                             roots.at({point.spin, point.energy, kind})});
    }
  }
  return rows;
}

}  // namespace kokkr::detail
