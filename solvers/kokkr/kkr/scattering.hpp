// Scattering by one sphere. Outside it, the regular solution is R = j - i k t h, and the irregular
// one is H = h.
#pragma once

#include <vector>

#include <kokkr/material/green_problem.hpp>

namespace kokkr::detail {

/// One l at one energy. The trace of the Green function over the sphere is the sum over L of
/// single_site + weight G_LL.
struct Channel {
  Scalar t;            // -sin(delta) exp(i delta) / k
  Scalar single_site;  // the integral of -i k R H r^2
  Scalar weight;       // the integral of R^2 r^2
};

std::vector<Channel> scatter(const SquareWell& well, double radius, int lmax, Scalar energy);

/// The table holds r V(r).
std::vector<Channel> scatter(const RadialTable& table, double radius, int lmax, Scalar energy);

/// Just the t of each l.
std::vector<Scalar> t_matrix(const SquareWell& well, double radius, int lmax, Scalar energy);

/// With its real part between -pi/2 and pi/2.
Scalar phase_shift(Scalar t, Scalar energy);

}  // namespace kokkr::detail
