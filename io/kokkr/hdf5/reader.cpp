#include <limits>

#include <kokkr/base/memory.hpp>
#include <kokkr/base/require.hpp>
#include <kokkr/hdf5/checksum.hpp>
#include <kokkr/hdf5/reader.hpp>
#include <kokkr/text/text.hpp>

namespace kokkr::io {
namespace {

using detail::Scalar;

/// Deflate's limit is 1032 to 1.
constexpr double max_compression = 1100;

bool is_number(hid_t type) {
  return H5Tget_class(type) == H5T_INTEGER || H5Tget_class(type) == H5T_FLOAT;
}

/// HDF5 matches members by name, and silently passes over those that it does not find.
std::optional<Handle> complex_type_like(hid_t stored) {
#if H5_VERSION_GE(2, 0, 0)
  if (H5Tget_class(stored) == H5T_COMPLEX) return Handle(H5Tcomplex_create(H5T_NATIVE_DOUBLE));
#endif
  if (H5Tget_class(stored) != H5T_COMPOUND || H5Tget_nmembers(stored) != 2) return std::nullopt;
  Handle type(H5Tcreate(H5T_COMPOUND, sizeof(Scalar)));
  for (unsigned member = 0; member < 2; ++member) {
    const std::unique_ptr<char, herr_t (*)(void*)> name(H5Tget_member_name(stored, member),
                                                        H5free_memory);
    const std::string lower = lower_case(name.get());
    const bool real = lower == "r" || lower == "re" || lower == "real";
    const bool imaginary = lower == "i" || lower == "im" || lower == "imag";
    if ((!real && !imaginary) || !is_number(Handle(H5Tget_member_type(stored, member))) ||
        H5Tinsert(type, name.get(), real ? 0 : sizeof(double), H5T_NATIVE_DOUBLE) < 0) {
      return std::nullopt;
    }
  }
  return type;
}

}  // namespace

/// HDF5 fails here because of the file, not of the machine.
template <class Work>
auto Hdf5Reader::blaming(const std::string& path, const Work& work) const {
  try {
    return work();
  } catch (const Hdf5Error& error) {
    fail(path, fmt::format("cannot be read: {}", error.what()));
  }
}

Hdf5Reader::Hdf5Reader(const std::filesystem::path& path)
    : path_(path), file_(blaming("/", [&] {
        return Handle(H5Fopen(path.c_str(), H5F_ACC_RDONLY, file_access()));
      })) {
  if (const double version = number_attribute("format_version").value_or(format_version);
      !(version <= format_version)) {
    fail("/",
         fmt::format("has format_version {}; this kokkr reads up to {}", version, format_version));
  }
}

void Hdf5Reader::fail(const std::string& path, const std::string& message) const {
  detail::refuse("{}: {} {}", path_.string(), path == "/" ? "the file" : path, message);
}

std::optional<std::string> Hdf5Reader::find(const std::string& group,
                                            const std::string& name) const {
  return blaming(group, [&]() -> std::optional<std::string> {
    const Handle opened(H5Gopen2(file_, group.c_str(), H5P_DEFAULT));
    const std::string prefix = group == "/" ? group : group + "/";
    if (checked(H5Lexists(opened, name.c_str(), H5P_DEFAULT)) > 0) return prefix + name;
    std::string sought = lower_case(name);
    const auto matches = [](hid_t /*group*/, const char* link, const H5L_info_t* /*info*/,
                            void* data) -> herr_t {
      std::string& text = *static_cast<std::string*>(data);
      if (lower_case(link) != text) return 0;
      text = link;
      return 1;
    };
    if (checked(H5Literate(opened, H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, matches, &sought)) == 0)
      return std::nullopt;
    return prefix + sought;
  });
}

std::vector<std::size_t> Hdf5Reader::shape(const std::string& path) const {
  return blaming(path, [&] {
    const Handle space(H5Dget_space(Handle(H5Dopen2(file_, path.c_str(), H5P_DEFAULT))));
    std::vector<hsize_t> extents(checked(H5Sget_simple_extent_ndims(space)));
    checked(H5Sget_simple_extent_dims(space, extents.data(), nullptr));
    return std::vector<std::size_t>(extents.begin(), extents.end());
  });
}

template <class T, class MakeType>
std::vector<T> Hdf5Reader::read(const std::string& path, const MakeType& memory_type) const {
  double size = 1;
  for (const std::size_t extent : shape(path)) size *= static_cast<double>(extent);
  return blaming(path, [&] {
    const Handle data(H5Dopen2(file_, path.c_str(), H5P_DEFAULT));
    const Handle stored(H5Dget_type(data));
    const bool filtered = checked(H5Pget_nfilters(Handle(H5Dget_create_plist(data)))) > 0;
    const auto file_bytes = static_cast<double>(std::filesystem::file_size(path_));
    if (size * static_cast<double>(H5Tget_size(stored)) >
        file_bytes * (filtered ? max_compression : 1)) {
      fail(path,
           fmt::format("counts {} values, which a file of {} bytes cannot hold", size, file_bytes));
    }
    if (size > 0 && H5Dget_storage_size(data) == 0) fail(path, "was created, but never written");
    detail::require_host_memory(2 * size * sizeof(T), path);
    std::vector<T> values(static_cast<std::size_t>(size));
    if (size > 0)
      checked(H5Dread(data, memory_type(stored), H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
    return values;
  });
}

std::vector<int> Hdf5Reader::indices(const std::string& path) const {
  const std::vector<std::size_t> extents = shape(path);
  if (std::count_if(extents.begin(), extents.end(), [](std::size_t n) { return n > 1; }) > 1)
    fail(path, "must be a list, not a table");
  const std::vector<double> numbers = read<double>(path, [&](hid_t stored) {
    if (!is_number(stored)) fail(path, "must hold whole numbers");
    return element_type(Values::Type::real);
  });
  for (const double& number : numbers) {
    if (number >= 0 && number < std::numeric_limits<int>::max() && number == std::floor(number))
      continue;
    fail(path, fmt::format("has {} at index {}; it must be a whole number from 0 to 2^31 - 2",
                           number, &number - numbers.data()));
  }
  return {numbers.begin(), numbers.end()};
}

std::vector<Scalar> Hdf5Reader::values(const std::string& path) const {
  const bool real = blaming(path, [&] {
    return is_number(Handle(H5Dget_type(Handle(H5Dopen2(file_, path.c_str(), H5P_DEFAULT)))));
  });
  std::vector<Scalar> values;
  if (real) {
    const std::vector<double> numbers =
        read<double>(path, [](hid_t /*stored*/) { return element_type(Values::Type::real); });
    values.assign(numbers.begin(), numbers.end());
  } else {
    values = read<Scalar>(path, [&](hid_t stored) {
      std::optional<Handle> type = complex_type_like(stored);
      if (!type) fail(path, "must hold real numbers, or pairs named r and i");
      return std::move(*type);
    });
  }
  for (const Scalar& value : values) {
    if (std::isfinite(value.real()) && std::isfinite(value.imag())) continue;
    fail(path, fmt::format("has ({}, {}) at flat index {}, which is not a finite number",
                           value.real(), value.imag(), &value - values.data()));
  }
  return values;
}

template <class T>
std::vector<T> Hdf5Reader::unchecked(const std::string& path) const {
  return read<T>(path, [](hid_t /*stored*/) { return element_type(Values::type_of<T>); });
}

template std::vector<int> Hdf5Reader::unchecked(const std::string&) const;
template std::vector<double> Hdf5Reader::unchecked(const std::string&) const;
template std::vector<Scalar> Hdf5Reader::unchecked(const std::string&) const;

std::vector<double> Hdf5Reader::rows(const std::string& path,
                                     const std::vector<int>& places) const {
  const std::vector<std::size_t> extents = shape(path);
  return blaming(path, [&] {
    std::vector<hsize_t> row(extents.begin(), extents.end());
    std::vector<hsize_t> first(row.size());
    row.at(0) = 1;
    const Handle data(H5Dopen2(file_, path.c_str(), H5P_DEFAULT));
    const Handle space(H5Dget_space(data));
    const Handle memory(H5Screate_simple(detail::count(row), row.data(), nullptr));
    const std::size_t width = H5Sget_simple_extent_npoints(memory);
    std::vector<double> values(places.size() * width);
    for (std::size_t k = 0; k < places.size(); ++k) {
      first[0] = places[k];
      checked(
          H5Sselect_hyperslab(space, H5S_SELECT_SET, first.data(), nullptr, row.data(), nullptr));
      checked(H5Dread(data, H5T_NATIVE_DOUBLE, memory, space, H5P_DEFAULT, &values[k * width]));
    }
    return values;
  });
}

std::vector<std::string> Hdf5Reader::texts(const std::string& path) const {
  std::vector<std::string> found;
  for (char* text :
       read<char*>(path, [](hid_t /*stored*/) { return element_type(Values::Type::text); })) {
    found.emplace_back(text != nullptr ? text : "");
    H5free_memory(text);
  }
  return found;
}

std::map<std::string, double> Hdf5Reader::scalars(const std::string& group) const {
  return blaming(group, [&] {
    std::map<std::string, double> found;
    visit_datasets(file_, group, [&](const std::string& name) {
      if (const auto numbers = unchecked<double>(group + "/" + name); numbers.size() == 1)
        found[name] = numbers[0];
    });
    return found;
  });
}

bool Hdf5Reader::matches_checksum() const {
  const std::optional<double> stored = number_attribute(checksum_attribute);
  return !stored || *stored == blaming("/", [&] { return checksum_of(file_); });
}

std::optional<double> Hdf5Reader::number_attribute(const std::string& name) const {
  return blaming(name, [&]() -> std::optional<double> {
    if (checked(H5Aexists(file_, name.c_str())) == 0) return std::nullopt;
    const Handle attribute(H5Aopen(file_, name.c_str(), H5P_DEFAULT));
    if (!is_number(Handle(H5Aget_type(attribute))) ||
        H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute))) != 1) {
      fail(name, "must be one number");
    }
    double value = 0;
    checked(H5Aread(attribute, H5T_NATIVE_DOUBLE, &value));
    return value;
  });
}

std::vector<Vector3> Hdf5Reader::vectors(const std::string& path) const {
  const std::vector<double> values = unchecked<double>(path);
  std::vector<Vector3> found;
  for (std::size_t k = 0; k + 2 < values.size(); k += 3)
    found.push_back({values[k], values[k + 1], values[k + 2]});
  return found;
}

void Hdf5Reader::require_intact() const {
  if (!matches_checksum()) fail("/", "is damaged, or was changed: it does not match its checksum");
}

}  // namespace kokkr::io
