// What the parsers of the commands share.
#pragma once

#include <algorithm>
#include <functional>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <kokkr/block/plan_options.hpp>

#include "run.hpp"

namespace kokkr::driver {

using Command = std::function<Exit()>;

/// Unlike CLI::Range, it refuses NaN. Counts may be written as 1e6.
inline CLI::Validator between(double least, double most, bool whole = false) {
  const auto check = [=](const std::string& text) {
    double value = 0;
    const bool valid = CLI::detail::lexical_cast(text, value) && value >= least && value <= most &&
                       (!whole || value == std::floor(value));
    return valid ? ""
                 : fmt::format("{} is no {}number from {} to {}", text, whole ? "whole " : "",
                               least, most);
  };
  return {check, ""};
}

/// An option whose words are the names of `values`, in any letter case.
template <class Enum>
CLI::Option* add_choice(CLI::App& parser, const std::string& option, Enum& target,
                        const std::vector<Enum>& values, const std::string& help) {
  std::vector<std::string> words(values.size());
  std::transform(values.begin(), values.end(), words.begin(),
                 [](Enum value) { return name(value); });
  const auto set = [&target, values, words](const std::string& word) {
    target = values[std::find(words.begin(), words.end(), word) - words.begin()];
  };
  return parser.add_option_function<std::string>(option, set, help)
      ->transform(CLI::IsMember(words, CLI::ignore_case));
}

inline void add_tile(CLI::App& parser, Tile& tile) {
  add_choice(parser, "--tile", tile, {Tile::automatic, Tile::vector, Tile::portable, Tile::tensor},
             "The arithmetic that multiplies blocks (default: the fastest)");
}

/// Makes `function` the command if the parser's name is given.
template <class Arguments>
void on_choosing(CLI::App& parser, Exit (*function)(const Arguments&, Run&),
                 const std::shared_ptr<Arguments>& arguments, Run& run, Command& command) {
  parser.callback(
      [=, &run, &command] { command = [=, &run] { return function(*arguments, run); }; });
}

void add_commands(CLI::App& app, Run& run, Command& command);
void add_model(CLI::App& app, Run& run, Command& command);

}  // namespace kokkr::driver
