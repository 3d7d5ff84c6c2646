#include <utility>

#include <kokkr/direct/lattice_sum.hpp>
#include <kokkr/math/faddeeva.hpp>
#include <kokkr/math/lapack.hpp>
#include <kokkr/math/quadrature.hpp>

namespace kokkr::detail {
namespace {

constexpr int most_nodes = 15;

/// The length, area or volume of the cell, in the directions in which it repeats.
double cell_measure(const Structure& structure) {
  double measure = structure.volume();
  for (int axis = 0; axis < 3; ++axis)
    measure /= structure.periodic[axis] ? 1 : length(structure.cell[axis]);
  return measure;
}

/// Of the ball with the radius 1 in the same directions.
double ball(const Structure& structure) {
  return std::array{1.0, 2.0, pi, 4 * pi / 3}[structure.dimensions()];
}

struct Split {
  Split(const Structure& structure, int lmax, Scalar energy) {
    const int dimensions = structure.dimensions();
    const double decay = 20 + 2.0 * lmax;  // the exponent at which the terms end
    // Real space is the cheaper, as far as its memory allows.
    const double images = std::min(100.0, 500.0 / structure.sites());
    range = (dimensions == 1 ? 14 : decay) / std::max(wave_number(energy).imag(), 1e-9);
    if (dimensions < 2 ||
        ball(structure) * std::pow(range, dimensions) < images * cell_measure(structure)) {
      if (dimensions == 0) range = 4 * farthest_position;
      range += std::cbrt(structure.volume_per_site());
      return;
    }
    // A small eta makes the two sums cancel.
    eta = std::max(std::sqrt(decay) * std::pow(ball(structure) / (images * cell_measure(structure)),
                                               1.0 / dimensions),
                   std::sqrt(std::abs(energy) / 12));
    const double squared = decay + std::max(0.0, energy.real()) / (4 * eta * eta);
    range = std::sqrt(squared) / eta;
    cutoff = 2 * eta * std::sqrt(squared);
  }

  double eta = 0, range = 0, cutoff = 0;
};

/// The `bloch_phase` of cells that come in ascending order. Most then need no sine.
class PhaseWalk {
 public:
  explicit PhaseWalk(const Vector3& k) : k_(k), step_(bloch_phase(k, {0, 0, 1})) {}

  Scalar operator()(const std::array<int, 3>& cell) {
    const bool in_line = cell[0] == last_[0] && cell[1] == last_[1];
    if (in_line && cell[2] == last_[2] + 1) {
      phase_ *= step_;
    } else if (!in_line || cell[2] != last_[2]) {
      phase_ = bloch_phase(k_, cell);
    }
    last_ = cell;
    return phase_;
  }

