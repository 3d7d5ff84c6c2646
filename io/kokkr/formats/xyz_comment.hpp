// The second line of extended XYZ: pairs of key=value among other words.
#pragma once

#include <kokkr/material/structure.hpp>
#include <kokkr/text/text.hpp>

namespace kokkr::io {

class XyzComment {
 public:
  explicit XyzComment(const Scanner& line);

  /// The parts of a key's value, in lower case.
  std::optional<std::vector<std::string>> value(std::string_view key) const;

  /// From Lattice and pbc. `has_cell` says that the structure has one from elsewhere.
  void read_cell(Structure& structure, bool has_cell) const;

  const Scanner& line() const { return line_; }

 private:
  /// A word, with what is assigned to it and the numbers or flags that follow.
  struct Entry {
    std::string key;
    std::vector<std::string> parts;
    bool is_assigned;
  };

  Scanner line_;
  std::vector<Entry> entries_;
};

}  // namespace kokkr::io
