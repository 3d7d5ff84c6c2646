#include <utility>

#include <kokkr/base/require.hpp>
#include <kokkr/kkr/contour.hpp>
#include <kokkr/math/harmonics.hpp>
#include <kokkr/scf/cell.hpp>
#include <kokkr/scf/properties.hpp>

namespace kokkr::detail {
namespace {

using AtomPair = ExchangeCouplings::Pair;

constexpr int most_partners = 5000;

/// Blocks between sites converge later than a site's own, by which zones and meshes are judged.
constexpr double exchange_margin = 0.3;

/// Sums the couplings of this rank's sources, one energy at a time.
class CouplingSink final : public GreenSink {
 public:
  explicit CouplingSink(const Geometry& geometry) : geometry_(geometry) {}

  /// `splitting` is t_up - t_down, as [species][l].
  void expect(Scalar weight, std::vector<Scalar> splitting) {
    weight_ = weight;
    splitting_ = std::move(splitting);
  }

  void take(const GreenSlab& slab, const SiteResults& sites) override {
    const Structure& structure = geometry_.structure;
    const std::size_t partners = geometry_.options.off_diagonal_sites;
    for (std::size_t k = pairs.size(); k < sites.neighbours.size(); ++k) {
      const int site = geometry_.site_of(sites.sources[k / partners]);
      pairs.push_back({site, sites.neighbours[k],
                       length(structure.position(sites.neighbours[k]) - structure.positions[site]),
                       0});
    }
    if (slab.spin == 0) {
      down_ = slab.off_diagonal;
      return;
    }
    const int size = geometry_.options.block_size();
    const auto splitting = [&](int site, int index) {
      return splitting_[structure.species[site] * (geometry_.options.lmax + 1) + degree(index)];
    };
    std::size_t at = 0;
    for (AtomPair& pair : pairs) {
      Scalar trace = 0;
      for (int k = 0; k < size * size; ++k, ++at)
        trace += splitting(pair.other.site, k / size) * slab.off_diagonal[at] *
                 splitting(pair.site, k % size) * down_[at];
      pair.j += (weight_ * trace).imag() / (4 * pi);
    }
  }
  void take(const SiteResults& /*sites*/) override {}

  std::vector<AtomPair> pairs;

