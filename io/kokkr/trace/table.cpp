#include <algorithm>
#include <ctime>

#include <kokkr/trace/table.hpp>

namespace kokkr::io {
namespace {

constexpr std::size_t max_lines_above = 200;
constexpr std::size_t max_line_bytes = 100000;

bool is_value(const std::string& field) {
  return to_reading(field) || field.find(':') < field.find_last_of("0123456789");
}

std::size_t values_in(const Table::Fields& fields) {
  return std::count_if(fields.begin(), fields.end(), is_value);
}

std::size_t filled(const Table::Fields& fields) {
  return fields.size() - std::count(fields.begin(), fields.end(), "");
}

bool is_bracketed(std::string_view field) { return field.find_first_of("[(") == 0; }

bool is_unit(const std::string& field) {
  const std::string unit = lower_case(field);
  return is_bracketed(unit) || unit == "w" || unit == "mw" || unit == "kw" || unit == "watt" ||
         unit == "watts";
}

}  // namespace

std::optional<Reading> to_reading(std::string field) {
  const std::size_t end = field.find_last_of("0123456789.") + 1;
  const std::string unit = lower_case(trimmed(field.substr(end)));
  field.resize(end);
  if (const std::size_t last = field.find_last_of(".,");
      last > 4 && last < end && field[last - 4] == (field[last] == '.' ? ',' : '.'))
    field.erase(last - 4, 1);  // beside a decimal mark, the other mark is one of thousands
  std::replace(field.begin(), field.end(), ',', '.');
  const std::optional<double> value = to_number(field);
  if (!value || unit.find_first_of(",;\t ") != std::string::npos) return std::nullopt;
  return Reading{*value, unit};
}

bool is_missing(std::string_view field) {
  constexpr std::string_view words[] = {"",     "-",   "na",   "n/a",  "[n/a]",
                                        "#n/a", "nan", "null", "none", "[not supported]"};
  return std::find(std::begin(words), std::end(words), lower_case(field)) != std::end(words);
}

// The first row is the first line with two values, one of them a number, that fits a header above.
Table::Table(const TextFile& file) : scanner_(file) {
  for (Scanner ahead = scanner_; above_.size() <= max_lines_above && ahead.next_line();
       scanner_ = ahead) {
    for (const char separator : {';', '\t', ',', ' '}) {
      separator_ = separator;
      const Fields row = split(ahead.rest());
      const bool is_row = ahead.rest()[0] != '#' && values_in(row) >= 2 &&
                          std::any_of(row.begin(), row.end(), to_reading);
      if (is_row && take_header(row)) return;
    }
    above_.push_back(ahead.rest());
  }
  scanner_.fail(
      "found no row with a time and a number, between commas, semicolons, tabs or blanks");
}

// It is the last line of words, or the one above a line of units. A row of values alone needs none.
bool Table::take_header(const Fields& row) {
  Fields units;
  for (auto line = above_.rbegin(); line != above_.rend(); ++line) {
    const bool comment = (*line)[0] == '#';
    headings_ = split(trimmed(line->substr(comment ? 1 : 0)));
    if (filled(headings_) < 2 || ((comment || separator_ == ' ') && headings_.size() != row.size()))
      continue;
    if (values_in(headings_) >= 2) continue;
    if (units.empty() && std::any_of(headings_.begin(), headings_.end(), is_unit) &&
        lower_case(*line).find("time") == std::string::npos && std::next(line) != above_.rend()) {
      units = headings_;
      continue;
    }
    for (std::size_t k = 0; k < std::min(units.size(), headings_.size()); ++k) {
      if (!is_missing(units[k]) && headings_[k].find_first_of("[(") == std::string::npos)
        headings_[k] += is_bracketed(units[k]) ? units[k] : "[" + units[k] + "]";
    }
    return separator_ != ' ' || 2 * values_in(row) > row.size();
  }
  headings_.assign(row.size(), "");
  return values_in(row) == filled(row);
}

// Blanks do not separate a unit in brackets from its heading, nor a time from its date.
Table::Fields Table::split(std::string_view line) const {
  if (line.size() > max_line_bytes) scanner_.fail("a line is longer than {} bytes", max_line_bytes);
  Fields fields(1);
  bool quoted = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char c = line[at];
    const std::string_view rest = line.substr(at + 1);
    const bool separates =
        separator_ != ' ' ? c == separator_
                          : is_blank(c) && !is_blank(rest[0]) && !is_bracketed(rest) &&
                                !(rest.substr(0, 3).find(':') == 2 && !to_reading(fields.back()) &&
                                  fields.back().find_first_of("0123456789") == 0);
    if (c == '"' && quoted && rest.substr(0, 1) == "\"") {
      fields.back() += line[at++];
    } else if (c == '"') {
      quoted = !quoted;
    } else if (separates && !quoted) {
      fields.emplace_back();
    } else {
      fields.back() += c;
    }
  }
  for (std::string& field : fields) field = std::string(trimmed(field));
  return fields;
}

std::optional<Table::Fields> Table::next_row() {
  while (scanner_.next_line()) {
    const std::string_view text = scanner_.rest();
    Fields fields = split(text);
    // A spreadsheet's errors, such as #REF!, are no comments.
    const bool comment = text[0] == '#' && !is_missing(fields[0]) &&
                         fields[0].find_first_of("!?") + 1 != fields[0].size();
    const std::size_t given = filled(fields);
    if (given == 0 || comment || std::find(above_.begin(), above_.end(), text) != above_.end())
      continue;
    fields.resize(headings_.size());
    if (filled(fields) < given)
      scanner_.fail("this row has more than the {} columns of the table", headings_.size());
    return fields;
  }
  return std::nullopt;
}

std::optional<Timestamp> to_timestamp(const std::string& text) {
  for (const std::string date :
       {"%Y-%m-%dT", "%Y-%m-%dt", "%Y-%m-%d ", "%Y/%m/%d ", "%d.%m.%Y ", ""}) {
    std::tm time{};
    const char* rest = strptime(text.c_str(), (date + "%H:%M:%S").c_str(), &time);
    if (rest == nullptr || (!date.empty() && time.tm_year < 70)) continue;

    double seconds = time.tm_hour * 3600 + time.tm_min * 60 + time.tm_sec;
    if (!date.empty()) seconds = static_cast<double>(timegm(&time));
    if (*rest == '.' || *rest == ',') {
      double place = 1;
      for (++rest; *rest >= '0' && *rest <= '9'; ++rest) seconds += (*rest - '0') * (place /= 10);
    }
    const std::string zone = lower_case(trimmed(rest));
    if (zone.empty() || zone == "z" || zone == "utc")
      return Timestamp{seconds, !date.empty(), !zone.empty()};
    rest = strptime(zone.c_str(), "%z", &time);
    if (rest != nullptr && *rest == '\0')
      return Timestamp{seconds - static_cast<double>(time.tm_gmtoff), !date.empty(), true};
  }
  return std::nullopt;
}

}  // namespace kokkr::io
