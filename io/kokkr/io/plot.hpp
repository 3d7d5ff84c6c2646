// Line plots as SVG.
#pragma once

#include <string>
#include <utility>
#include <vector>

namespace kokkr::io {

struct Curve {
  std::string label;
  std::vector<std::pair<double, double>> points;  // one that is not finite leaves a gap
};

struct Plot {
  std::string title, x_label, y_label;
  std::vector<Curve> curves;
};

/// The y axis includes zero.
std::string to_svg(const Plot& plot);

}  // namespace kokkr::io