 private:
  const Geometry& geometry_;
  Scalar weight_;
  std::vector<Scalar> splitting_, down_;
};

std::vector<Scalar> splitting_at(Scalar energy, const GreenSolver& solver,
                                 const Potentials& potentials) {
  const int lmax = solver.geometry().options.lmax;
  const std::vector<int>& own = solver.reported_species();
  std::vector<double> parts(2 * potentials.species.size() * (lmax + 1));
  solver.setting().machine->for_each()(count(own), [&](int k) {
    const Species& species = potentials.species[own[k]];
    for (int spin = 0; spin < 2; ++spin) {
      double* part = &parts[2UL * own[k] * (lmax + 1)];
      for (const Channel& channel : scatter(species.potential(spin), species.radius, energy,
                                            {lmax, potentials.relativistic})) {
        *part++ += (2 * spin - 1) * channel.t.real();
        *part++ += (2 * spin - 1) * channel.t.imag();
      }
    }
  });
  parts = solver.setting().world.reduce(std::move(parts), Reduction::sum);
  std::vector<Scalar> splitting;
  for (std::size_t k = 0; k < parts.size(); k += 2) splitting.emplace_back(parts[k], parts[k + 1]);
  return splitting;
}

/// Of the couplings summed over the lattice, by the power method. That is the sum over j in a
/// lattice of equal atoms.
double largest_eigenvalue(const std::vector<AtomPair>& pairs, int sites) {
  std::vector<double> bounds(sites);
  for (const AtomPair& pair : pairs) bounds[pair.site] += std::abs(pair.j);
  const double shift = *std::max_element(bounds.begin(), bounds.end());
  std::vector<double> vector(sites, 1 / std::sqrt(sites));
  double value = 0;
  for (int step = 0; step < 5000 && shift > 0; ++step) {
    std::vector<double> next(sites);
    add_scaled(next, shift, vector);
    for (const AtomPair& pair : pairs) next[pair.site] += pair.j * vector[pair.other.site];
    const double norm = std::sqrt(std::inner_product(next.begin(), next.end(), next.begin(), 0.0));
    if (norm == 0 || std::abs(norm - shift - std::exchange(value, norm - shift)) < 1e-9 * shift)
      break;
    for (int site = 0; site < sites; ++site) vector[site] = next[site] / norm;
  }
  return value;
}

int partners_within(const Structure& structure, const std::vector<int>& sites, double radius) {
  const NeighbourSearch search(structure);
  int most = 0;
  for (const int site : sites)
    most = std::max(most, count(search.in_any_order(structure.positions[site], radius)) - 1);
  return most;
}

}  // namespace

void require_exchange(const Structure& structure, int spins, double radius) {
  const Key key{"exchange.radius"};
  key.require(spins == 2, "needs a magnet, but there is only one spin");
  key.within(radius, 0, 100, " Bohr");
  const int partners =
      partners_within(structure, sample_of(first_numbers(structure.sites()), 16), radius);
  key.require(partners >= 1 && partners <= most_partners,
              "is {:g} Bohr, within which an atom has {} others; it needs from 1 to {}", radius,
              partners, most_partners);
}

std::optional<ExchangeCouplings> find_exchange(const ScfResults& results, GreenOptions options,
                                               double temperature, double radius, Setting setting) {
  const Structure& structure = results.structure;
  require_exchange(structure, results.potentials.spins, radius);
  const auto is_atom = [&](int site) {
    return results.potentials.species[structure.species[site]].atomic_number > 0;
  };
  options.sources.clear();
  for (int site = 0; site < structure.sites(); ++site) {
    if (is_atom(site)) options.sources.push_back(site);
  }
  options.keep_green = false;
  options.off_diagonal_sites = partners_within(structure, options.sources, radius);
  options.accuracy = std::max(options.accuracy, 1e-5);  // it acts as a tolerance here
  const Energies contour = lay_contour({results.bottom, {}, {}, temperature}, results.fermi_energy,
                                       options.wanted_precision());
  Communicator& world = setting.world;
  GreenSolver solver(structure, options, std::move(setting),
                     {2, Energies{{contour.points.back()}}});
  const Potentials potentials = shared(results.potentials, solver.own_species(), world);

  // The blocks of all energies would not fit into memory.
  ExchangeCouplings couplings;
  CouplingSink sink(solver.geometry());
  const Precision precision(solver.geometry(), potentials, contour,
                            exchange_margin * options.wanted_precision());
  for (int energy = 0; energy < contour.size(); ++energy) {
    const Energies one{{contour.points[energy]}};
    Refinement refinement{std::min(0.2, precision.allowed_share(energy)), options.accuracy};
    RecordStore store;
    if (!solver.solve(potentials, one, store, refinement)) return std::nullopt;
    sink.expect(contour.weights[energy], splitting_at(one.points[0], solver, potentials));
    couplings.converged = solver.collect(potentials, one, store, &sink).blocks_not_converged == 0 &&
                          couplings.converged;
  }

  const auto is_unwanted = [&](const AtomPair& pair) {
    return pair.distance > radius + search_margin || !is_atom(pair.other.site);
  };
  sink.pairs.erase(std::remove_if(sink.pairs.begin(), sink.pairs.end(), is_unwanted),
                   sink.pairs.end());
  for (const std::vector<AtomPair>& part : world.all_gather(sink.pairs))
    couplings.pairs.insert(couplings.pairs.end(), part.begin(), part.end());
  std::stable_sort(couplings.pairs.begin(), couplings.pairs.end(),
                   [](const AtomPair& a, const AtomPair& b) { return a.site < b.site; });
  couplings.curie_temperature =
      2 * largest_eigenvalue(couplings.pairs, structure.sites()) / (3 * boltzmann);
  for (AtomPair& pair : couplings.pairs)
    pair.j *= results.moment(pair.site) * results.moment(pair.other.site) < 0 ? -1 : 1;
  return couplings;
}

}  // namespace kokkr::detail
