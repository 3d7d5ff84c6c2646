// The larger choices of those who fall short.
#pragma once

#include <kokkr/green/choice.hpp>
#include <kokkr/parallel/communicator.hpp>

namespace kokkr::detail {

/// A record that is not settled, with its errors over what it is allowed.
struct Shortfall {
  int energy, source;
  double zone, cluster;
};

/// The next choices of the energies that fall short on any rank. One is left out if a source has no
/// larger choice, or if even the largest would be far from enough. Collective.
Choices refined(const Geometry& geometry, const Choices& choices, const Energies& energies,
                const std::vector<Shortfall>& shortfalls, Communicator& world);

}  // namespace kokkr::detail
