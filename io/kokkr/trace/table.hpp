// A table of measurements: a header, and rows whose fields are separated by semicolons, tabs,
// commas or blanks.
#pragma once

#include <optional>
#include <string>

#include <kokkr/text/text.hpp>

namespace kokkr::io {

/// Such as "100,5 W".
struct Reading {
  double value;
  std::string unit;  // in lower case
};

std::optional<Reading> to_reading(std::string field);

/// Empty, or a logger's word for that, such as N/A.
bool is_missing(std::string_view field);

class Table {
 public:
  using Fields = std::vector<std::string>;

  /// Stands before the first row. Keeps a reference to `file`.
  explicit Table(const TextFile& file);

  /// With the units of a second line in brackets. They are empty if there is no header.
  const Fields& headings() const { return headings_; }

  /// As long as the headings. It passes over comments, blank rows and a repeated header.
  std::optional<Fields> next_row();

  /// For messages about the last row.
  const Scanner& line() const { return scanner_; }

 private:
  Fields split(std::string_view line) const;
  bool take_header(const Fields& row);

  Scanner scanner_;
  char separator_ = ',';
  Fields headings_;
  std::vector<std::string_view> above_;  // the lines before the first row
};

/// Dates and times of day, as loggers write them.
struct Timestamp {
  double seconds;  // since 1970, or without a date since midnight; in UTC if a zone is given
  bool has_date, has_zone;
};

/// Such as 2024-01-31T12:00:00.5+01:00, 2024/01/31 12:00:00, 31.01.2024 12:00:00 or 12:00:00.
std::optional<Timestamp> to_timestamp(const std::string& text);

}  // namespace kokkr::io
