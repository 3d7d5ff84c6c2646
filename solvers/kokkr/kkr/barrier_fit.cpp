#include <numeric>

#include <kokkr/cost/allowances.hpp>
#include <kokkr/kkr/barrier_fit.hpp>
#include <kokkr/kkr/cluster_equation.hpp>
#include <kokkr/kkr/structure_constants.hpp>

namespace kokkr::detail {
namespace {

/// The radii are fitted where the wave number times the touching radius is 2.3, 3.3 and 4.3. A
/// metal's Fermi level lies below the first, and no barrier screens much beyond the last.
constexpr double first_knot = 2.3;
constexpr int knots = 3;

/// Spheres that overlap more would bring poles of their own.
constexpr double least_radius = 0.4, largest_radius = 1.05;

/// Of the radii, so that they do not show how LAPACK's threads have rounded.
constexpr double grain = 1e-4;

constexpr int most_steps = 5;
constexpr double least_change = 5e-4, largest_change = 0.04;

/// The waves that reach the sites outside, as real numbers, and their slopes in each radius.
struct Leak {
  std::vector<double> waves;
  std::vector<std::vector<double>> slopes;  // none unless they are wanted
};

SmallMatrix scaled(const std::vector<Scalar>& by_row, SmallMatrix matrix) {
  for (int k = 0; k < count(matrix.values); ++k) matrix.values[k] *= by_row[k % matrix.rows];
  return matrix;
}

/// A sample at one energy.
class LeakyCluster {
 public:
  LeakyCluster(const BarrierFit::Sample& sample, int lmax, Scalar energy)
      : touching_(sample.touching),
        energy_(energy),
        size_((lmax + 1) * (lmax + 1)),
        g_(StructureConstants(lmax).matrix(energy, sample.places, count(touching_))) {
    for (const Scalar t : t_of_hard_spheres(HardRadii(lmax + 1, 0.77), touching_[0], energy))
      weights_.push_back(std::sqrt(std::abs(t)));
  }

  // A change of the barriers sends out the wave g dt G, which they scatter like any other.
  void add_to(Leak& leak, const HardRadii& radii) const {
    const std::vector<Scalar> t = t_of_rows(radii);
    const ClusterEquation equation(g_, t);
    SmallMatrix green = g_.resized(g_.rows, size_);
    equation.scatter(green);
    append_outside(green, leak.waves);
    for (int l = 0; l < count(leak.slopes); ++l) {
      constexpr double nudge = 1e-6;
      HardRadii other = radii;
      other[l] += nudge;
      std::vector<Scalar> dt = t_of_rows(other);
      for (int row = 0; row < count(dt); ++row) dt[row] = (dt[row] - t[row]) / nudge;
      SmallMatrix change = g_ * scaled(dt, green.resized(g_.columns, size_));
      equation.scatter(change);
      append_outside(change, leak.slopes[l]);
    }
  }

 private:
  std::vector<Scalar> t_of_rows(const HardRadii& radii) const {
    std::vector<Scalar> rows;
    for (const double touching : touching_)
      append_orbitals(t_of_hard_spheres(radii, touching, energy_), rows);
    return rows;
  }

  /// Each l counts about as much as it scatters.
  void append_outside(const SmallMatrix& waves, std::vector<double>& reals) const {
    for (int column = 0; column < size_; ++column) {
      for (int row = g_.columns; row < waves.rows; ++row) {
        const Scalar wave =
            weights_[degree(row % size_)] * waves(row, column) * weights_[degree(column)];
        reals.insert(reals.end(), {wave.real(), wave.imag()});
      }
    }
  }

  std::vector<double> touching_;
  Scalar energy_;
  int size_;
  SmallMatrix g_;                // from the sites inside to all
  std::vector<double> weights_;  // for each l
};

/// Remembers the best radii that it was shown.
class Search {
 public:
  Search(const std::vector<BarrierFit::Sample>& samples, int lmax, Scalar energy) {
    for (const BarrierFit::Sample& sample : samples) clusters_.emplace_back(sample, lmax, energy);
  }

