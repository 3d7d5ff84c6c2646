// A text file, read line by line and field by field. Every error names the file and the line.
#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace kokkr::io {

/// That may stand above a header.
inline constexpr int max_title_lines = 20;

inline bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);
std::vector<std::string> words_in(std::string_view text);

/// The start of a user's text, in quotes, for a message.
std::string excerpt(std::string_view text);

struct TextFile {
  std::string name;
  std::string text;
};

inline constexpr std::string_view not_text =
    "not UTF-8 text; it may be binary, compressed or UTF-16";

/// Throws an InputError if the file cannot be read, is longer than `max_bytes`, or has more than
/// `padding` NULs in a row.
TextFile read_text(const std::filesystem::path& path, double max_bytes, std::size_t padding = 0);

class Scanner {
 public:
  /// Stands before the first line. Keeps a reference to `file`.
  explicit Scanner(const TextFile& file);

  /// Goes to the next line that is not blank, and says if there is one. LF, CRLF and CR end a line.
  bool next_line();

  /// What is left of this line, without blanks at its ends.
  std::string_view rest() const { return line_; }
  std::int64_t line_number() const { return line_number_; }
  std::size_t bytes_left() const { return line_.size() + later_.size(); }

  /// Each takes the next field of this line. `what` names it if it is missing or wrong.
  std::string_view word();
  double number(std::string_view what, std::string_view delimiters = {});
  double whole(std::string_view what, double least, double greatest,
               std::string_view delimiters = {});
  int integer(std::string_view what, int least, int greatest = std::numeric_limits<int>::max()) {
    return static_cast<int>(whole(what, least, greatest));
  }

  /// All that are left in this line, none of which is taken.
  std::vector<std::string_view> fields() const;

  void skip_line() { line_ = {}; }

  /// Takes `expected` if it comes next in this line.
  bool skip(char expected);

  /// Goes to the first line that starts with `word` in any letter case, once any of the characters
  /// `ignored` before it are dropped. Titles may stand above it, but not many.
  bool find_heading(std::string_view word, std::string_view ignored = {});

  /// Goes on to the next line if this one is used up, and says if any field is left.
  bool more() { return !line_.empty() || next_line(); }

  /// The same where the file must go on.
  Scanner& before(std::string_view what) {
    if (!more()) fail("the file ends before {}", what);
    return *this;
  }

  template <class... Values>
  [[noreturn]] void fail(fmt::format_string<Values...> message, Values&&... values) const {
    fail_with(fmt::format(message, std::forward<Values>(values)...));
  }

 private:
  [[noreturn]] void fail_with(const std::string& message) const;

  const std::string* name_;
  std::string_view line_, later_;
  std::int64_t line_number_ = 0;
};

// Numbers as Fortran and people write them: D exponents, three-digit exponents without a letter
// (1.5-100), fields that touch (-0.58D+02-0.57D+02), and a leading + or point.

/// Takes a finite number off the front of `text`. It must end at a blank, at one of `delimiters`,
/// at the text's end or at a touching field; otherwise nothing is taken.
std::optional<double> take_number(std::string_view& text, std::string_view delimiters = {});

/// The number that is all of `text`.
std::optional<double> to_number(std::string_view text);

/// Those that a line begins with, up to its first word or remark.
std::vector<double> leading_numbers(std::string_view line);

/// None if the line holds anything but numbers.
std::vector<double> numbers_in(std::string_view line);

}  // namespace kokkr::io
