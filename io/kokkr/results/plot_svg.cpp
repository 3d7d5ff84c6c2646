#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <kokkr/results/plot.hpp>

namespace kokkr::io {
namespace {

struct Range {
  double low = std::numeric_limits<double>::infinity(), high = -low;

  void include(double value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
};

/// A range of values, its ticks, and the pixels that it covers.
class Axis {
 public:
  /// Unless it is `tight`, the range is widened to round ticks.
  Axis(Range range, bool logarithmic, bool tight, int first_pixel, int last_pixel)
      : logarithmic_(logarithmic), first_pixel_(first_pixel), last_pixel_(last_pixel) {
    if (range.low > range.high) range.include(logarithmic ? 1 : 0);
    low_ = scaled(range.low);
    high_ = scaled(range.high);
    if (high_ - low_ <= (logarithmic ? 0.1 : 1e-9 * std::max(std::abs(low_), 1e-200)))
      high_ = low_ + (logarithmic ? 1 : std::max(std::abs(low_), 1.0) / 10);
    const double step =
        round_step(std::max((high_ - low_) / (tight ? 10 : 8), logarithmic ? 1.0 : 0.0));
    const double first = tight ? std::ceil(low_ / step - 1e-6) : std::floor(low_ / step + 0.02);
    const double last = tight ? std::floor(high_ / step + 1e-6) : std::ceil(high_ / step - 0.02);
    for (int k = 0; k <= last - first; ++k) {
      const double place = logarithmic ? std::pow(10, (first + k) * step) : (first + k) * step;
      ticks.emplace_back(place, fmt::format("{:.10g}", place));
    }
    if (!tight) std::tie(low_, high_) = std::pair(first * step, last * step);
  }

  double pixel(double value) const {
    return first_pixel_ + (last_pixel_ - first_pixel_) * (scaled(value) - low_) / (high_ - low_);
  }
  bool has(double value) const { return scaled(value) >= low_ && scaled(value) <= high_; }

  std::vector<std::pair<double, std::string>> ticks;

 private:
  static double round_step(double rough) {
    const double decade = std::pow(10, std::floor(std::log10(rough)));
    for (const double factor : {1, 2, 5}) {
      if (factor * decade >= rough) return factor * decade;
    }
    return 10 * decade;
  }
  double scaled(double value) const { return logarithmic_ ? std::log10(value) : value; }