  Leak look_at(const HardRadii& radii, bool with_slopes = false) {
    Leak leak{{}, std::vector<std::vector<double>>(with_slopes ? radii.size() : 0)};
    for (const LeakyCluster& cluster : clusters_) cluster.add_to(leak, radii);
    const double size = std::sqrt(
        std::inner_product(leak.waves.begin(), leak.waves.end(), leak.waves.begin(), 0.0) /
        count(clusters_));
    if (best.radii.empty() || size < best.leak) best = {radii, size};
    return leak;
  }

  void descend(HardRadii radii) {
    for (int step = 0; step < most_steps; ++step) {
      const Leak leak = look_at(radii, true);
      if (!std::isnormal(best.leak)) return;  // a lone cluster has no sites outside
      std::vector<double> jacobian;
      for (const std::vector<double>& slope : leak.slopes)
        jacobian.insert(jacobian.end(), slope.begin(), slope.end());
      const std::vector<double> excess = least_squares(std::move(jacobian), leak.waves);
      double longest = 0;
      for (const double change : excess) longest = std::max(longest, std::abs(change));
      if (longest < least_change) return;
      for (int l = 0; l < count(radii); ++l)
        radii[l] = std::clamp(radii[l] - excess[l] * std::min(1.0, largest_change / longest),
                              least_radius, largest_radius);
    }
    look_at(radii);
  }

  BarrierFit::Knot best;

 private:
  std::vector<LeakyCluster> clusters_;
};

/// The best radii fall in about this way for every lmax and lattice.
HardRadii tapered(int lmax, double first) {
  HardRadii radii{first};
  for (int l = 1; l <= lmax; ++l)
    radii.push_back(first * (1 - 0.12 * std::pow(l * (l + 1.0) / (lmax * (lmax + 1)), 1.2)));
  return radii;
}

}  // namespace

std::vector<Scalar> t_of_hard_spheres(const HardRadii& radii, double touching, Scalar energy) {
  const Scalar k = wave_number(energy);
  std::vector<Scalar> t;
  for (int l = 0; l < count(radii); ++l) {
    const Scalar z = k * radii[l] * touching;
    t.push_back(bessel(l, z)[l] / (imaginary_unit * k * hankel(l, z)[l]));
  }
  return t;
}

BarrierFit::BarrierFit(const NeighbourSearch& search, int atoms, int lmax, int cluster_sites)
    : lmax_(lmax), samples_(std::min(atoms, sample_clusters)) {
  for (int k = 0; k < count(samples_); ++k) {
    const int site = static_cast<int>(std::int64_t{k} * atoms / count(samples_));
    const int inside = count(search.at_most(site, cluster_sites));
    Sample& sample = samples_[k];
    for (const Neighbour& atom : search.at_least(site, inside + watched_sites)) {
      sample.places.push_back(atom.displacement);
      if (count(sample.touching) < inside)
        sample.touching.push_back(search.nearest_distance(atom.image.site) / 2);
    }
    touching_ += sample.touching[0] / count(samples_);
  }
}

const BarrierFit::Knot& BarrierFit::knot(int index) {
  while (count(knots_) <= index) {
    const double real = std::pow((first_knot + count(knots_)) / touching_, 2);
    Search search(samples_, lmax_, {real, 0.05 * real});
    if (knots_.empty()) {  // the leak may have several minima along the taper
      for (const double first : {0.65, 0.75, 0.85, 0.95}) search.look_at(tapered(lmax_, first));
    }
    search.descend(knots_.empty() ? search.best.radii : knots_.back().radii);
    for (double& radius : search.best.radii) radius = std::round(radius / grain) * grain;
    knots_.push_back(search.best);
  }
  return knots_[index];
}

HardRadii BarrierFit::at(Scalar energy) {
  const double place = std::clamp(std::sqrt(std::max(0.0, energy.real())) * touching_ - first_knot,
                                  0.0, knots - 1.0);
  HardRadii radii = knot(static_cast<int>(place)).radii;
  const HardRadii& above = knot(static_cast<int>(std::ceil(place))).radii;
  for (int l = 0; l <= lmax_; ++l) radii[l] += (place - std::floor(place)) * (above[l] - radii[l]);
  return radii;
}

double BarrierFit::likely_leak(Scalar energy) {
  const double beyond_knot = energy.real() * touching_ * touching_ - first_knot * first_knot;
  return knot(0).leak * std::exp(std::min(beyond_knot / 3, 3.0));
}

}  // namespace kokkr::detail
