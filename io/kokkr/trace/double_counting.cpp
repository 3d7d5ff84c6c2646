#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>

#include <kokkr/text/text.hpp>
#include <kokkr/trace/double_counting.hpp>

namespace kokkr::io {
namespace {

struct Device {
  explicit Device(const std::string& name) {
    static const std::map<std::string, int> statistics{
        {"instant", 1}, {"instantaneous", 1}, {"inst", 1},    {"now", 1},      {"average", 2},
        {"avg", 2},     {"mean", 2},          {"rms", 2},     {"smoothed", 2}, {"min", 3},
        {"minimum", 3}, {"max", 3},           {"maximum", 3}, {"peak", 3}};
    std::string text = lower_case(name);
    std::replace_if(
        text.begin(), text.end(), [](unsigned char c) { return std::ispunct(c) != 0; }, ' ');
    for (const std::string& word : words_in(text)) {
      if (const auto found = statistics.find(word); found != statistics.end()) {
        rank = found->second;
      } else if (word != "power" && word != "draw") {
        stem += word;
      }
    }
  }

  bool begins_with(std::initializer_list<const char*> starts) const {
    return std::any_of(starts.begin(), starts.end(),
                       [&](const char* start) { return stem.rfind(start, 0) == 0; });
  }

  std::string stem;  // its name without the statistic
  int rank = 0;      // of that statistic; the lowest is the best
};

}  // namespace

bool is_counted_already(const std::vector<PowerHeading>& headings, std::size_t column) {
  const Device own(headings[column].name);
  for (std::size_t k = 0; k < headings.size(); ++k) {
    const Device other(headings[k].name);
    // Columns with the very same heading are two devices.
    const bool in_other_units = k < column && headings[k].unit != headings[column].unit;
    const bool otherwise_named =
        k < column && headings[k].name != headings[column].name && own.rank > 0;
    if (other.stem == own.stem &&
        (other.rank < own.rank || (other.rank == own.rank && (in_other_units || otherwise_named))))
      return true;
    if (other.begins_with({"package", "pkg"}) &&
        own.begins_with({"core", "corwatt", "uncore", "gfxwatt", "pp0", "pp1"}))
      return true;
  }
  return false;
}

std::optional<std::size_t> clock_change(const std::vector<detail::PowerSample>& samples,
                                        bool is_local) {
  std::vector<double> steps;
  for (std::size_t k = 1; k < samples.size(); ++k) {
    if (samples[k].seconds != samples[k - 1].seconds)
      steps.push_back(samples[k].seconds - samples[k - 1].seconds);
  }
  if (steps.size() < 4) return std::nullopt;
  std::sort(steps.begin(), steps.end());
  const double usual = steps[steps.size() / 2];
  const std::size_t tenth = std::max<std::size_t>(steps.size() / 10, 1);
  if (steps[tenth] * steps[steps.size() - 1 - tenth] < 0)
    return std::nullopt;  // the rows are in no order
  const double slack = 3 * std::abs(usual) + 1;
  for (std::size_t k = 1; k < samples.size(); ++k) {
    const double jump = samples[k].seconds - samples[k - 1].seconds - usual;
    const bool is_seasonal =
        std::abs(std::abs(jump) - 3600) <= slack || std::abs(std::abs(jump) - 1800) <= slack;
    const bool repeats_times = jump * usual < 0 && std::abs(jump) > 3 * slack &&
                               (samples[k].seconds - samples[0].seconds) * usual >= 0;
    if ((is_local && is_seasonal && slack < 1000) || repeats_times) return k;
  }
  return std::nullopt;
}

}  // namespace kokkr::io
