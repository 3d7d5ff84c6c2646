#include <fstream>
#include <random>
#include <sstream>
#include <utility>

#include <kokkr/base/require.hpp>
#include <kokkr/cost/allowances.hpp>
#include <kokkr/results/checkpoint.hpp>

namespace kokkr::io {
namespace {

namespace fs = std::filesystem;
using detail::count;
using detail::Record;
using detail::Records;

/// As the root sees them.
std::vector<fs::path> list_parts(const fs::path& folder, detail::Communicator& world) {
  std::string names;
  if (world.is_root() && fs::exists(folder)) {
    detail::require(fs::is_directory(folder), "{} is in the way of the checkpoint",
                    folder.string());
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      const std::string name = entry.path().filename();
      if (name.rfind("part-", 0) == 0 && entry.path().extension() == ".h5") names += name + "\n";
    }
  }
  std::vector<fs::path> paths;
  std::istringstream lines(world.broadcast(names));
  for (std::string name; std::getline(lines, name);) paths.push_back(folder / name);
  return paths;
}

}  // namespace

void require_same_input(bool is_same, const fs::path& folder) {
  detail::require(is_same,
                  "the input, or a file that it names, has changed since {} was written; restore "
                  "it, or remove that folder to start anew",
                  folder.string());
}

void require_restart(bool is_asked_for, const fs::path& folder) {
  detail::require(is_asked_for,
                  "{} holds the work of a run that stopped; go on with --restart, or remove it",
                  folder.string());
}

Checkpoint::Checkpoint(Options options, bool restart, detail::Communicator& world)
    : options_(std::move(options)), is_root_(world.is_root()) {
  const std::vector<fs::path> paths = list_parts(options_.folder, world);
  resumed_ = !paths.empty();
  if (resumed_) require_restart(restart, options_.folder);

  const auto shorter = [](const auto& a, const auto& b) { return a.size() < b.size(); };
  std::vector<std::pair<fs::path, CheckpointPart>> found;
  std::vector<detail::FermiTrial> longest;
  for (int k = world.rank(); k < count(paths); k += world.size()) {
    detail::require(std::ifstream(paths[k]).is_open(), "cannot read {}", paths[k].string());
    if (!is_intact_part(paths[k])) {
      ++damaged_parts_;
      outdated_.push_back(paths[k]);
      continue;
    }
    const CheckpointPart& part = found.emplace_back(paths[k], read_part(paths[k], 0)).second;
    require_same_input(part.fingerprint == options_.fingerprint, options_.folder);
    longest = std::max(longest, part.trials, shorter);
  }
  const detail::Parcels<detail::FermiTrial> lists = world.all_gather(longest);
  for (const detail::FermiTrial& trial : *std::max_element(lists.begin(), lists.end(), shorter))
    RecordStore::close_trial(trial);
  for (const auto& [path, part] : found) {
    found_outdated_ = found_outdated_ || part.is_outdated;
    note(path, part.records.heads);
    int kept = part.is_outdated ? 0 : std::numeric_limits<int>::max();
    for (std::size_t later = part.trials.size(); later < trials().size(); ++later)
      kept = std::min(kept, trials()[later].kept);
    if (kept < std::numeric_limits<int>::max()) keep_below(kept, parts_.size() - 1);
  }
  found_outdated_ = world.any(found_outdated_);
  damaged_parts_ = static_cast<int>(world.reduce(damaged_parts_, detail::Reduction::sum));
}

void Checkpoint::keep_below(int kept, std::size_t first) {
  for (std::size_t k = parts_.size(); k-- > first;) {
    detail::Interval& energies = parts_[k].energies;
    energies.end = std::min(energies.end, kept);
    if (energies.size() > 0) continue;
    outdated_.push_back(parts_[k].path);
    parts_.erase(parts_.begin() + static_cast<std::ptrdiff_t>(k));
  }
}

void Checkpoint::note(const fs::path& path, const std::vector<Record>& heads) {
  const auto [low, high] =
      std::minmax_element(heads.begin(), heads.end(),
                          [](const Record& a, const Record& b) { return a.energy < b.energy; });
  parts_.push_back(
      {path, heads.empty() ? detail::Interval{} : detail::Interval{low->energy, high->energy + 1}});
}

void Checkpoint::add(Records records) {
  unsaved_values_ += records.values.size();
  RecordStore::add(std::move(records));
  const double interval = options_.interval.value_or(detail::checkpoint_interval(run_.seconds()));
  const auto unsaved_bytes = static_cast<double>(unsaved_values_ * sizeof(detail::Scalar));
  if (since_saving_.seconds() >= interval || unsaved_bytes > detail::most_unsaved_bytes) save();
}

std::vector<Record> Checkpoint::finished() const {
  std::vector<Record> heads = RecordStore::finished();
  for (const Part& part : parts_) {
    const std::vector<Record> saved = read_part(part.path, 0).records.heads;
    std::copy_if(saved.begin(), saved.end(), std::back_inserter(heads),
                 [&](const Record& head) { return part.energies.holds(head.energy); });
  }
  return heads;
}

std::vector<Records> Checkpoint::read(int spin, detail::Interval energies) const {
  std::vector<Records> found = RecordStore::read(spin, energies);
  for (const Part& part : parts_) {
    const detail::Interval both{std::max(energies.first, part.energies.first),
                                std::min(energies.end, part.energies.end)};
    if (both.size() > 0)
      found.push_back(read_part(part.path, options_.record_size).records.at(both, spin));
  }
  return found;
}

// The root writes even an empty part, which tells a later run the input and the trials.
void Checkpoint::save() {
  if (held().empty() && (!is_root_ || saved_trials_)) return;
  const CheckpointPart part{options_.fingerprint, trials(), Records::joined(held())};
  std::random_device random;
  const fs::path path = options_.folder / fmt::format("part-{:08x}{:08x}.h5", random(), random());
  std::error_code shows_in_writing;
  fs::create_directory(options_.folder, shows_in_writing);
  write_part(path, part, options_.record_size);
  note(path, part.records.heads);
  held().clear();
  saved_trials_ = true;
  unsaved_values_ = 0;
  since_saving_ = {};
  for (const fs::path& old : std::exchange(outdated_, {})) fs::remove(old);
}

void Checkpoint::close_trial(const detail::FermiTrial& trial) {
  RecordStore::close_trial(trial);
  saved_trials_ = false;
  keep_below(trial.kept);
}

void Checkpoint::remove() const {
  if (!is_root_ || !fs::exists(options_.folder)) return;
  for (const fs::directory_entry& entry : fs::directory_iterator(options_.folder)) {
    const std::string name = entry.path().filename();
    if (name.rfind("part-", 0) == 0 || name.rfind(".kokkr-", 0) == 0) fs::remove(entry.path());
  }
  std::error_code holds_other_files;
  fs::remove(options_.folder, holds_other_files);
}

}  // namespace kokkr::io
