// Takes the place of the HDF5 files in a build without that library.
#include <kokkr/base/require.hpp>
#include <kokkr/formats/stored_system.hpp>
#include <kokkr/hdf5/shared_file.hpp>
#include <kokkr/results/checkpoint.hpp>
#include <kokkr/results/green_output.hpp>
#include <kokkr/results/scf_output.hpp>

namespace kokkr::io {

void require_hdf5(const std::filesystem::path& path) {
  detail::require(path.empty(), "{}: this kokkr was built without HDF5", path.string());
}

bool is_hdf5(const std::filesystem::path& path) {
  return path.extension() == ".h5" || path.extension() == ".hdf5";
}

StoredSystem read_hdf5_system(const std::filesystem::path& path) {
  require_hdf5(path);
  return {};
}

void write_hdf5(const std::filesystem::path& path, const Provenance& /*provenance*/,
                const std::function<void(const Hdf5Writer&)>& /*fill*/) {
  require_hdf5(path);
}

void write_shared_hdf5(detail::Communicator& /*world*/, const std::filesystem::path& path,
                       const Provenance& /*provenance*/,
                       const std::function<void(const Hdf5Writer&)>& /*declare*/,
                       const std::function<void(const SharedFile&)>& /*fill*/,
                       const std::function<void(const Hdf5Writer&)>& /*finish*/) {
  require_hdf5(path);
}

void write_part(const std::filesystem::path& path, const CheckpointPart& /*part*/,
                std::size_t /*record_size*/) {
  require_hdf5(path);
}

CheckpointPart read_part(const std::filesystem::path& path, std::size_t /*record_size*/) {
  require_hdf5(path);
  return {};
}

bool is_intact_part(const std::filesystem::path& /*path*/) { return false; }

std::optional<FinishedGreen> read_finished_green(const std::filesystem::path& /*path*/,
                                                 double /*fingerprint*/) {
  return std::nullopt;
}

void write_scf(detail::Communicator& /*world*/, const std::filesystem::path& path,
               const Provenance& /*provenance*/, const StoredScf& /*stored*/,
               const std::vector<int>& /*own*/) {
  require_hdf5(path);
}

StoredScf read_scf(const std::filesystem::path& path) {
  require_hdf5(path);
  return {};
}

void write_scf_state(detail::Communicator& /*world*/, const std::filesystem::path& path,
                     double /*fingerprint*/, const detail::ScfState& /*state*/) {
  require_hdf5(path);
}

std::optional<detail::ScfState> read_scf_state(detail::Communicator& /*world*/,
                                               const std::filesystem::path& /*path*/,
                                               double /*fingerprint*/,
                                               const std::vector<int>& /*own*/) {
  return std::nullopt;
}

// No writer is ever made.

void SharedFile::write(const std::string& /*path*/, const Shape& /*first*/,
                       const Shape& /*extents*/, const Values& /*values*/) const {}
void Hdf5Writer::declare(const std::string& /*path*/, const Shape& /*shape*/,
                         Values::Type /*type*/) const {}
void Hdf5Writer::dataset(const std::string& /*path*/, const Shape& /*shape*/,
                         const Values& /*values*/) const {}
void Hdf5Writer::attribute(const std::string& /*path*/, const std::string& /*name*/,
                           Values::Type /*type*/, const void* /*value*/) const {}
void Hdf5Writer::explain_outcomes(const std::string& /*path*/) const {}
void write_blocks(const Hdf5Writer& /*file*/, const std::string& /*group*/,
                  const detail::HostBlocks& /*blocks*/) {}
void write_system(const Hdf5Writer& /*file*/, const detail::HostSystem& /*system*/) {}

}  // namespace kokkr::io
