#include <algorithm>
#include <cmath>
#include <map>
#include <regex>
#include <set>

#include <kokkr/base/require.hpp>
#include <kokkr/trace/double_counting.hpp>
#include <kokkr/trace/power_trace.hpp>
#include <kokkr/trace/table.hpp>

namespace kokkr::io {
namespace {

using detail::PowerSample;
using Units = std::map<std::string, double>;

constexpr std::size_t max_components = 1000;
constexpr double day = 86400;
const Units seconds_in{{"", 1},      {"ns", 1e-9},    {"us", 1e-6}, {"\u00b5s", 1e-6},
                       {"ms", 1e-3}, {"s", 1},        {"sec", 1},   {"seconds", 1},
                       {"min", 60},  {"minutes", 60}, {"h", 3600},  {"hours", 3600}};
const Units watts_in{{"", 1},  {"uw", 1e-6}, {"\u00b5w", 1e-6}, {"mw", 1e-3},
                     {"w", 1}, {"watt", 1},  {"watts", 1},      {"kw", 1e3}};

struct Column {
  std::size_t index;
  std::string name, unit;
  bool has_plain = false, has_comma = false, maybe_thousands = false;  // its numbers so far
  bool is_blank = false;  // in the first rows, so that it stands in for no other

  bool is_named(const char* pattern) const {
    return std::regex_search(lower_case(name), std::regex(pattern));
  }
  bool has_unit_of(const Units& units) const { return !unit.empty() && units.count(unit) > 0; }
};

/// The unit is in the heading, as in "cpu [W]", "cpu (W)" or "cpu_W", or else in the first field.
Column make_column(std::size_t index, std::string heading, const std::string& field) {
  static const std::regex bracketed(R"((.*?)\s*[\[(]\s*([^\])\d]+?)\s*[\])])");
  static const std::regex appended(
      R"((?:(.*?)(?:\s+in\s+|\s*[/_ ]\s*))?([umk]?w|watts?|[num]?s|sec|seconds|minutes|hours))",
      std::regex::icase);
  heading = heading.empty() ? fmt::format("column {}", index + 1) : heading.substr(0, 200);
  if (std::smatch match;
      std::regex_match(heading, match, bracketed) || std::regex_match(heading, match, appended))
    return {index, match.length(1) > 0 ? match.str(1) : heading, lower_case(match.str(2))};
  return {index, heading, to_reading(field).value_or(Reading{}).unit};
}

/// In order, and with one mean for those of the same time.
std::vector<PowerSample> tidied(std::vector<PowerSample> samples, double start) {
  std::stable_sort(samples.begin(), samples.end(), [](const PowerSample& a, const PowerSample& b) {
    return a.seconds < b.seconds;
  });
  std::vector<PowerSample> means;
  double equal = 0;
  for (const auto& [seconds, watts] : samples) {
    if (means.empty() || seconds - start > means.back().seconds) {
      means.push_back({seconds - start, 0});
      equal = 0;
    }
    means.back().watts += (watts - means.back().watts) / ++equal;
  }
  return means;
}

class TraceParser {
 public:
  explicit TraceParser(const TextFile& file) : name_(file.name), table_(file) {
    std::vector<Table::Fields> rows;  // the first few
    for (Table ahead = table_; rows.size() < 200;) {
      std::optional<Table::Fields> row = ahead.next_row();
      if (!row) break;
      rows.push_back(std::move(*row));
    }
    if (rows.empty()) table_.line().fail("no row has a power");
    std::vector<Column> columns;
    for (const std::string& heading : table_.headings())
      columns.push_back(make_column(columns.size(), heading, rows[0][columns.size()]));
    take_time(columns, rows[0]);
    classify(columns, rows);
    drop_second_measures();
  }

