#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <kokkr/results/plot.hpp>

namespace kokkr::io {
namespace {

// A range of values, widened to round ticks, and the pixels that it covers.

class Axis {
 public:
  Axis(double low, double high, bool logarithmic, int first_pixel, int last_pixel)
      : logarithmic_(logarithmic), first_pixel_(first_pixel), last_pixel_(last_pixel) {
    if (low > high) low = high = logarithmic ? 1 : 0;
    low = scaled(low);
    high = scaled(high);
    if (high - low <= (logarithmic ? 0.1 : 1e-9 * std::max(std::abs(low), 1e-200)))
      high = low + (logarithmic ? 1 : std::max(std::abs(low), 1.0) / 10);
    const double rough = std::max((high - low) / 8, logarithmic ? 1.0 : 0.0);
    const double decade = std::pow(10, std::floor(std::log10(rough)));
    step_ = 10 * decade;
    for (const double factor : {5, 2, 1})
      step_ = factor * decade >= rough ? factor * decade : step_;
    first_tick_ = std::floor(low / step_ + 0.02);
    ticks_ = static_cast<int>(std::ceil(high / step_ - 0.02) - first_tick_);
  }

  int ticks() const { return ticks_; }
  double tick(int index) const {
    const double place = (first_tick_ + index) * step_;
    return logarithmic_ ? std::pow(10, place) : place;
  }
  double pixel(double value) const {
    return first_pixel_ +
           (last_pixel_ - first_pixel_) * (scaled(value) / step_ - first_tick_) / ticks_;
  }

 private:
  double scaled(double value) const { return logarithmic_ ? std::log10(value) : value; }