 private:
  Vector3 k_;
  Scalar step_, phase_ = 1;
  std::array<int, 3> last_{};
};

}  // namespace

double LatticeSum::terms(const Structure& structure, int lmax, Scalar energy) {
  const Split split(structure, lmax, energy);
  const int dimensions = structure.dimensions();
  const double measure = cell_measure(structure);
  return ball(structure) * (structure.sites() * std::pow(split.range, dimensions) / measure +
                            std::pow(split.cutoff / (2 * pi), dimensions) * measure);
}

LatticeSum::LatticeSum(const Geometry& geometry, Scalar energy, const ForEach& for_each)
    : structure_(geometry.structure),
      search_(geometry.search),
      lmax_(2 * geometry.options.lmax),
      energy_(energy),
      k_(wave_number(energy)),
      harmonics_(lmax_),
      constants_(geometry.options.lmax),
      near_(structure_.sites()) {
  const Split split(structure_, geometry.options.lmax, energy);
  std::tie(eta_, range_, cutoff_) = std::tie(split.eta, split.range, split.cutoff);
  if (eta_ > 0)
    growth_ = -16 * pi * pi / cell_measure(structure_) * std::exp(energy_ / (4 * eta_ * eta_));
  if (structure_.dimensions() == 2) find_nodes();
  for_each(structure_.sites(), [&](int site) { near_[site] = near_waves(site); });
}

LatticeSum::Near LatticeSum::near_waves(int site) const {
  const int size = harmonics_.size();
  std::vector<double> harmonics(size);
  Near near;
  std::vector<Neighbour> neighbours = search_.in_any_order(structure_.positions[site], range_);
  std::stable_sort(neighbours.begin(), neighbours.end(), [](const auto& a, const auto& b) {
    return a.image.translation < b.image.translation;
  });
  for (const auto& [image, displacement, distance] : neighbours) {
    const bool is_own = image == Image{site, {}};
    const std::vector<Scalar> factors = is_own ? std::vector{own_wave()} : radial_factors(distance);
    harmonics_(is_own ? displacement : unit(displacement), harmonics.data());
    near.images.push_back(image);
    near.waves.resize(near.waves.size() + 2UL * size);
    double* wave = &near.waves[near.waves.size() - 2UL * size];
    for (int index = 0; index < count(factors) * count(factors); ++index) {
      wave[index] = 4 * pi * factors[degree(index)].real() * harmonics[index];
      wave[size + index] = 4 * pi * factors[degree(index)].imag() * harmonics[index];
    }
  }
  return near;
}

// The short-ranged part of -i k h_l(k R), by a rule that is even in ln x.
std::vector<Scalar> LatticeSum::radial_factors(double distance) const {
  std::vector<Scalar> factors(lmax_ + 1);
  if (eta_ == 0) {
    factors = hankel(lmax_, k_ * distance);
    for (Scalar& factor : factors) factor *= -imaginary_unit * k_;
    return factors;
  }
  static const std::vector<Node> rule = gauss_legendre(40, 0, 1);
  const double span = std::log1p((32 + 2.5 * lmax_) / std::pow(eta_ * distance, 2)) / 2;
  const Scalar ratio = 2 * distance / k_;
  for (const auto& [u, weight] : rule) {
    const double x = eta_ * std::exp(span * u);
    Scalar term = -2 / std::sqrt(pi) * span * weight * x *
                  std::exp(energy_ / (4 * x * x) - distance * distance * x * x);
    for (Scalar& factor : factors) factor += std::exchange(term, term * ratio * (x * x));
  }
  return factors;
}

// The reciprocal sum includes the long-ranged part of a site's wave at the site itself.
Scalar LatticeSum::own_wave() const {
  if (eta_ == 0) return 0;
  const Scalar z = -imaginary_unit * k_ / (2 * eta_);
  return 2 * eta_ * std::exp(-z * z) * (1 / std::sqrt(pi) - z * scaled_erfc(z));
}

void LatticeSum::find_nodes() {
  for (int axis = 0; axis < 3; ++axis) {
    if (!structure_.periodic[axis]) normal_ = unit(structure_.cell[axis]);
  }
  nodes_.resize(lmax_ + 1);
  for (int j = 0; j <= lmax_; ++j) nodes_[j] = cutoff_ / 2 * std::cos(pi * (j + 0.5) / (lmax_ + 1));
  for (const double node : nodes_) {
    std::vector<double> polynomial(lmax_ + 1);
    polynomial[0] = 1;
    for (const double other : nodes_) {
      for (int n = lmax_; n >= 0 && other != node; --n)
        polynomial[n] = ((n > 0 ? polynomial[n - 1] : 0) - other * polynomial[n]) / (node - other);
    }
    lagrange_.insert(lagrange_.end(), polynomial.begin(), polynomial.end());
  }
}

std::vector<LatticeSum::FarVector> LatticeSum::far_vectors(const Vector3& k) const {
  if (eta_ == 0) return {};
  const std::array at{k.x, k.y, k.z};
  std::array<Vector3, 3> steps{};
  std::array<Interval, 3> ranges{};
  for (int axis = 0; axis < 3; ++axis) {
    const double reach =
        structure_.periodic[axis] ? cutoff_ * length(structure_.cell[axis]) / (2 * pi) : 0;
    steps[axis] = 2 * pi * structure_.reciprocal(axis);
    ranges[axis] = {static_cast<int>(std::ceil(-reach - at[axis])),
                    static_cast<int>(std::floor(reach - at[axis])) + 1};
  }
  std::vector<FarVector> vectors;
  for (int a = ranges[0].first; a < ranges[0].end; ++a) {
    for (int b = ranges[1].first; b < ranges[1].end; ++b) {
      for (int c = ranges[2].first; c < ranges[2].end; ++c) {
        const Vector3 q = (a + k.x) * steps[0] + (b + k.y) * steps[1] + (c + k.z) * steps[2];
        if (dot(q, q) <= cutoff_ * cutoff_) vectors.push_back({q, {a, b, c}});
      }
    }
  }
  return vectors;
}

Scalar LatticeSum::far_factor(const Vector3& vector) const {
  return growth_ * std::exp(-dot(vector, vector) / (4 * eta_ * eta_));
}

LatticeSum::Far LatticeSum::far_waves(const Vector3& k) const {
  Far far;
  far.vectors = far_vectors(k);
  far.harmonics.resize(far.vectors.size() * nodes_.size() * harmonics_.size());
  double* harmonics = far.harmonics.data();
  for (const auto& [q, cell] : far.vectors) {
    far.factors.push_back(far_factor(q));
    for (const double node : nodes_)
      harmonics_(q + node * normal_, std::exchange(harmonics, harmonics + harmonics_.size()));
  }
  const std::size_t sites = structure_.sites();
  far.phases.assign(far.vectors.size() * sites, 1);
  for (std::size_t site = 1; site < sites; ++site) {
    const Vector3 r = structure_.positions[site] - structure_.positions[0];
    const Vector3 in_cells{dot(structure_.reciprocal(0), r), dot(structure_.reciprocal(1), r),
                           dot(structure_.reciprocal(2), r)};
    const Scalar of_k = std::polar(1.0, 2 * pi * dot(k, in_cells));
    PhaseWalk phase_of(in_cells);
    for (std::size_t v = 0; v < far.vectors.size(); ++v)
      far.phases[v * sites + site] = of_k * phase_of(far.vectors[v].cell);
  }
  return far;
}

// With gamma^2 = q^2 - E, the moments of exp(i p z - (p^2 + gamma^2) / 4 eta^2) / (p^2 + gamma^2)
// over dp / 2 pi follow from the first two and from those of the numerator.
void LatticeSum::weights_across(const Vector3& vector, Scalar damping, double height,
                                Scalar* weights) const {
  const Scalar gamma = -imaginary_unit * wave_number(energy_ - dot(vector, vector));
  const Scalar gauss = damping * std::exp(-eta_ * eta_ * height * height);
  const auto tail = [&](double z) {
    const Scalar x = gamma / (2 * eta_) + eta_ * z;
    if (x.real() >= 0) return gauss * scaled_erfc(x);
    return -32 * pi * pi / cell_measure(structure_) * std::exp(gamma * z) - gauss * scaled_erfc(-x);
  };
  const Scalar up = tail(height);
  const Scalar down = tail(-height);
  std::array<Scalar, most_nodes> moments{(up + down) / (4.0 * gamma),
                                         imaginary_unit * (down - up) / 4.0};
  Scalar lower = 0;
  Scalar numerator = eta_ / std::sqrt(pi) * gauss;
  for (int n = 0; n + 2 <= lmax_; ++n) {
    moments[n + 2] = numerator - gamma * gamma * moments[n];
    lower = std::exchange(
        numerator, 2 * eta_ * eta_ * (imaginary_unit * height * numerator + 1.0 * n * lower));
  }
  for (std::size_t node = 0; node < nodes_.size(); ++node) {
    const double* polynomial = &lagrange_[node * nodes_.size()];
    weights[node] =
        std::inner_product(polynomial, polynomial + nodes_.size(), moments.begin(), Scalar{});
  }
}

void LatticeSum::set_far(const Far& far, int column, double* waves) const {
  const int sites = structure_.sites();
  const int size = harmonics_.size();
  const int terms = count(far.vectors) * count(nodes_);
  if (terms == 0) return;
  const bool is_slab = !lagrange_.empty();
  std::vector<Scalar> weights(std::size_t{1} * terms * sites);  // [term][site]
  std::array<Scalar, most_nodes> across{};
  for (std::size_t v = 0; v < far.vectors.size(); ++v) {
    const Vector3& q = far.vectors[v].q;
    const Scalar* phases = &far.phases[v * sites];
    const Scalar denominator = dot(q, q) - energy_;
    across[0] = far.factors[v] * std::conj(denominator) / std::norm(denominator);
    for (int row = 0; row < sites; ++row) {
      if (is_slab)
        weights_across(q, far.factors[v],
                       dot(normal_, structure_.positions[row] - structure_.positions[column]),
                       across.data());
      const Scalar phase = phases[row] * std::conj(phases[column]);
      for (std::size_t node = 0; node < nodes_.size(); ++node)
        weights[(v * nodes_.size() + node) * sites + row] = phase * across[node];
    }
  }
  cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, size, 2 * sites, terms, 1,
              far.harmonics.data(), size, reinterpret_cast<const double*>(weights.data()),
              2 * sites, 0, waves, size);
  const Scalar ratio = -imaginary_unit / k_;
  for (double* wave = waves; wave < waves + 2L * sites * size; wave += 2L * size) {
    Scalar factor = 1;
    for (int l = 0; l <= lmax_; ++l, factor *= ratio) {
      for (int index = l * l; index < (l + 1) * (l + 1); ++index) {
        const Scalar value = factor * Scalar(wave[index], wave[size + index]);
        std::tie(wave[index], wave[size + index]) = std::pair(value.real(), value.imag());
      }
    }
  }
}