  TraceFile parse() {
    double start = HUGE_VAL;
    while (const std::optional<Table::Fields> row = table_.next_row()) {
      const double seconds = time_of(*row);
      for (Column& column : powers_) {
        if (is_missing((*row)[column.index])) continue;
        series_of(*row, column)
            .push_back({seconds, value_of(*row, column, watts_in, "power in W, mW or kW")});
        start = std::min(start, seconds);
      }
    }
    if (series_.empty()) table_.line().fail("no row has a power");
    TraceFile file{{}, ignored_};
    for (auto& [place, series] : series_) {
      if (const auto sample = clock_change(series.samples, clock_ && !clock_->has_zone))
        detail::refuse(
            "{}: the clock jumps by {:.0f} s at sample {} of {}, as if it had been set. Give the "
            "times with their zone or in seconds, or cut the log there",
            name_, series.samples[*sample].seconds - series.samples[*sample - 1].seconds,
            *sample + 1, excerpt(series.name));
      file.trace.push_back({series.name, tidied(std::move(series.samples), start)});
    }
    return file;
  }

 private:
  /// It is the first column with a time of day, or else with such a heading, or else the first.
  void take_time(std::vector<Column>& columns, const Table::Fields& row) {
    const auto take = [&](std::optional<Column>& taken, const auto& test) {
      const auto found = std::find_if(columns.begin(), columns.end(), test);
      if (taken || found == columns.end()) return;
      taken = *found;
      columns.erase(found);
    };
    take(time_, [&](const Column& column) {
      return row[column.index].find(':') != std::string::npos &&
             std::isdigit(static_cast<unsigned char>(row[column.index][0])) != 0;
    });
    if (time_) take(date_, [](const Column& column) { return column.is_named("^(date|day)$"); });
    take(time_, [](const Column& column) {
      return column.has_unit_of(seconds_in) || column.is_named("time|^t$|elapsed|epoch");
    });
    take(time_, [&](const Column& column) { return !row[column.index].empty(); });
  }

  void classify(const std::vector<Column>& columns, const std::vector<Table::Fields>& rows) {
    const bool has_units = std::any_of(columns.begin(), columns.end(), [](const Column& column) {
      return column.has_unit_of(watts_in);
    });
    for (const Column& column : columns) {
      std::set<std::string> fields;
      for (const Table::Fields& row : rows) {
        if (!is_missing(row[column.index])) fields.insert(row[column.index]);
      }
      const bool unnamed = table_.headings()[column.index].empty();
      if (unnamed && (fields.empty() || column.index < time_->index))
        continue;  // a spreadsheet's margin
      const bool key =
          column.unit.empty() &&
          column.is_named("^(sensor|component|device|index|id|channel|name|host|node)$") &&
          !(column.is_named("^(host|node)$") &&
            std::all_of(fields.begin(), fields.end(), to_reading));
      const bool other = column.is_named(
          "limit|temp|util|freq|clock|energy|joule|volt|current|time|elapsed|^(sample|row|no|#)$");
      if (key && fields.size() > 1 && 2 * fields.size() <= rows.size() + 1) {
        keys_.push_back(column);
      } else if (!key && !other &&
                 (column.has_unit_of(watts_in) || (!has_units && column.unit.empty())) &&
                 (fields.empty() || std::any_of(fields.begin(), fields.end(), to_reading))) {
        powers_.emplace_back(column).is_blank = fields.empty();
      } else {
        ignored_.push_back(column.name);
      }
    }
    if (powers_.empty())
      table_.line().fail(
          "no column holds a power; give its unit in the heading, as in \"cpu [W]\"");
  }

  void drop_second_measures() {
    if (powers_.size() > max_components)
      table_.line().fail("there are more than {} components", max_components);
    std::vector<PowerHeading> headings;
    headings.reserve(powers_.size());
    for (const Column& column : powers_)
      headings.push_back(
          {column.is_blank ? fmt::to_string(column.index) : column.name, column.unit});
    std::vector<Column> kept;
    for (std::size_t k = 0; k < powers_.size(); ++k)
      is_counted_already(headings, k) ? ignored_.push_back(powers_[k].name)
                                      : kept.push_back(powers_[k]);
    powers_ = std::move(kept);
  }

