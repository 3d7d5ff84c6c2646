#include <cmath>

#include <kokkr/base/numbers.hpp>
#include <kokkr/material/lda.hpp>

namespace kokkr::detail {

ExchangeCorrelation lda(double density) {
  if (density < 1e-30) return {0, 0};
  const double exchange = -1.5 * std::cbrt(3 / pi * density);

  constexpr double a = 0.0621814;
  constexpr double b = 3.72744;
  constexpr double c = 12.9352;
  constexpr double x0 = -0.10498;
  const auto quadratic = [](double x) { return x * x + b * x + c; };
  const double q = std::sqrt(4 * c - b * b);
  const double x = std::sqrt(std::cbrt(3 / (4 * pi * density)));  // the square root of r_s
  const double angle = 2 / q * std::atan(q / (2 * x + b));
  const double correlation =
      a * (std::log(x * x / quadratic(x)) + b * angle -
           b * x0 / quadratic(x0) *
               (std::log((x - x0) * (x - x0) / quadratic(x)) + (b + 2 * x0) * angle));
  const double slope = a * (c * (x - x0) - b * x * x0) / ((x - x0) * quadratic(x));  // d / d ln r_s
  return {exchange + correlation, 4 * exchange / 3 + correlation - slope / 3};
}

}  // namespace kokkr::detail
