// Scratch folders, reference data, and runs of the executable.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "support/plain.hpp"

namespace kokkr::test {

namespace fs = std::filesystem;

/// A path in the folder that KOKKR_TEST_DATA names.
fs::path reference_data(const std::string& name);

#define KOKKR_NEEDS(path) \
  if (!fs::exists(path)) GTEST_SKIP() << "KOKKR_TEST_DATA does not hold " << (path)

/// Of the build.
fs::path library_folder();

std::string contents(const fs::path& path);

/// `text` with the first `from` replaced, which must be there.
std::string replaced(std::string text, const std::string& from, const std::string& to);

struct Finished {
  int exit_code;
  std::string out, err;
};

class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  fs::path operator/(const std::string& name) const { return path_ / "work" / name; }
  fs::path write(const std::string& name, const std::string& text) const;
  std::vector<std::string> names() const;

  /// A shell command in this folder, with the build's programs on the path.
  Finished run(const std::string& command) const;

 private:
  fs::path path_;
};

/// Read with HDF5's own functions alone. Real numbers come back as complex ones.
struct Dataset {
  Dataset(const fs::path& file, const std::string& name);

  std::vector<std::size_t> shape;
  Values values;
};

/// A root attribute, as text.
std::string attribute(const fs::path& file, const std::string& name);

}  // namespace kokkr::test
