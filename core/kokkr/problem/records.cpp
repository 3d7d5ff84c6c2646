#include <limits>
#include <utility>

#include <kokkr/problem/records.hpp>

namespace kokkr::detail {
namespace {

auto lies_at(Interval energies, std::optional<int> spin) {
  return [=](const Record& head) {
    return energies.holds(head.energy) && (!spin || head.spin == *spin);
  };
}

}  // namespace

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

Records Records::at(Interval energies, std::optional<int> spin) && {
  if (std::all_of(heads.begin(), heads.end(), lies_at(energies, spin))) return std::move(*this);
  return at(energies, spin);
}

Records Records::at(Interval energies, std::optional<int> spin) const& {
  const auto is_wanted = lies_at(energies, spin);
  Records found;
  const std::size_t size = heads.empty() ? 0 : values.size() / heads.size();
  found.values.reserve(std::count_if(heads.begin(), heads.end(), is_wanted) * size);
  for (std::size_t k = 0; k < heads.size(); ++k) {
    if (!is_wanted(heads[k])) continue;
    found.heads.push_back(heads[k]);
    found.values.insert(found.values.end(), values.data() + k * size,
                        values.data() + (k + 1) * size);
  }
  return found;
}

Records Records::joined(const std::vector<Records>& pieces) {
  std::size_t values = 0;
  for (const Records& piece : pieces) values += piece.values.size();
  Records all;
  all.values.reserve(values);
  for (const Records& piece : pieces) {
    all.heads.insert(all.heads.end(), piece.heads.begin(), piece.heads.end());
    all.values.insert(all.values.end(), piece.values.begin(), piece.values.end());
  }
  return all;
}

std::vector<Record> RecordStore::finished() const {
  std::vector<Record> heads;
  for (const Records& some : held_) heads.insert(heads.end(), some.heads.begin(), some.heads.end());
  return heads;
}

std::vector<Records> RecordStore::read(int spin, Interval energies) const {
  std::vector<Records> found;
  found.reserve(held_.size());
  for (const Records& some : held_) found.push_back(some.at(energies, spin));
  return found;
}

void RecordStore::close_trial(const FermiTrial& trial) {
  trials_.push_back(trial);
  for (const Records& some : std::exchange(held_, {})) {
    Records kept = some.at({0, trial.kept});
    if (!kept.heads.empty()) held_.push_back(std::move(kept));
  }
}

}  // namespace kokkr::detail
