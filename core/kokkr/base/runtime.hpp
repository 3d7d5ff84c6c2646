// Starts and ends Kokkos, for a program whose own files do not include it.
#pragma once

#include <string>
#include <vector>

namespace kokkr::detail {

class Runtime {
 public:
  /// Takes Kokkos' own command-line options, and refuses those that it does not know.
  explicit Runtime(std::vector<std::string> options);
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  ~Runtime();
};

}  // namespace kokkr::detail
