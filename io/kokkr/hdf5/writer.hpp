// Writes one of kokkr's HDF5 files.
#pragma once

#include <complex>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include <kokkr/base/method.hpp>
#include <kokkr/base/version.hpp>
#include <kokkr/math/vector3.hpp>

namespace kokkr::io {

inline constexpr int format_version = 1;

/// What made a file.
struct Provenance {
  std::string command;
  std::string input;
  detail::Facts build;
  double fingerprint = 0;  // of the input, if a restart may ask
};

class Handle;

using Shape = std::vector<std::size_t>;

inline std::vector<int> outcome_codes(const std::vector<Outcome>& outcomes) {
  std::vector<int> codes;
  codes.reserve(outcomes.size());
  for (const Outcome outcome : outcomes) codes.push_back(static_cast<int>(outcome));
  return codes;
}

/// A view of some values, of one of the types that kokkr's files hold.
struct Values {
  enum class Type { integer, real, complex, text };

  template <class T>
  static constexpr Type type_of = std::is_same_v<T, int>           ? Type::integer
                                  : std::is_same_v<T, double>      ? Type::real
                                  : std::is_same_v<T, const char*> ? Type::text
                                                                   : Type::complex;

  template <class T>
  // NOLINTNEXTLINE(google-explicit-constructor): stands for the vector
  Values(const std::vector<T>& values)
      : type(type_of<T>), data(values.data()), size(values.size()) {
    static_assert(type_of<T> != Type::complex || std::is_same_v<T, std::complex<double>>);
  }

  Type type;
  const void* data;
  std::size_t size;
};

class Hdf5Writer {
 public:
  explicit Hdf5Writer(const Handle& file) : file_(file) {}

  /// Groups on the way are made.
  void dataset(const std::string& path, const Shape& shape, const Values& values) const;
  void list(const std::string& path, const Values& values) const {
    dataset(path, {values.size}, values);
  }

  /// A dataset with room for values that come later.
  void declare(const std::string& path, const Shape& shape, Values::Type type) const;

  template <class T>
  void attribute(const std::string& path, const std::string& name, T value) const {
    attribute(path, name, Values::type_of<T>, &value);
  }

  /// As integers, with their meaning in an attribute.
  void outcomes(const std::string& path, const Shape& shape,
                const std::vector<Outcome>& values) const {
    dataset(path, shape, outcome_codes(values));
    explain_outcomes(path);
  }
  void explain_outcomes(const std::string& path) const;

  /// Adds the checksum of all numbers, which must be there by now.
  void seal() const;

 private:
  void attribute(const std::string& path, const std::string& name, Values::Type type,
                 const void* value) const;

  const Handle& file_;
};

inline void write_vectors(const Hdf5Writer& file, const std::string& path,
                          const std::vector<Vector3>& vectors) {
  std::vector<double> values;
  for (const auto& [x, y, z] : vectors) values.insert(values.end(), {x, y, z});
  file.dataset(path, {vectors.size(), 3}, values);
}

/// Throws an InputError in a build without HDF5, unless the path is empty.
void require_hdf5(const std::filesystem::path& path);

/// Writes the format's version and the provenance, and then lets `fill` write the rest.
void write_hdf5(const std::filesystem::path& path, const Provenance& provenance,
                const std::function<void(const Hdf5Writer&)>& fill);

/// The same under this very name, and leaves the file open.
Handle create_hdf5(const std::filesystem::path& path, const Provenance& provenance,
                   const std::function<void(const Hdf5Writer&)>& fill);

}  // namespace kokkr::io
