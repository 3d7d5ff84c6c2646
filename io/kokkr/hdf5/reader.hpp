// Reads datasets that kokkr or a user's script wrote. Every error names the file and the dataset.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <kokkr/base/numbers.hpp>
#include <kokkr/hdf5/handle.hpp>
#include <kokkr/math/vector3.hpp>

namespace kokkr::io {

class Hdf5Reader {
 public:
  /// Refuses a file of a later format.
  explicit Hdf5Reader(const std::filesystem::path& path);

  /// The path under which `name` is in `group`, in any letter case.
  std::optional<std::string> find(const std::string& group, const std::string& name) const;

  std::vector<std::size_t> shape(const std::string& path) const;

  /// From any type of number, if the values are whole and not negative.
  std::vector<int> indices(const std::string& path) const;

  /// From real numbers, or from pairs named r and i, re and im, or real and imag. They are finite.
  std::vector<detail::Scalar> values(const std::string& path) const;

  /// As kokkr wrote them, finite or not. For int, double and Scalar.
  template <class T>
  std::vector<T> unchecked(const std::string& path) const;

  /// Real numbers at some places of the first index.
  std::vector<double> rows(const std::string& path, const std::vector<int>& places) const;

  /// Of a dataset whose last index is the axis.
  std::vector<Vector3> vectors(const std::string& path) const;

  std::vector<std::string> texts(const std::string& path) const;

  /// The scalars below a group, by their paths from it.
  std::map<std::string, double> scalars(const std::string& group) const;

  /// False if the file has a checksum, and its numbers have another.
  bool matches_checksum() const;
  void require_intact() const;

  /// Of the root.
  std::optional<double> number_attribute(const std::string& name) const;

  [[noreturn]] void fail(const std::string& path, const std::string& message) const;

 private:
  template <class Work>
  auto blaming(const std::string& path, const Work& work) const;

  /// Checks the dataset's size against the file's and the memory's before it allocates.
  template <class T, class MakeType>
  std::vector<T> read(const std::string& path, const MakeType& memory_type) const;

  std::filesystem::path path_;
  Handle file_;
};

}  // namespace kokkr::io
