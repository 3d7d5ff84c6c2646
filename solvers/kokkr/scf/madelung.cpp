#include <cmath>

#include <kokkr/base/memory.hpp>
#include <kokkr/scf/madelung.hpp>

namespace kokkr::detail {
namespace {

// In Bohr. With splines of this order, they give six digits.
constexpr double ewald_range = 14, mesh_step = 1.1;
constexpr int spline_order = 8;
constexpr double range_in_widths = 3.9;

/// A free cluster with no more sites is summed pair by pair.
constexpr int most_paired_sites = 2000;

/// The cardinal B-spline at x, x + 1, ..., for x from 0 to 1.
std::array<double, spline_order> spline_at(double x) {
  std::array<double, spline_order> values{1};
  for (int order = 2; order <= spline_order; ++order) {
    for (int k = order - 1; k >= 0; --k)
      values[k] =
          ((x + k) * values[k] + (k > 0 ? (order - x - k) * values[k - 1] : 0)) / (order - 1);
  }
  return values;
}

/// By how much spreading and gathering damp each wave of an axis.
std::vector<double> spline_damping(int points) {
  std::vector<double> damping;
  for (int wave = 0; wave < points; ++wave) {
    Scalar sum = 0;
    for (int k = 0; k < spline_order; ++k)
      sum += std::polar(spline_at(0)[k], 2 * pi * wave * k / points);
    damping.push_back(std::norm(sum));
  }
  return damping;
}

}  // namespace

Madelung::Madelung(const Sites& sites, const Setting& setting)
    : structure_(sites.structure), setting_(setting) {
  for (const std::vector<int>& of_species : sites_by_species(structure_))
    first_sites_.push_back(of_species.at(0));
  const bool is_paired = structure_.is_free() && structure_.sites() <= most_paired_sites;
  alpha_ = is_paired ? 0 : range_in_widths / ewald_range;
  const Communicator& world = setting.world;
  near_.resize(divide_up(std::max(0, count(first_sites_) - world.rank()), world.size()));
  setting.machine->for_each()(count(near_), [&](int row) {
    const Vector3& centre = structure_.positions[first_sites_[world.rank() + row * world.size()]];
    std::map<int, double> weights;
    for (const auto& [image, displacement, distance] :
         sites.search.in_any_order(centre, is_paired ? 4 * farthest_position : ewald_range))
      weights[structure_.species[image.site]] += distance > 1e-9
                                                     ? 2 * std::erfc(alpha_ * distance) / distance
                                                     : -4 * alpha_ / std::sqrt(pi);
    near_[row].reserve(weights.size());
    for (const auto& [species, weight] : weights) near_[row].push_back({species, weight});
  });
  if (is_paired || first_sites_.size() == 1) return;
  lay_mesh();
  find_kernel();
  fft_ = setting.plan_fft(counts_);
}

// The vectors along which nothing repeats are perpendicular, and a little longer than the atoms
// reach.
void Madelung::lay_mesh() {
  box_.cell = structure_.cell;
  for (int axis = 0; axis < 3; ++axis)
    cutoff_ = std::hypot(cutoff_, structure_.periodic[axis] ? 0 : length(box_.cell[axis]));
  cutoff_ += ewald_range;
  double points = 1;
  for (int axis = 0; axis < 3; ++axis) {
    Vector3& edge = box_.cell[axis];
    if (!structure_.periodic[axis]) edge = (length(edge) + cutoff_ + ewald_range) * unit(edge);
    counts_[axis] =
        fast_fft_count(std::max(4, static_cast<int>(std::ceil(length(edge) / mesh_step))));
    points *= counts_[axis];
  }
  if (points > max_box_points)
    throw ResourceError("the structure is too wide for the mesh of its electrostatics");
  require_host_memory(40 * points, "the mesh of the electrostatics");
}

// The transform of 2 / r, which ends at the cutoff in the directions that do not repeat.
double Madelung::coulomb(const Vector3& wave) const {
  double across = 0;
  for (int axis = 0; axis < 3; ++axis)
    across = std::hypot(across, structure_.periodic[axis] ? 0 : dot(wave, unit(box_.cell[axis])));
  const double squared = dot(wave, wave);
  if (squared == 0) return 0;  // a neutral cell has no such wave
  const double x = across * cutoff_;
  const double y = std::sqrt(std::max(0.0, squared - across * across)) * cutoff_;
  const bool is_flat = y < 1e-5 * x;
  double beyond = 0;  // the part that is cut off
  switch (structure_.dimensions()) {
    case 0:
      beyond = std::cos(x);
      break;
    case 1:
      beyond = is_flat  ? j0(x)
               : y > 40 ? 0
                        : y * j0(x) * std::cyl_bessel_k(1, y) - x * j1(x) * std::cyl_bessel_k(0, y);
      break;
    case 2:
      beyond = is_flat ? std::cos(x) + x * std::sin(x)
                       : std::exp(-y) * (std::cos(x) - x / y * std::sin(x));
      break;
    default:
      break;
  }
  return 8 * pi / squared * (1 - beyond);
}

void Madelung::find_kernel() {
  const Box mesh{counts_};
  const std::array damping{spline_damping(counts_[0]), spline_damping(counts_[1]),
                           spline_damping(counts_[2])};
  kernel_.resize(mesh.size());
  setting_.machine->for_each()(counts_[0], [&](int plane) {
    for (int index = plane * counts_[1] * counts_[2]; index < (plane + 1) * counts_[1] * counts_[2];
         ++index) {
      const Index3 at = mesh.place(index);
      Vector3 wave{0, 0, 0};
      double divisor = box_.volume();
      for (int axis = 0; axis < 3; ++axis) {
        wave = wave + 2 * pi *
                          (2 * at[axis] > counts_[axis] ? at[axis] - counts_[axis] : at[axis]) *
                          box_.reciprocal(axis);
        divisor *= damping[axis][at[axis]];
      }
      kernel_[index] = coulomb(wave) * std::exp(-dot(wave, wave) / (4 * alpha_ * alpha_)) / divisor;
    }
  });
}

template <class Visit>
void Madelung::visit_mesh(int site, const Visit& visit) const {
  std::array<std::array<double, spline_order>, 3> weights{};
  std::array<std::array<int, spline_order>, 3> places{};
  for (int axis = 0; axis < 3; ++axis) {
    const double cells = dot(box_.reciprocal(axis), structure_.positions[site]);
    const double place = (cells - std::floor(cells) + spline_order) * counts_[axis];
    weights[axis] = spline_at(place - std::floor(place));
    for (int k = 0; k < spline_order; ++k)
      places[axis][k] = (static_cast<int>(place) - k) % counts_[axis];
  }
  for (int a = 0; a < spline_order; ++a) {
    for (int b = 0; b < spline_order; ++b) {
      const int row = (places[0][a] * counts_[1] + places[1][b]) * counts_[2];
      for (int c = 0; c < spline_order; ++c)
        visit(row + places[2][c], weights[0][a] * weights[1][b] * weights[2][c]);
    }
  }
}

std::vector<double> Madelung::operator()(const std::vector<double>& charges) const {
  std::vector<Scalar> mesh(kernel_.size());
  if (fft_) {
    for (int site = 0; site < structure_.sites(); ++site)
      visit_mesh(site, [&, charge = charges[structure_.species[site]]](int at, double weight) {
        mesh[at] += weight * charge;
      });
    fft_(reinterpret_cast<double*>(mesh.data()), Towards::waves);
    std::transform(mesh.begin(), mesh.end(), kernel_.begin(), mesh.begin(), std::multiplies<>());
    fft_(reinterpret_cast<double*>(mesh.data()), Towards::points);
  }
  Communicator& world = setting_.world;
  std::vector<double> potentials(charges.size());
  setting_.machine->for_each()(count(near_), [&](int row) {
    const int own = world.rank() + row * world.size();
    double sum = 0;
    for (const auto& [species, weight] : near_[row]) sum += weight * charges[species];
    if (fft_)
      visit_mesh(first_sites_[own],
                 [&](int at, double weight) { sum += weight * mesh[at].real(); });
    potentials[own] = sum;
  });
  return world.reduce(std::move(potentials), Reduction::sum);
}

}  // namespace kokkr::detail