void LatticeSum::add_near(const Vector3& k, int column, double* waves) const {
  const std::size_t size = harmonics_.size();
  const double* term = near_[column].waves.data();
  PhaseWalk phase_of(k);
  for (const Image& image : near_[column].images) {
    const Scalar phase = std::conj(phase_of(image.translation));
    double* sum = waves + 2 * size * image.site;
    for (std::size_t index = 0; index < size; ++index) {
      sum[index] += phase.real() * term[index] - phase.imag() * term[size + index];
      sum[size + index] += phase.real() * term[size + index] + phase.imag() * term[index];
    }
    term += 2 * size;
  }
}

void LatticeSum::operator()(const Vector3& k, Scalar* matrix, const ForEach& for_each) const {
  const Far far = far_waves(k);
  const std::size_t size = harmonics_.size();
  const std::size_t block = (lmax_ / 2 + 1UL) * (lmax_ / 2 + 1UL);
  const std::size_t order = block * structure_.sites();
  for_each(structure_.sites(), [&](int column) {
    std::vector<double> parts(2 * size * structure_.sites());
    set_far(far, column, parts.data());
    add_near(k, column, parts.data());
    std::vector<Scalar> waves(size);
    for (int row = 0; row < structure_.sites(); ++row) {
      for (std::size_t index = 0; index < size; ++index)
        waves[index] = {parts[2 * size * row + index], parts[2 * size * row + size + index]};
      constants_.add(waves.data(), matrix + block * (column * order + row), 1, order);
    }
  });
}

