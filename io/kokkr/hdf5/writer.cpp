#include <numeric>
#include <stdexcept>

#include <fmt/format.h>

#include <kokkr/base/numbers.hpp>
#include <kokkr/hdf5/checksum.hpp>
#include <kokkr/hdf5/writer.hpp>
#include <kokkr/text/output_file.hpp>

namespace kokkr::io {
namespace {

constexpr hsize_t values_in_chunk = 1 << 16;

/// With a checksum in each chunk, which every reader checks.
Handle checked_layout(const Shape& shape) {
  std::vector<hsize_t> chunk(shape.size());
  hsize_t room = values_in_chunk;
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    chunk[axis] = detail::even_part(static_cast<int>(std::min<std::size_t>(shape[axis], 1 << 30)),
                                    static_cast<double>(room));
    room /= chunk[axis];
  }
  Handle layout(H5Pcreate(H5P_DATASET_CREATE));
  checked(H5Pset_chunk(layout, detail::count(chunk), chunk.data()));
  checked(H5Pset_fletcher32(layout));
  return layout;
}

/// Its room in the file is set aside at once, as ranks that write side by side need it.
Handle plain_layout() {
  Handle layout(H5Pcreate(H5P_DATASET_CREATE));
  checked(H5Pset_alloc_time(layout, H5D_ALLOC_TIME_EARLY));
  return layout;
}

Handle new_dataset(const Handle& file, const std::string& path, const Shape& shape,
                   const Handle& type, const Handle& layout) {
  const std::vector<hsize_t> extents(shape.begin(), shape.end());
  const Handle space(H5Screate_simple(static_cast<int>(extents.size()), extents.data(), nullptr));
  const Handle links(H5Pcreate(H5P_LINK_CREATE));
  checked(H5Pset_create_intermediate_group(links, 1));
  return Handle(H5Dcreate2(file, path.c_str(), type, space, links, layout, H5P_DEFAULT));
}

}  // namespace

void Hdf5Writer::dataset(const std::string& path, const Shape& shape, const Values& values) const {
  if (std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies<>()) !=
      values.size) {
    throw std::logic_error("the values of " + path + " do not fill its shape");
  }
  const bool has_chunks = !shape.empty() && values.size > 0 && values.type != Values::Type::text;
  Handle data = new_dataset(file_, path, shape, element_type(values.type),
                            has_chunks ? checked_layout(shape) : plain_layout());
  if (values.size > 0)
    checked(H5Dwrite(data, element_type(values.type), H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data));
  data.close();
}

void Hdf5Writer::declare(const std::string& path, const Shape& shape, Values::Type type) const {
  new_dataset(file_, path, shape, element_type(type), plain_layout()).close();
}

void Hdf5Writer::seal() const { attribute("/", checksum_attribute, checksum_of(file_)); }

void Hdf5Writer::explain_outcomes(const std::string& path) const {
  std::string meaning;
  for (int code = 0; code <= static_cast<int>(Outcome::impossible); ++code) {
    meaning += fmt::format("{}{} {}", code > 0 ? ", " : "", code, name(static_cast<Outcome>(code)));
  }
  attribute(path, "meaning", meaning.c_str());
}

void Hdf5Writer::attribute(const std::string& path, const std::string& name, Values::Type type,
                           const void* value) const {
  const Handle space(H5Screate(H5S_SCALAR));
  const Handle attribute(H5Acreate_by_name(file_, path.c_str(), name.c_str(), element_type(type),
                                           space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
  checked(H5Awrite(attribute, element_type(type), value));
}

void require_hdf5(const std::filesystem::path& /*path*/) {}

void write_hdf5(const std::filesystem::path& path, const Provenance& provenance,
                const std::function<void(const Hdf5Writer&)>& fill) {
  write_whole(path, [&](const std::filesystem::path& temporary) {
    create_hdf5(temporary, provenance, fill).close();
  });
}

Handle create_hdf5(const std::filesystem::path& path, const Provenance& provenance,
                   const std::function<void(const Hdf5Writer&)>& fill) {
  const Handle access = file_access();
  // From this version of the format on, HDF5's own records have checksums.
  checked(H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V110));
  Handle file(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access));
  const Hdf5Writer writer(file);
  writer.attribute("/", "format_version", format_version);
  writer.attribute("/", "command", provenance.command.c_str());
  writer.attribute("/", "input", provenance.input.c_str());
  if (provenance.fingerprint != 0) writer.attribute("/", "fingerprint", provenance.fingerprint);
  std::string build;
  for (const auto& [name, value] : provenance.build) build += fmt::format("{}: {}\n", name, value);
  writer.attribute("/", "build", build.c_str());
  fill(writer);
  return file;
}

}  // namespace kokkr::io
