// A TOML input file, whose keys and values are checked as they are read. Keys and choices may be
// in any letter case. Every error names the file, the line and the key.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <kokkr/base/hash.hpp>
#include <kokkr/text/text.hpp>
#include <kokkr/text/units.hpp>

namespace kokkr::io {

inline constexpr double max_input_bytes = 16e6;

/// For Input::parse, from the start of each table's keys and their names between blanks.
std::vector<std::string> keys_of(const std::vector<std::pair<std::string, std::string>>& tables);

/// A value, a list or a table of the file, or the place where one is absent.
class Input {
 public:
  /// `keys` lists all valid ones with their tables, as in "kkr.lmax" or "species.*.radius". Any
  /// other is refused, with the nearest that is valid.
  static Input parse(const TextFile& file, const std::vector<std::string>& keys);

  explicit operator bool() const;
  Input operator[](std::string_view key) const;

  /// Each fails if the value is absent, or not of this kind. The first two leave its range to the
  /// type that will hold it.
  double number(Quantity quantity) const;
  int integer() const;
  double number(Quantity quantity, double least, double greatest) const;
  int integer(int least, int greatest) const;
  bool boolean() const;
  std::string text() const;
  int choice(const std::vector<std::string_view>& choices) const;
  std::vector<Input> list(std::size_t least, std::size_t greatest) const;
  std::vector<std::string> keys() const;

  /// Sets `target` as above if the value is there, and else leaves it its default.
  template <class Target, class... Limits>
  void read(Target& target, Limits... limits) const {
    if (!*this) return;
    if constexpr ((std::is_same_v<Limits, Quantity> || ...)) {
      target = number(limits...);
    } else {
      target = integer(limits...);
    }
  }
  bool boolean_or(bool absent) const { return *this ? boolean() : absent; }

  bool is_list() const;
  bool is_table() const;

  /// The same text for the same values, whatever their order, layout and comments, and wherever
  /// the earlier results that they name are kept.
  std::string canonical() const;

  /// Fails if this table has more than one of `alternatives`.
  void at_most_one(const std::vector<std::string_view>& alternatives) const;

  /// Runs `work`, and adds the file and the line to an InvalidValue.
  void locating_errors(const std::function<void()>& work) const;

  /// The message goes on from the key's name.
  [[noreturn]] void fail(const std::string& message) const;

 private:
  struct Place;
  explicit Input(Place place);
  void check_keys(const std::string& pattern, const std::vector<std::string>& valid) const;
  [[noreturn]] void expected(std::string_view kind) const;

  std::shared_ptr<const Place> place_;
};

/// The files that an input names.
class NamedFiles {
 public:
  /// Names are relative to `file`, which holds `input`.
  NamedFiles(const TextFile& file, const Input& input);

  TextFile read(const Input& name, double max_bytes, std::size_t padding = 0);

  /// Of a file that is no text. `stand_for` then takes what tells its content.
  std::filesystem::path path(const Input& name) {
    return paths_.emplace_back(folder_ / name.text());
  }
  void stand_for(double checksum) { hash_.add(fmt::to_string(checksum)); }

  /// Of the input, and of all that were read.
  const std::vector<std::filesystem::path>& paths() const { return paths_; }

  /// Of the input's values and the files' contents, but not of its comments and layout.
  double fingerprint() const { return hash_.number(); }

 private:
  std::filesystem::path folder_;
  std::vector<std::filesystem::path> paths_;
  detail::Hash hash_;
};

}  // namespace kokkr::io
