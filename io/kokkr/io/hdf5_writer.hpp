// Writes one of kokkr's HDF5 files.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include <kokkr/base/method.hpp>
#include <kokkr/base/version.hpp>

namespace kokkr::io {

inline constexpr int format_version = 1;

/// What made a file.
struct Provenance {
  std::string command;
  std::string input;
  detail::Facts build;
};

class Handle;

class Hdf5Writer {
 public:
  explicit Hdf5Writer(const Handle& file) : file_(file) {}

  /// For int, double, std::complex<double> and const char*. Groups on the way are made.
  template <class T>
  void dataset(const std::string& path, const std::vector<std::size_t>& shape,
               const std::vector<T>& values) const;

  /// As integers, with their meaning in an attribute.
  void outcomes(const std::string& path, const std::vector<std::size_t>& shape,
                const std::vector<Outcome>& values) const;

  /// For int, double and const char*.
  template <class T>
  void attribute(const std::string& path, const std::string& name, T value) const;

 private:
  const Handle& file_;
};

#define KOKKR_INSTANTIATE_HDF5_WRITER                                                             \
  using Shape = std::vector<std::size_t>;                                                         \
  template void Hdf5Writer::dataset(const std::string&, const Shape&, const std::vector<int>&)    \
      const;                                                                                      \
  template void Hdf5Writer::dataset(const std::string&, const Shape&, const std::vector<double>&) \
      const;                                                                                      \
  template void Hdf5Writer::dataset(const std::string&, const Shape&,                             \
                                    const std::vector<std::complex<double>>&) const;              \
  template void Hdf5Writer::dataset(const std::string&, const Shape&,                             \
                                    const std::vector<const char*>&) const;                       \
  template void Hdf5Writer::attribute(const std::string&, const std::string&, int) const;         \
  template void Hdf5Writer::attribute(const std::string&, const std::string&, double) const;      \
  template void Hdf5Writer::attribute(const std::string&, const std::string&, const char*) const;

/// Throws an InputError in a build without HDF5, unless the path is empty.
void require_hdf5(const std::filesystem::path& path);

/// Writes the format's version and the provenance, and then lets `fill` write the rest.
void write_hdf5(const std::filesystem::path& path, const Provenance& provenance,
                const std::function<void(const Hdf5Writer&)>& fill);

}  // namespace kokkr::io
