#include <nlohmann/json.hpp>

#include <kokkr/results/plot.hpp>

namespace kokkr::io {

std::string to_json(const std::vector<Plot>& plots) {
  using nlohmann::json;
  json all = json::array();
  for (const Plot& plot : plots) {
    json curves = json::array();
    for (const Curve& curve : plot.curves)
      curves.push_back({{"label", curve.label},
                        {"points", curve.points},
                        {"errors", curve.errors},
                        {"colour", curve_colours[curves.size() % curve_colours.size()]},
                        {"line", curve.has_line()},
                        {"marks", curve.has_marks()}});
    all.push_back({{"title", plot.title},
                   {"note", plot.note},
                   {"x_label", plot.x_label},
                   {"y_label", plot.y_label},
                   {"curves", curves},
                   {"log_y", plot.log_y},
                   {"x_range", plot.x_range ? json(*plot.x_range) : json()},
                   {"x_ticks", plot.x_ticks},
                   {"x_rules", plot.x_rules},
                   {"y_rules", plot.y_rules},
                   {"shading", {plot.shading.x, plot.shading.y, plot.shading.values}}});
  }
  return all.dump(-1, ' ', false, json::error_handler_t::replace);
}

}  // namespace kokkr::io
