// Each parser that the project wrote, as a function that may fail only with a proper error.
#pragma once

#include <map>
#include <string>

#include <kokkr/base/error.hpp>
#include <kokkr/formats/cube.hpp>
#include <kokkr/formats/potential.hpp>
#include <kokkr/formats/stored_system.hpp>
#include <kokkr/formats/structure_file.hpp>
#include <kokkr/input/commands.hpp>
#include <kokkr/trace/power_trace.hpp>

namespace kokkr::test {

/// Says whether the parser accepted the text.
inline bool feed_parser(const std::string& parser, std::string text) {
  using File = const io::TextFile&;
  static const std::map<std::string, bool (*)(File)> parsers{
      {"green_input",
       [](File file) { return !io::parse_green_input(file).problem.options.sources.empty(); }},
      {"juelich_potential",
       [](File file) { return io::parse_juelich_potentials(file).has_value(); }},
      {"juelich_element", [](File file) { return io::parse_juelich_element(file).has_value(); }},
      {"structure", [](File file) { return !io::parse_structure(file, {-1}).names.empty(); }},
      {"kkrnano_dump", [](File file) { return io::parse_kkrnano_dump(file).has_value(); }},
      {"cube", [](File file) { return !io::parse_cube(file).values.empty(); }},
      {"machine", [](File file) { return !io::parse_machine(file).name.empty(); }},
      {"power_trace", [](File file) { return !io::parse_power_trace(file).trace.empty(); }},
      {"matrix_market", [](File file) { return io::parse_matrix_market(file).has_value(); }},
      {"must_potential", [](File file) { return io::parse_must_potential(file).has_value(); }},
      {"potential_table",
       [](File file) { return !io::parse_potential_table(file).radii.empty(); }}};
  try {
    return parsers.at(parser)({"/nonexistent/input", std::move(text)});
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace kokkr::test
