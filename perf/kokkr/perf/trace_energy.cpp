#include <algorithm>
#include <cmath>
#include <regex>

#include <fmt/ranges.h>

#include <kokkr/base/numbers.hpp>
#include <kokkr/base/require.hpp>
#include <kokkr/perf/trace_energy.hpp>

namespace kokkr::detail {
namespace {

constexpr double max_resampled = 5e7;

/// The levels of idle and active must differ by this part of the higher.
constexpr double least_contrast = 0.05;

/// Each sample holds half way to its neighbours, and each new one is the mean over its interval. So
/// no energy is lost, whether the trace is finer or coarser.
PowerSeries resampled(const PowerSeries& series, int size, double interval) {
  const std::vector<PowerSample>& samples = series.samples;
  PowerSeries result{series.name, {}};
  std::size_t k = 0;
  for (int point = 0; point < size; ++point) {
    const double end = (point + 0.5) * interval;
    double joules = 0;
    for (double from = (point - 0.5) * interval; from < end;) {
      const double until =
          k + 1 < samples.size() ? (samples[k].seconds + samples[k + 1].seconds) / 2 : HUGE_VAL;
      const double to = std::clamp(until, from, end);
      joules += samples[k].watts * (to - from);
      k += until <= end ? 1 : 0;
      from = to;
    }
    result.samples.push_back({point * interval, joules / interval});
  }
  return result;
}

PowerSeries& named(PowerTrace& trace, const std::string& name) {
  const auto same_letter = [](unsigned char a, unsigned char b) {
    return std::tolower(a) == std::tolower(b);
  };
  std::vector<std::string> names;
  for (PowerSeries& series : trace) {
    if (std::equal(name.begin(), name.end(), series.name.begin(), series.name.end(), same_letter))
      return series;
    names.push_back(series.name);
  }
  refuse("the trace has no component {:?}, only {}", name, fmt::join(names, ", "));
}

/// Of the samples above or up to a level; that level if there is none.
double mean_power(const PowerSeries& series, double level, bool above) {
  double sum = 0;
  double number = 0;
  for (const PowerSample& sample : series.samples) {
    if ((sample.watts > level) != above) continue;
    sum += sample.watts;
    ++number;
  }
  return number > 0 ? sum / number : level;
}

void put_total_last(PowerTrace& trace) {
  static const std::regex total(R"((total|sum)([ _]?power)?|power[ _]?total)", std::regex::icase);
  const auto own = std::find_if(trace.begin(), trace.end(), [](const PowerSeries& series) {
    return std::regex_match(series.name, total);
  });
  if (own != trace.end()) {
    own->name = "total";
    std::rotate(own, own + 1, trace.end());
    return;
  }
  PowerSeries sum{"total", trace[0].samples};
  for (std::size_t part = 1; part < trace.size(); ++part) {
    for (std::size_t k = 0; k < sum.samples.size(); ++k)
      sum.samples[k].watts += trace[part].samples[k].watts;
  }
  trace.push_back(std::move(sum));
}

/// Ridler and Calvard's: half way between the means on its two sides.
double find_threshold(const PowerSeries& series) {
  double threshold = mean_power(series, HUGE_VAL, false);
  for (int step = 0; step < 30; ++step)
    threshold = (mean_power(series, threshold, false) + mean_power(series, threshold, true)) / 2;
  require(mean_power(series, threshold, false) <
              (1 - least_contrast) * mean_power(series, threshold, true),
          "the power of {} stays near {:.4g} W, so no active phase stands out; give a threshold",
          series.name, threshold);
  return threshold;
}

/// The first sample of each, and the one after its last.
std::vector<std::pair<int, int>> active_runs(const PowerSeries& series, double threshold,
                                             double pause) {
  std::vector<std::pair<int, int>> runs;
  for (int k = 0; k < count(series.samples); ++k) {
    if (series.samples[k].watts <= threshold) continue;
    if (runs.empty() || k - runs.back().second > pause) runs.emplace_back(k, k);
    runs.back().second = k + 1;
  }
  require(!runs.empty(), "the power of {} is never above {:g} W", series.name, threshold);
  return runs;
}

}  // namespace

TraceEnergy analyse_trace(const PowerTrace& trace, const TraceOptions& options) {
  const double interval = options.interval;
  double duration = 0;
  for (const PowerSeries& series : trace)
    duration = std::max(duration, series.samples.back().seconds);
  const double size = std::round(duration / interval) + 1;
  require(size * count(trace) <= max_resampled,
          "{:g} s in intervals of {:g} s make more than {:g} samples; check the unit of time, or "
          "give a longer interval",
          duration, interval, max_resampled);
  require(size >= 3,
          "the trace lasts only {:g} s; check the unit of time, or give a shorter interval",
          duration);

  PowerTrace components;
  for (const PowerSeries& series : trace)
    components.push_back(resampled(series, static_cast<int>(size), interval));
  for (const std::string& name : options.averaged) {
    PowerSeries& series = named(components, name);
    const double mean = mean_power(series, HUGE_VAL, false);
    for (PowerSample& sample : series.samples) sample.watts = mean;
  }
  put_total_last(components);

  const PowerSeries& detector =
      options.detector.empty() ? components.back() : named(components, options.detector);
  const double threshold = options.threshold ? *options.threshold : find_threshold(detector);
  const auto runs = active_runs(detector, threshold, options.longest_pause / interval);
  std::vector<ActivePhase> phases;
  for (const auto& [first, end] : runs) {
    phases.push_back({first * interval, (end - first) * interval, {}});
    for (const PowerSeries& series : components) {
      double& joules = phases.back().joules.emplace_back();
      for (int k = first; k < end; ++k) joules += series.samples[k].watts * interval;
    }
  }
  const bool cut_off = runs.front().first == 0 || runs.back().second == static_cast<int>(size);
  return {std::move(components), threshold, std::move(phases), cut_off};
}

}  // namespace kokkr::detail
