#include <kokkr/scf/window.hpp>

namespace kokkr::detail {
namespace {

// In Ry.
constexpr double narrowest_gap = 0.25;  // between the brackets of core and valence
constexpr double best_clearance = 0.3;  // of the bottom

constexpr int shell_kinds = 4;

using Edge = SphereStates::Edge;

int channels_with_shells(const Cell& cell) { return std::min(cell.channels(), shell_kinds); }

struct GapEdges {
  GapEdges(const Cell& cell, const SpinFields& potentials, const ValenceWindow& window) {
    std::vector<std::array<double, shell_kinds + 1>> own(cell.own.size(), {-8, -8, -8, -8, -8});
    cell.for_each_own([&](int k) {
      const CoreShells& core = window.cores[cell.own[k].z];
      std::vector<Edge> edges;
      for (int l = 0; l < channels_with_shells(cell); ++l)
        edges.insert(edges.end(), {Edge::top(l, core[l] - 1), Edge::bottom(l, core[l])});
      for (const Radial& potential : potentials[k]) {
        const std::vector<double> found = cell.states_of(k, potential).band_edges(edges);
        for (int l = 0; l < channels_with_shells(cell); ++l) {
          if (core[l] > 0) own[k][l] = std::max(own[k][l], found[2UL * l]);
          own[k].back() = std::max(own[k].back(), -found[2UL * l + 1]);
        }
      }
    });
    for (int k = 0; k < count(own); ++k) {
      for (int l = 0; l < shell_kinds; ++l) {
        double& top = core_tops[cell.own[k].z * shell_kinds + l];
        top = std::max(top, own[k][l]);
      }
      valence = std::min(valence, -own[k].back());
    }
    core_tops = cell.world().reduce(std::move(core_tops), Reduction::greatest);
    valence = cell.world().reduce(valence, Reduction::least);
  }

  std::vector<double> core_tops =
      std::vector<double>((max_atomic_number + 1UL) * shell_kinds, -8);  // [element][l]
  double valence = HUGE_VAL;
};

}  // namespace

ValenceWindow::ValenceWindow() {
  for (int z = 1; z <= max_atomic_number; ++z) cores[z] = usual_core(z);
}

bool ValenceWindow::adapt(const Cell& cell, const SpinFields& potentials) {
  for (bool changed = false;; changed = true) {
    const GapEdges edges(cell, potentials, *this);
    const auto highest = std::max_element(edges.core_tops.begin(), edges.core_tops.end());
    if (const auto shell = highest - edges.core_tops.begin();
        *highest > -8 && (*highest > edges.valence - narrowest_gap || *highest > 0)) {
      --cores[shell / shell_kinds][shell % shell_kinds];
      continue;
    }
    const double clearance = std::min(best_clearance, (edges.valence - *highest) / 2);
    if (std::min(edges.valence - bottom, bottom - *highest) > 0.6 * clearance &&
        edges.valence - bottom < 3 * best_clearance)
      return changed;
    bottom = edges.valence - clearance;
    return true;
  }
}

double guess_fermi_level(const Cell& cell, const SpinFields& potentials,
                         const ValenceWindow& window) {
  struct Band {
    double bottom, top, states;
  };
  std::vector<std::vector<Band>> bands(cell.own.size());
  const double electrons = cell.sum([&](int k) {
    const Sphere& sphere = cell.own[k];
    const CoreShells& core = window.cores[sphere.z];
    std::vector<Edge> edges;
    for (int l = 0; l < channels_with_shells(cell); ++l) {
      for (int nodes = core[l]; nodes <= core[l] + 1; ++nodes)
        edges.insert(edges.end(), {Edge::bottom(l, nodes), Edge::top(l, nodes)});
    }
    for (const Radial& potential : potentials[k]) {
      const std::vector<double> found = cell.states_of(k, potential).band_edges(edges);
      for (int at = 0; at < count(edges); at += 2)
        bands[k].push_back(
            {found[at], found[at + 1] + 1e-3, sphere.sites * (4 * edges[at].l + 2) / cell.spins()});
    }
    return sphere.sites * (sphere.z - electrons_in(core));
  });
  double low = window.bottom;
  double high = 5;
  while (high - low > 1e-3) {
    const double level = (low + high) / 2;
    const double below = cell.sum([&](int k) {
      double sum = 0;
      for (const auto& [bottom, top, states] : bands[k])
        sum += states * std::clamp((level - bottom) / (top - bottom), 0.0, 1.0);
      return sum;
    });
    (below < electrons ? low : high) = level;
  }
  return high;
}

}  // namespace kokkr::detail