DenseCell LatticeSum::as_dense(const std::vector<Scalar>& t, const ForEach& for_each) const {
  const std::size_t sites = structure_.sites();
  const std::size_t size = harmonics_.size();
  DenseCell cell{{{}, t}, k_, std::vector<int>(sites * sites + 1), {}, {}};
  for (std::size_t column = 0; column < sites; ++column) {
    cell.positions.push_back(structure_.positions[column] - structure_.positions[0]);
    for (const Image& image : near_[column].images) ++cell.start[column * sites + image.site + 1];
  }
  std::partial_sum(cell.start.begin(), cell.start.end(), cell.start.begin());
  cell.cells.resize(cell.start.back());
  cell.waves.resize(cell.start.back() * size);
  std::vector<int> next = cell.start;
  for_each(structure_.sites(), [&](int column) {
    const double* wave = near_[column].waves.data();
    for (const auto& [row, cells] : near_[column].images) {
      const int place = next[column * sites + row]++;
      cell.cells[place] = {1.0 * cells[0], 1.0 * cells[1], 1.0 * cells[2]};
      for (std::size_t index = 0; index < size; ++index)
        cell.waves[place * size + index] = {wave[index], wave[size + index]};
      wave += 2 * size;
    }
  });
  return cell;
}

DensePoint LatticeSum::as_dense(const Vector3& k) const {
  DensePoint point{k, {}};
  for (const auto& [q, cell] : far_vectors(k))
    point.plane_waves.push_back({q, far_factor(q) / (dot(q, q) - energy_)});
  return point;
}

}  // namespace kokkr::detail
