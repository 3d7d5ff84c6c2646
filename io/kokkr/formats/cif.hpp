// The text of a CIF.
#pragma once

#include <kokkr/text/text.hpp>

namespace kokkr::io {

/// The file's first data block, if it has one. Any comments and titles may stand above.
inline std::optional<Scanner> first_cif_block(const TextFile& file) {
  Scanner scanner(file);
  for (int titles = 0; titles <= max_title_lines && scanner.next_line();) {
    if (lower_case(scanner.rest().substr(0, 5)) == "data_") {
      Scanner next = scanner;
      while (next.next_line() && next.rest()[0] == '#') {
      }
      const std::string word = lower_case(next.word());
      if (word[0] == '_' || word == "loop_" || word.rfind("data_", 0) == 0) return scanner;
    }
    titles += scanner.rest()[0] == '#' ? 0 : 1;
  }
  return std::nullopt;
}

}  // namespace kokkr::io