  double value_of(const Table::Fields& row, Column& column, const Units& units,
                  const char* what) const {
    const std::string& field = row[column.index];
    const std::optional<Reading> reading = to_reading(field);
    const auto unit =
        reading ? units.find(reading->unit.empty() ? column.unit : reading->unit) : units.end();
    if (unit == units.end() ||
        !(reading->value < 1e30 && reading->value >= (&units == &watts_in ? 0 : -1e30)))
      table_.line().fail("{} is {}{}, which is no {}", excerpt(column.name), excerpt(field),
                         units.count(column.unit) > 0 ? "" : " in " + excerpt(column.unit), what);

    static const std::regex grouped(R"([1-9]\d{0,2},\d{3}([^.\d].*)?)");
    const bool comma =
        field.find_last_of(".,") == field.rfind(',') && field.rfind(',') != std::string::npos;
    const bool ambiguous = comma && field.size() < 40 && std::regex_match(field, grouped);
    column.maybe_thousands |= ambiguous;
    column.has_comma |= comma && !ambiguous;
    column.has_plain |= !comma;
    if (column.maybe_thousands && column.has_plain && !column.has_comma)
      table_.line().fail("in {}, a comma may mark decimals or thousands; write decimal points only",
                         excerpt(column.name));
    return unit->second * reading->value;
  }

  double time_of(const Table::Fields& row) {
    const std::string& field = row[time_->index];
    if (!last_ ? field.find(':') == std::string::npos : !clock_) {
      last_ = value_of(row, *time_, seconds_in, "time in s, ms or min");
      if (*last_ > 1e11)
        table_.line().fail("the time is {}; give its unit in the heading, as in \"time [ms]\"",
                           excerpt(field));
      return *last_;
    }
    const std::string text = date_ ? row[date_->index] + " " + field : field;
    const std::optional<Timestamp> stamp = to_timestamp(text);
    if (!stamp || stamp->has_date != clock_.value_or(*stamp).has_date)
      table_.line().fail(
          "the time is {}; write all times as 2024-01-31 12:00:00, so that it is clear which is "
          "the month",
          excerpt(text));
    clock_ = stamp;
    // Without a date, a clock that jumps by most of a day has passed midnight.
    const double days =
        stamp->has_date ? 0 : std::round((last_.value_or(stamp->seconds) - stamp->seconds) / day);
    return *(last_ = stamp->seconds + days * day);
  }

  std::vector<PowerSample>& series_of(const Table::Fields& row, const Column& column) {
    std::string key;
    for (const Column& part : keys_) key += (key.empty() ? "" : " ") + row[part.index];
    const auto [entry, is_new] = series_.try_emplace({column.index, key});
    if (is_new) {
      const bool key_suffices = powers_.size() == 1 && !key.empty() && !to_reading(key);
      entry->second.name = key_suffices ? key : std::string(trimmed(column.name + " " + key));
      if (!names_.insert(entry->second.name).second)
        entry->second.name += fmt::format(" (column {})", column.index + 1);
      if (series_.size() > max_components)
        table_.line().fail("there are more than {} components", max_components);
    }
    return entry->second.samples;
  }

  std::string name_;
  Table table_;
  std::optional<Column> time_, date_;
  std::vector<Column> powers_, keys_;  // the second name the component of a row
  std::vector<std::string> ignored_;
  std::optional<Timestamp> clock_;  // the last, if times are written so
  std::optional<double> last_;
  std::set<std::string> names_;
  std::map<std::pair<std::size_t, std::string>, detail::PowerSeries> series_;
};

}  // namespace

TraceFile parse_power_trace(const TextFile& file) { return TraceParser(file).parse(); }

}  // namespace kokkr::io
