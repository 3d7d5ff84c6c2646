#include <numeric>
#include <stdexcept>

#include <fmt/format.h>

#include <kokkr/io/hdf5_handle.hpp>
#include <kokkr/io/hdf5_writer.hpp>
#include <kokkr/io/output_file.hpp>

namespace kokkr::io {

template <class T>
void Hdf5Writer::dataset(const std::string& path, const std::vector<std::size_t>& shape,
                         const std::vector<T>& values) const {
  if (std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies<>()) !=
      values.size()) {
    throw std::logic_error("the values of " + path + " do not fill its shape");
  }
  const std::vector<hsize_t> extents(shape.begin(), shape.end());
  const Handle space(H5Screate_simple(static_cast<int>(extents.size()), extents.data(), nullptr));
  const Handle links(H5Pcreate(H5P_LINK_CREATE));
  checked(H5Pset_create_intermediate_group(links, 1));
  const Handle type = element_type<T>();
  Handle data(H5Dcreate2(file_, path.c_str(), type, space, links, H5P_DEFAULT, H5P_DEFAULT));
  if (!values.empty()) checked(H5Dwrite(data, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
  data.close();
}

void Hdf5Writer::outcomes(const std::string& path, const std::vector<std::size_t>& shape,
                          const std::vector<Outcome>& values) const {
  std::vector<int> codes;
  codes.reserve(values.size());
  for (const Outcome outcome : values) codes.push_back(static_cast<int>(outcome));
  dataset(path, shape, codes);
  std::string meaning;
  for (int code = 0; code <= static_cast<int>(Outcome::not_finite); ++code) {
    meaning += fmt::format("{}{} {}", code > 0 ? ", " : "", code, name(static_cast<Outcome>(code)));
  }
  attribute(path, "meaning", meaning.c_str());
}

template <class T>
void Hdf5Writer::attribute(const std::string& path, const std::string& name, T value) const {
  const Handle type = element_type<T>();
  const Handle space(H5Screate(H5S_SCALAR));
  const Handle attribute(H5Acreate_by_name(file_, path.c_str(), name.c_str(), type, space,
                                           H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
  checked(H5Awrite(attribute, type, &value));
}

KOKKR_INSTANTIATE_HDF5_WRITER

void require_hdf5(const std::filesystem::path& /*path*/) {}

void write_hdf5(const std::filesystem::path& path, const Provenance& provenance,
                const std::function<void(const Hdf5Writer&)>& fill) {
  start_hdf5();
  write_whole(path, [&](const std::filesystem::path& temporary) {
    Handle file(H5Fcreate(temporary.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    const Hdf5Writer writer(file);
    writer.attribute("/", "format_version", format_version);
    writer.attribute("/", "command", provenance.command.c_str());
    writer.attribute("/", "input", provenance.input.c_str());
    std::string build;
    for (const auto& [name, value] : provenance.build)
      build += fmt::format("{}: {}\n", name, value);
    writer.attribute("/", "build", build.c_str());
    fill(writer);
    file.close();
  });
}

}  // namespace kokkr::io