  bool logarithmic_;
  int first_pixel_, last_pixel_, ticks_;
  double step_, first_tick_;
};

constexpr int height = 420;
constexpr int left = 70, right = 620, top = 44, bottom = 364;

/// Black, and Okabe and Ito's colours, which the colour-blind can tell apart.
constexpr std::array colours{"#000000", "#0072b2", "#009e73", "#d55e00", "#cc79a7",
                             "#e69f00", "#56b4e9", "#999999", "#f0e442"};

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
  for (int k = 0; k <= x.ticks(); ++k) {
    svg += fmt::format("<path d='M{:.1f} {}V{}' stroke='#e4e4e4'/>\n", x.pixel(x.tick(k)), top,
                       bottom);
    svg += text(x.pixel(x.tick(k)), bottom + 20, "text-anchor='middle'",
                fmt::format("{:.10g}", x.tick(k)));
  }
  for (int k = 0; k <= y.ticks(); ++k) {
    svg += fmt::format("<path d='M{} {:.1f}H{}' stroke='#e4e4e4'/>\n", left, y.pixel(y.tick(k)),
                       right);
    svg +=
        text(left - 8, y.pixel(y.tick(k)) + 5, "text-anchor='end'", fmt::format("{:g}", y.tick(k)));
  }
  return svg + fmt::format("<path d='M{} {}V{}H{}' fill='none' stroke='#444'/>\n", left, top,
                           bottom, right);
}

std::string draw(const Plot& plot, int index, const Axis& x, const Axis& y) {
  const Curve& curve = plot.curves[index];
  const bool marked = curve.style == Curve::Style::marks ||
                      (curve.style == Curve::Style::automatic && curve.points.size() < 20);
  const char* colour = colours[index % colours.size()];
  std::string points;
  std::string marks;
  for (const auto& point : curve.points) {
    if (!is_drawn(plot, point)) {
      points += "'/><polyline points='";
      continue;
    }
    const double px = x.pixel(point.first);
    const double py = y.pixel(point.second);
    if (curve.style != Curve::Style::marks) points += fmt::format("{:.1f},{:.1f} ", px, py);
    if (marked)
      marks += fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='3' fill='{}'/>\n", px, py, colour);
  }
  const int legend = top + 10 + 22 * index;
  return fmt::format(
             "<g fill='none' stroke='{}' stroke-width='2' stroke-linejoin='round'>"
             "<polyline points='{}'/><path d='M{} {}h22'/></g>\n",
             colour, points, right + 14, legend) +
         marks + text(right + 42, legend + 5, "", curve.label);
}

/// One path for each of some shades, which go with the root of the value.
std::string shade(const Shading& shading, const Axis& x, const Axis& y) {
  constexpr int shades = 12;
  if (shading.values.empty()) return "";
  std::vector<double> sorted = shading.values;
  std::replace_if(
      sorted.begin(), sorted.end(), [](double value) { return !(value > 0); }, 0);
  std::sort(sorted.begin(), sorted.end());
  const double darkest = sorted[sorted.size() * 199 / 200] + 1e-300;
  const auto edges = [](const std::vector<double>& places, std::size_t k, const Axis& axis) {
    return std::pair(axis.pixel((places[k] + places[k > 0 ? k - 1 : 0]) / 2),
                     axis.pixel((places[k] + places[std::min(k + 1, places.size() - 1)]) / 2));
  };
  std::array<std::string, shades + 1> paths;
  for (std::size_t at = 0; at < shading.values.size(); ++at) {
    const double value = shading.values[at] > 0 ? std::min(1.0, shading.values[at] / darkest) : 0;
    const auto [x0, x1] = edges(shading.x, at % shading.x.size(), x);
    const auto [y0, y1] = edges(shading.y, at / shading.x.size(), y);
    if (const auto level = static_cast<std::size_t>(shades * std::sqrt(value)); level > 0)
      paths[level] += fmt::format("M{:.1f} {:.1f}H{:.1f}V{:.1f}H{:.1f}z", x0, y0, x1, y1, x0);
  }
  std::string svg;
  for (int level = 1; level <= shades; ++level)
    svg += fmt::format("<path fill='{}' fill-opacity='{:.2f}' d='{}'/>\n", colours[0],
                       1.0 * level / shades, paths[level]);
  return svg;
}

std::string panel(const Plot& plot) {
  double x_low = std::numeric_limits<double>::infinity();
  double x_high = -x_low;
  double y_low = plot.log_y ? x_low : 0;
  double y_high = 0;
  for (const Curve& curve : plot.curves) {
    for (const auto& point : curve.points) {
      if (!is_drawn(plot, point)) continue;
      x_low = std::min(x_low, point.first);
      x_high = std::max(x_high, point.first);
      y_low = std::min(y_low, point.second);
      y_high = std::max(y_high, point.second);
    }
  }
  for (const double place : plot.shading.x)
    std::tie(x_low, x_high) = std::pair(std::min(x_low, place), std::max(x_high, place));
  for (const double place : plot.shading.y)
    std::tie(y_low, y_high) = std::pair(std::min(y_low, place), std::max(y_high, place));
  const Axis x(x_low, x_high, plot.log_x, left, right);
  const Axis y(y_low, y_high, plot.log_y, bottom, top);
  constexpr double middle = (left + right) / 2.0;

  std::string svg = text(middle, 26, "text-anchor='middle' font-size='17'", plot.title);
  svg += text(middle, height - 12, "text-anchor='middle'", plot.x_label);
  svg +=
      text(-(top + bottom) / 2.0, 22, "text-anchor='middle' transform='rotate(-90)'", plot.y_label);
  for (const auto& [from, to] : plot.shaded) {
    svg += fmt::format("<path d='M{:.1f} {}V{}H{:.1f}V{}z' fill='#fdf3d8'/>\n", x.pixel(from), top,
                       bottom, std::min<double>(right, x.pixel(to)), top);
  }
  svg += grid(x, y) + shade(plot.shading, x, y);
  for (std::size_t k = 0; k < plot.curves.size(); ++k) svg += draw(plot, static_cast<int>(k), x, y);
  return svg;
}

}  // namespace

std::string to_svg(const std::vector<Plot>& plots) {
  std::size_t letters = 6;  // of the longest label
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
