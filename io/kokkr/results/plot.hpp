// What a plot shows. The driver draws it as SVG, and Python with Matplotlib.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace kokkr::io {

/// For the curves in their order: black, and Okabe and Ito's, which the colour-blind can tell
/// apart.
inline constexpr std::array curve_colours{"#000000", "#0072b2", "#009e73", "#d55e00", "#cc79a7",
                                          "#e69f00", "#56b4e9", "#999999", "#f0e442"};

struct Curve {
  enum class Style { automatic, line, marks };  // the first is a line, with marks on a few points

  std::string label;
  std::vector<std::pair<double, double>> points;  // one that is not finite leaves a gap
  Style style = Style::automatic;
  std::vector<double> errors = {};  // none, or for each point half the height of a band

  bool has_line() const { return style != Style::marks; }
  bool has_marks() const {
    return style == Style::marks || (style == Style::automatic && points.size() < 20);
  }
};

/// Values on a grid, as shades of one colour that go with the root of the value.
struct Shading {
  std::vector<double> x, y;
  std::vector<double> values;  // [y][x], from 0 for white to 1 for black
};

struct Plot {
  std::string title, x_label, y_label;
  std::vector<Curve> curves;
  bool log_x = false, log_y = false;
  std::string note = {};  // under the title

  std::optional<std::pair<double, double>> x_range = {};     // by default out to round numbers
  std::vector<std::pair<double, std::string>> x_ticks = {};  // by default at round numbers
  std::vector<double> x_rules = {}, y_rules = {};            // dashed lines at these values

  std::vector<std::pair<double, double>> shaded = {};  // ranges of x
  Shading shading = {};
};

/// One below the other. A linear y axis includes zero, unless there is a shading.
std::string to_svg(const std::vector<Plot>& plots);

std::string to_json(const std::vector<Plot>& plots);

}  // namespace kokkr::io
