// Line plots as SVG.
#pragma once

#include <string>
#include <utility>
#include <vector>

namespace kokkr::io {

struct Curve {
  enum class Style { automatic, line, marks };  // the first is a line, with marks on a few points

  std::string label;
  std::vector<std::pair<double, double>> points;  // one that is not finite leaves a gap
  Style style = Style::automatic;
};

/// Values on a grid, as shades of one colour.
struct Shading {
  std::vector<double> x, y;
  std::vector<double> values;  // [y][x]
};

struct Plot {
  std::string title, x_label, y_label;
  std::vector<Curve> curves;
  bool log_x = false, log_y = false;
  std::vector<std::pair<double, double>> shaded = {};  // ranges of x
  Shading shading = {};
};

/// One below the other. A linear y axis includes zero.
std::string to_svg(const std::vector<Plot>& plots);

}  // namespace kokkr::io
