// The file in which a self-consistency loop waits for its next iteration.
#include <fstream>

#include <kokkr/base/require.hpp>
#include <kokkr/hdf5/reader.hpp>
#include <kokkr/results/checkpoint.hpp>
#include <kokkr/results/scf_output.hpp>

namespace kokkr::io {
namespace {

/// Goes up whenever the numbers of a state get another meaning.
constexpr int loop_revision = 2;

std::string table_path(int index) { return fmt::format("/tables/{}", index); }

}  // namespace

void write_scf_state(detail::Communicator& world, const std::filesystem::path& path,
                     double fingerprint, const detail::ScfState& state) {
  const double own_width =
      state.own.empty() ? 0 : static_cast<double>(state.table(0).size()) / detail::count(state.own);
  const auto width = static_cast<std::size_t>(world.reduce(own_width, detail::Reduction::greatest));
  const auto declare = [&](const Hdf5Writer& file) {
    file.dataset("/method_revision", {}, std::vector{loop_revision});
    file.list("/common", state.common);
    file.dataset("/table_count", {}, std::vector{state.tables});
    for (int index = 0; index < state.tables; ++index)
      file.declare(table_path(index), {static_cast<std::size_t>(state.spheres), width},
                   Values::Type::real);
  };
  write_shared_hdf5(world, path, {"scf", "", {{"version", detail::version()}}, fingerprint},
                    declare, [&](const SharedFile& file) {
                      for (int index = 0; index < state.tables; ++index)
                        file.write_scattered(table_path(index), {}, state.own, state.spheres,
                                             state.table(index));
                    });
}

std::optional<detail::ScfState> read_scf_state(detail::Communicator& world,
                                               const std::filesystem::path& path,
                                               double fingerprint, const std::vector<int>& own) {
  detail::require(std::ifstream(path).is_open(), "cannot read {}", path.string());
  if (world.any(world.is_root() && !is_intact_part(path))) return std::nullopt;
  const Hdf5Reader file(path);
  require_same_input(file.number_attribute("fingerprint") == fingerprint, path.parent_path());
  if (file.unchecked<int>("/method_revision") != std::vector{loop_revision}) return std::nullopt;
  return detail::ScfState{
      file.unchecked<double>("/common"), static_cast<int>(file.shape(table_path(0)).at(0)), own,
      file.unchecked<int>("/table_count").at(0),
      [path, own](int index) { return Hdf5Reader(path).rows(table_path(index), own); }};
}

}  // namespace kokkr::io
