#include "scf_checkpoint.hpp"

#include <kokkr/base/require.hpp>
#include <kokkr/cost/allowances.hpp>
#include <kokkr/results/scf_output.hpp>

namespace kokkr::driver {

namespace fs = std::filesystem;

ScfCheckpoint::ScfCheckpoint(const JobArguments& arguments, double fingerprint, Run& run)
    : arguments_(arguments),
      fingerprint_(fingerprint),
      run_(run),
      folder_(checkpoint_folder(arguments, run)),
      exists_(run.world.any(run.world.is_root() && fs::exists(state_path()))) {
  detail::require(!fs::exists(folder_) || fs::is_directory(folder_),
                  "{} is in the way of the checkpoint", folder_.string());
  if (exists_) io::require_restart(arguments.restart, folder_);
}

bool ScfCheckpoint::restore(detail::ScfLoop& loop) const {
  std::optional<detail::ScfState> state;
  if (exists_)
    state = io::read_scf_state(run_.world, state_path(), fingerprint_, loop.own_spheres());
  if (arguments_.restart)
    run_.tell(state ? "going on from the checkpoint"
              : exists_
                  ? "the checkpoint is damaged or of another version, so its work is done again"
                  : "there is no checkpoint, so this run starts anew");
  if (state) loop.restore(*state);
  if (!state) remove_iterations();
  return state.has_value();
}

void ScfCheckpoint::save(const detail::ScfLoop& loop) {
  run_.phases.enter("checkpoint");
  if (run_.world.is_root()) fs::create_directory(folder_);
  io::write_scf_state(run_.world, state_path(), fingerprint_, loop.state());
  exists_ = true;
  since_saving_ = {};
}

void ScfCheckpoint::save_if_due(const detail::ScfLoop& loop) {
  const double interval =
      arguments_.checkpoint_interval.value_or(detail::checkpoint_interval(run_.phases.total()));
  if (run_.world.any(since_saving_.seconds() >= interval)) save(loop);
  remove_iterations();
}

io::Checkpoint ScfCheckpoint::store_for(const detail::ScfLoop& loop) const {
  return {{folder_ / fmt::format("iteration-{:.0f}", loop.fingerprint()), fingerprint_,
           detail::RecordLayout(loop.cell().solver.geometry().options).size,
           arguments_.checkpoint_interval},
          true,
          run_.world};
}

void ScfCheckpoint::remove_iterations() const {
  run_.world.together([&] {
    if (!run_.world.is_root() || !fs::exists(folder_)) return;
    const std::vector<fs::path> entries(fs::directory_iterator(folder_), {});
    for (const fs::path& entry : entries) {
      const std::string name = entry.filename();
      if (name.rfind("iteration-", 0) == 0 || name.rfind(".kokkr-", 0) == 0) fs::remove_all(entry);
    }
  });
}

void ScfCheckpoint::remove() const {
  remove_iterations();
  if (!run_.world.is_root()) return;
  fs::remove(state_path());
  std::error_code holds_other_files;
  fs::remove(folder_, holds_other_files);
}

}  // namespace kokkr::driver
