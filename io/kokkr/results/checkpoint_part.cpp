#include <algorithm>

#include <kokkr/hdf5/reader.hpp>
#include <kokkr/results/checkpoint.hpp>

namespace kokkr::io {
namespace {

using detail::Record;

/// Goes up whenever the same input leads to other records, so that no run mixes two kinds.
constexpr int method_revision = 2;

constexpr std::size_t trial_fields = 4;
constexpr std::array counts_of_record{
    &Record::spin,          &Record::energy,   &Record::first_k,
    &Record::source,        &Record::rung,     &Record::zone_sites,
    &Record::cluster_sites, &Record::k_points, &Record::applications};
constexpr std::size_t count_fields =
    counts_of_record.size() + 2;  // and the status, and whether it is settled
constexpr std::array reals_of_record{&Record::residual, &Record::error_estimate, &Record::dos,
                                     &Record::zone_error, &Record::cluster_error};

}  // namespace

void write_part(const std::filesystem::path& path, const CheckpointPart& part,
                std::size_t record_size) {
  std::vector<double> trials;
  for (const auto& [fermi, electrons, dos, kept] : part.trials)
    trials.insert(trials.end(), {fermi, electrons, dos, 1.0 * kept});
  std::vector<int> counts;
  std::vector<double> errors;
  for (const Record& head : part.records.heads) {
    counts.insert(counts.end(), {static_cast<int>(head.status), head.settled ? 1 : 0});
    for (const auto field : counts_of_record) counts.push_back(head.*field);
    for (const auto field : reals_of_record) errors.push_back(head.*field);
  }
  const std::size_t records = part.records.heads.size();
  write_hdf5(path, {"green", "", {{"version", detail::version()}}, part.fingerprint},
             [&](const Hdf5Writer& file) {
               file.dataset("/method_revision", {}, std::vector{method_revision});
               file.dataset("/trials", {part.trials.size(), trial_fields}, trials);
               file.dataset("/counts", {records, count_fields}, counts);
               file.dataset("/errors", {records, reals_of_record.size()}, errors);
               file.dataset("/values", {records, record_size}, part.records.values);
               file.seal();
             });
}

CheckpointPart read_part(const std::filesystem::path& path, std::size_t record_size) {
  const Hdf5Reader file(path);
  CheckpointPart part{file.number_attribute("fingerprint").value_or(0), {}, {}};
  part.is_outdated = !file.find("/", "method_revision") ||
                     file.unchecked<int>("/method_revision") != std::vector{method_revision};
  if (part.is_outdated) return part;

  const auto trials = file.unchecked<double>("/trials");
  for (std::size_t k = 0; k + trial_fields <= trials.size(); k += trial_fields)
    part.trials.push_back(
        {trials[k], trials[k + 1], trials[k + 2],
         static_cast<int>(std::clamp<double>(trials[k + 3], 0, detail::max_energies))});

  const auto counts = file.unchecked<int>("/counts");
  const auto errors = file.unchecked<double>("/errors");
  if (record_size > 0) part.records.values = file.unchecked<detail::Scalar>("/values");
  const std::size_t records = counts.size() / count_fields;
  if (errors.size() != records * reals_of_record.size() ||
      part.records.values.size() != records * record_size)
    file.fail("/", "is damaged");
  for (std::size_t k = 0; k < records; ++k) {
    const int* next_count = &counts[k * count_fields];
    const double* next_real = &errors[k * reals_of_record.size()];
    if (*next_count < 0 || *next_count > static_cast<int>(Outcome::not_finite))
      file.fail("/", "is damaged");
    Record& head = part.records.heads.emplace_back();
    head.status = static_cast<Outcome>(*next_count++);
    head.settled = *next_count++ != 0;
    for (const auto field : counts_of_record) head.*field = *next_count++;
    for (const auto field : reals_of_record) head.*field = *next_real++;
  }
  return part;
}

bool is_intact_part(const std::filesystem::path& path) try {
  return Hdf5Reader(path).matches_checksum();
} catch (const InputError&) {
  return false;
}

}  // namespace kokkr::io
