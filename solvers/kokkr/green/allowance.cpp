#include <kokkr/green/allowance.hpp>

namespace kokkr::detail {

std::vector<Shortfall> Allowance::judge(const std::vector<Record>& records) {
  if (energies_.is_contour()) share_out(records);
  std::vector<Shortfall> open;
  for (const Record& record : records) {
    if (settles(record)) {
      settled_.push_back(record);
      continue;
    }
    const double allowed = slack_[record.source] * precision_.allowed(record);
    open.push_back({record.energy, record.source, record.zone_error / allowed,
                    record.cluster_error / allowed});
  }
  return open;
}

bool Allowance::settles(const Record& record) const {
  return record.settled || precision_.settles(record, slack_[record.source]);
}

// More slack settles more records, which then leave more. The sum holds after every step.
void Allowance::share_out(const std::vector<Record>& records) {
  constexpr int steps = 4;
  const double whole = (1 - 1e-9) * precision_.allowed_charge();  // so that rounding cannot pass it
  const std::size_t sources = spent_.size();
  std::vector<double> sums = charges(records);
  for (int step = 0; step < steps; ++step) {
    for (std::size_t s = 0; s < sources; ++s) {
      if (const double open = sums[sources + s]; open > 0)
        slack_[s] = std::max(slack_[s], (whole - spent_[s] - sums[s]) / open);
    }
    sums = charges(records);
  }
  for (std::size_t s = 0; s < sources; ++s) spent_[s] += sums[s];
}

std::vector<double> Allowance::charges(const std::vector<Record>& records) const {
  std::vector<double> sums(2 * spent_.size());
  for (const Record& record : records) {
    const double weight = std::abs(energies_.weights[record.energy]);
    if (settles(record)) {
      sums[record.source] += weight * (record.zone_error + record.cluster_error);
    } else {
      sums[spent_.size() + record.source] += weight * precision_.allowed(record);
    }
  }
  return world_.reduce(std::move(sums), Reduction::sum);
}

}  // namespace kokkr::detail
