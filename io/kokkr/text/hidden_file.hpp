// The files that stand beside an output while it is made, and must not outlive their run.
#pragma once

#include <filesystem>

#include <kokkr/base/numbers.hpp>

namespace kokkr::io {

/// The same for every run, so that one clears up after another that was killed.
std::filesystem::path hidden_beside(const std::filesystem::path& target, const char* extension);

/// Takes over an open file, and at its end removes it and then closes it.
class HiddenFile : detail::NoCopy {
 public:
  HiddenFile(std::filesystem::path path, int descriptor);
  ~HiddenFile();

  const std::filesystem::path& path() const { return path_; }
  int descriptor() const { return descriptor_; }

 private:
  std::filesystem::path path_;
  int descriptor_;
};

/// For the handler of a signal that ends the program.
void remove_hidden_files() noexcept;

}  // namespace kokkr::io