  bool logarithmic_;
  int first_pixel_, last_pixel_;
  double low_, high_;
};

constexpr int height = 436;
constexpr int left = 76, right = 626, top = 60, bottom = 380;
constexpr std::string_view band_label = "estimated error";

std::string escaped(std::string_view text) {
  using Json = nlohmann::json;  // replaces what is not UTF-8
  const std::string valid =
      Json::parse(Json(text).dump(-1, ' ', false, Json::error_handler_t::replace));
  std::string xml;
  for (const char c : valid) {
    if (c == '<' || c == '>' || c == '&') {
      xml += fmt::format("&#{};", static_cast<int>(c));
    } else {
      xml += static_cast<unsigned char>(c) < ' ' ? ' ' : c;  // XML has no control characters
    }
  }
  return xml;
}

std::string text(double x, double y, std::string_view style, std::string_view content) {
  return fmt::format("<text x='{:.1f}' y='{:.1f}' {}>{}</text>\n", x, y, style, escaped(content));
}

bool is_drawn(const Plot& plot, const std::pair<double, double>& point) {
  return std::isfinite(point.first) && std::abs(point.second) < 1e300 &&
         (!plot.log_x || point.first > 0) && (!plot.log_y || point.second > 0);
}

std::string grid(const Axis& x, const Axis& y) {
  std::string svg;
  for (const auto& [place, label] : x.ticks) {
    svg += fmt::format("<path d='M{:.1f} {}V{}' stroke='#e4e4e4'/>\n", x.pixel(place), top, bottom);
    svg += text(x.pixel(place), bottom + 20, "text-anchor='middle'", label);
  }
  for (const auto& [place, label] : y.ticks) {
    svg += fmt::format("<path d='M{} {:.1f}H{}' stroke='#e4e4e4'/>\n", left, y.pixel(place), right);
    svg += text(left - 8, y.pixel(place) + 5, "text-anchor='end'", label);
  }
  return svg + fmt::format("<path d='M{} {}V{}H{}' fill='none' stroke='#444'/>\n", left, top,
                           bottom, right);
}

std::string rules(const Plot& plot, const Axis& x, const Axis& y) {
  std::string path;
  for (const double place : plot.x_rules) {
    if (x.has(place)) path += fmt::format("M{:.1f} {}V{}", x.pixel(place), top, bottom);
  }
  for (const double place : plot.y_rules) {
    if (y.has(place)) path += fmt::format("M{} {:.1f}H{}", left, y.pixel(place), right);
  }
  return path.empty() ? ""
                      : fmt::format("<path d='{}' stroke='#666' stroke-dasharray='5 4'/>\n", path);
}

int legend_row(std::size_t index) { return top + 10 + 22 * static_cast<int>(index); }

/// One quadrangle for each step of the line, or one bar for each mark.
std::string band(const Plot& plot, const Curve& curve, const Axis& x, const Axis& y) {
  std::string path;
  const std::size_t step = curve.has_line() ? 1 : 0;
  const double half_bar = curve.has_line() ? 0 : 3;
  for (std::size_t k = 0; k + step < curve.errors.size(); ++k) {
    const auto [x0, y0] = curve.points[k];
    const auto [x1, y1] = curve.points[k + step];
    const double e0 = curve.errors[k];
    const double e1 = curve.errors[k + step];
    if (!is_drawn(plot, {x0, y0 + e0}) || !is_drawn(plot, {x1, y1 + e1})) continue;
    path += fmt::format("M{:.1f} {:.1f}V{:.1f}L{:.1f} {:.1f}V{:.1f}z", x.pixel(x0) - half_bar,
                        y.pixel(y0 - e0), y.pixel(y0 + e0), x.pixel(x1) + half_bar,
                        y.pixel(y1 + e1), y.pixel(y1 - e1));
  }
  if (path.empty()) return "";
  const int legend = legend_row(plot.curves.size());
  return fmt::format("<path d='{}M{} {}h22v10h-22z' fill='#c4c4c4'/>\n", path, right + 14,
                     legend - 5) +
         text(right + 42, legend + 5, "", band_label);
}

std::string draw(const Plot& plot, int index, const Axis& x, const Axis& y) {
  const Curve& curve = plot.curves[index];
  const char* colour = curve_colours[index % curve_colours.size()];
  std::string points;
  std::string marks;
  for (const auto& point : curve.points) {
    if (!is_drawn(plot, point)) {
      points += "'/><polyline points='";
      continue;
    }
    const double px = x.pixel(point.first);
    const double py = y.pixel(point.second);
    if (curve.has_line()) points += fmt::format("{:.1f},{:.1f} ", px, py);
    if (curve.has_marks())
      marks += fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='3' fill='{}'/>\n", px, py, colour);
  }
  const int legend = legend_row(index);
  if (curve.has_line()) {
    points += fmt::format("'/><polyline points='{0},{2} {1},{2}", right + 14, right + 36, legend);
  } else {
    marks += fmt::format("<circle cx='{}' cy='{}' r='3' fill='{}'/>\n", right + 25, legend, colour);
  }
  return fmt::format(
             "<g fill='none' stroke='{}' stroke-width='1.6' stroke-linejoin='round'>"
             "<polyline points='{}'/></g>\n",
             colour, points) +
         marks + text(right + 42, legend + 5, "", curve.label);
}

/// One path for each of some shades.
std::string shade(const Shading& shading, const Axis& x, const Axis& y) {
  constexpr int shades = 24;
  if (shading.values.empty()) return "";
  const auto edges = [](const std::vector<double>& places, std::size_t k, const Axis& axis) {
    return std::pair(axis.pixel((places[k] + places[k > 0 ? k - 1 : 0]) / 2),
                     axis.pixel((places[k] + places[std::min(k + 1, places.size() - 1)]) / 2));
  };
  std::array<std::string, shades + 1> paths;
  const std::size_t columns = shading.x.size();
  const auto level_at = [&](std::size_t at) {
    return static_cast<std::size_t>(shades * std::sqrt(shading.values[at]));
  };
  for (std::size_t first = 0, last = 0; last < shading.values.size(); ++last) {
    if ((last + 1) % columns != 0 && level_at(last + 1) == level_at(first)) continue;
    const double x0 = edges(shading.x, first % columns, x).first;
    const double x1 = edges(shading.x, last % columns, x).second;
    const auto [y0, y1] = edges(shading.y, last / columns, y);
    paths[level_at(last)] +=
        fmt::format("M{:.1f} {:.1f}H{:.1f}V{:.1f}H{:.1f}z", x0, y0, x1, y1, x0);
    first = last + 1;
  }
  std::string svg;
  for (int level = 1; level <= shades; ++level)
    svg +=
        fmt::format("<path fill='{}' fill-opacity='{:.2f}' shape-rendering='crispEdges' d='{}'/>\n",
                    curve_colours[0], 1.0 * level / shades, paths[level]);
  return svg;
}

std::pair<Axis, Axis> axes_of(const Plot& plot) {
  const bool is_shaded = !plot.shading.values.empty();
  Range across;
  Range up;
  if (!plot.log_y && !is_shaded) up.include(0);
  for (const Curve& curve : plot.curves) {
    for (std::size_t k = 0; k < curve.points.size(); ++k) {
      if (!is_drawn(plot, curve.points[k])) continue;
      const auto [x, y] = curve.points[k];
      across.include(x);
      up.include(y);
      if (k < curve.errors.size() && std::isfinite(curve.errors[k]))
        up.include(y + std::copysign(curve.errors[k], y));
    }
  }
  for (const double place : plot.shading.y) up.include(place);
  if (plot.x_range) across = {plot.x_range->first, plot.x_range->second};
  Axis x(across, plot.log_x, plot.x_range.has_value(), left, right);
  if (!plot.x_ticks.empty()) x.ticks = plot.x_ticks;
  return {x, Axis(up, plot.log_y, is_shaded, bottom, top)};
}

std::string panel(const Plot& plot) {
  const auto [x, y] = axes_of(plot);
  constexpr double middle = (left + right) / 2.0;

  std::string svg = text(middle, 26, "text-anchor='middle' font-size='17'", plot.title);
  svg += text(middle, 47, "text-anchor='middle' font-size='13' fill='#555'", plot.note);
  svg += text(middle, height - 12, "text-anchor='middle'", plot.x_label);
  svg +=
      text(-(top + bottom) / 2.0, 22, "text-anchor='middle' transform='rotate(-90)'", plot.y_label);
  for (const auto& [from, to] : plot.shaded) {
    svg += fmt::format("<path d='M{:.1f} {}V{}H{:.1f}V{}z' fill='#fdf3d8'/>\n", x.pixel(from), top,
                       bottom, std::min<double>(right, x.pixel(to)), top);
  }
  svg += grid(x, y) + shade(plot.shading, x, y) + rules(plot, x, y);
  for (const Curve& curve : plot.curves) svg += band(plot, curve, x, y);
  for (std::size_t k = 0; k < plot.curves.size(); ++k) svg += draw(plot, static_cast<int>(k), x, y);
  return svg;
}

}  // namespace

std::string to_svg(const std::vector<Plot>& plots) {
  std::size_t letters = band_label.size();  // of the longest label
  for (const Plot& plot : plots) {
    for (const Curve& curve : plot.curves)
      letters = std::clamp<std::size_t>(curve.label.size(), letters, 40);
  }
  const std::size_t width = right + 52 + 8 * letters;
  std::string svg = fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' "
      "font-family='sans-serif' font-size='14'>\n<rect width='{0}' height='{1}' fill='white'/>\n",
      width, height * plots.size());
  for (std::size_t k = 0; k < plots.size(); ++k)
    svg += fmt::format("<g transform='translate(0 {})'>\n{}</g>\n", k * height, panel(plots[k]));
  return svg + "</svg>\n";
}

}  // namespace kokkr::io
