#include <limits>
#include <utility>

#include <kokkr/problem/records.hpp>

namespace kokkr::detail {

void Record::absorb(const Record& other) {
  zone_sites = std::max(zone_sites, other.zone_sites);
  cluster_sites = std::max(cluster_sites, other.cluster_sites);
  k_points = std::max(k_points, other.k_points);
  applications += std::min(other.applications, std::numeric_limits<int>::max() - applications);
  status = std::max(status, other.status);
  if (other.residual > residual || std::isnan(other.residual)) residual = other.residual;
  error_estimate += other.error_estimate;
  dos += other.dos;
  zone_error += other.zone_error;
  cluster_error += other.cluster_error;
}

void Records::append(const Records& other, Interval energies, std::optional<int> spin) {
  for (std::size_t k = 0; k < other.heads.size(); ++k) {
    if (!energies.holds(other.heads[k].energy) || (spin && other.heads[k].spin != *spin)) continue;
    const std::size_t size = other.values.size() / other.heads.size();
    heads.push_back(other.heads[k]);
    values.insert(values.end(), &other.values[k * size], &other.values[k * size] + size);
  }
}

std::vector<Record> RecordStore::finished() const {
  std::vector<Record> heads;
  for (const Records& some : held_) heads.insert(heads.end(), some.heads.begin(), some.heads.end());
  return heads;
}

Records RecordStore::read(int spin, Interval energies) const {
  Records found;
  for (const Records& some : held_) found.append(some, energies, spin);
  return found;
}

void RecordStore::close_trial(const FermiTrial& trial) {
  trials_.push_back(trial);
  for (const Records& some : std::exchange(held_, {})) {
    Records kept;
    kept.append(some, {0, trial.kept});
    if (!kept.heads.empty()) held_.push_back(std::move(kept));
  }
}

}  // namespace kokkr::detail
