// The local density approximation without spin: Slater's exchange, and the correlation of Vosko,
// Wilk and Nusair.
#pragma once

namespace kokkr::detail {

struct ExchangeCorrelation {
  double energy;  // per electron, in Ry
  double potential;
};

ExchangeCorrelation lda(double density);

}  // namespace kokkr::detail
