// Takes the place of the HDF5 files in a build without that library.
#include <kokkr/base/require.hpp>
#include <kokkr/io/hdf5_system.hpp>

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

// No writer is ever made.
template <class T>
void Hdf5Writer::dataset(const std::string& /*path*/, const std::vector<std::size_t>& /*shape*/,
                         const std::vector<T>& /*values*/) const {}
template <class T>
void Hdf5Writer::attribute(const std::string& /*path*/, const std::string& /*name*/,
                           T /*value*/) const {}
void Hdf5Writer::outcomes(const std::string& /*path*/, const std::vector<std::size_t>& /*shape*/,
                          const std::vector<Outcome>& /*values*/) const {}
void write_blocks(const Hdf5Writer& /*file*/, const std::string& /*group*/,
                  const detail::HostBlocks& /*blocks*/) {}
void write_system(const Hdf5Writer& /*file*/, const detail::HostSystem& /*system*/) {}

KOKKR_INSTANTIATE_HDF5_WRITER

}  // namespace kokkr::io
