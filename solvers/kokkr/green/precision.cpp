#include <kokkr/green/precision.hpp>
#include <kokkr/math/harmonics.hpp>

namespace kokkr::detail {
namespace {

/// In states per Ry, of a transition metal.
constexpr double usual_dos = 10;

/// In Bohr: how far a free wave travels. The further, the dearer a small error is.
double reach_of(Scalar energy) { return 1 / std::max(wave_number(energy).imag(), 0.002); }

}  // namespace

Precision::Precision(const Geometry& geometry, const Potentials& potentials,
                     const Energies& energies, double share)
    : geometry_(geometry), potentials_(potentials), energies_(energies), share_(share) {
  double sum = 0;
  for (int energy = 0; energy < count(energies.weights); ++energy)
    sum += std::abs(energies.weights[energy]) * reach_of(energies.points[energy]);
  if (energies.is_contour()) per_reach_ = allowed_charge() / potentials.spins / sum;
}

// That of free electrons at 0.01 Ry. Any band nearby has more.
double Precision::gap_dos(const Record& record) const {
  return 0.1 * 2 / (3 * pi) * std::pow(radius_of(record), 3) / potentials_.spins;
}

double Precision::allowed(const Record& record) const {
  if (energies_.is_contour()) return per_reach_ * reach_of(energies_.points[record.energy]);
  return share_ * std::max(std::abs(record.dos), gap_dos(record));
}

double Precision::allowed_share(int energy) const {
  return energies_.is_contour()
             ? per_reach_ * reach_of(energies_.points[energy]) * potentials_.spins / usual_dos
             : share_;
}

bool Precision::settles(const Record& record, double slack) const {
  const GreenOptions& options = geometry_.options;
  const bool own_cluster = options.screening.cluster_sites || options.screening.is_off();
  if (record.status != Outcome::converged || options.sums_k_points() ||
      (own_cluster && options.has_zone()))
    return true;
  // Beside a large error that the user has chosen, a small one does not matter.
  const double room = slack * allowed(record);
  if (options.has_zone())
    return record.cluster_error <= std::max(room - record.zone_error, record.zone_error);
  if (own_cluster) return record.zone_error <= std::max(room - record.cluster_error, room / 3);
  return record.zone_error + record.cluster_error <= room;
}

bool Precision::is_impossible(const Record& record) const {
  constexpr double near_the_axis = 0.05;
  const double broadening = energies_.points[record.energy].imag();
  const double missing_tail =
      broadening * std::pow(radius_of(record), 4) / (geometry_.options.lmax + 1.0);
  return !energies_.is_contour() && broadening <= near_the_axis &&
         record.dos < -missing_tail - gap_dos(record) / 4;
}

}  // namespace kokkr::detail
