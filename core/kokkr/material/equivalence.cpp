#include <unordered_map>

#include <kokkr/base/numbers.hpp>
#include <kokkr/material/equivalence.hpp>
#include <kokkr/material/neighbours.hpp>

namespace kokkr::detail {
namespace {

/// In Bohr: distances are rounded to this.
constexpr double distance_step = 2e-4;

/// In distances to the nearest site. That takes in the shell which tells fcc from hcp.
constexpr double colouring_reach = 2.07;

struct Bond {
  int site;
  float distance;
};

/// The last step of SplitMix64.
std::uint64_t scrambled(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

std::vector<int> recoloured(const std::vector<int>& colours,
                            const std::vector<std::vector<Bond>>& bonds, double offset) {
  std::unordered_map<std::uint64_t, int> numbers;
  std::vector<int> next;
  next.reserve(colours.size());
  for (int site = 0; site < count(colours); ++site) {
    std::uint64_t sum = scrambled(~static_cast<std::uint64_t>(colours[site]));
    for (const auto& [other, distance] : bonds[site])
      sum += scrambled((static_cast<std::uint64_t>(distance / distance_step + offset) << 32) +
                       colours[other] + 1);
    next.push_back(numbers.try_emplace(sum, count(numbers)).first->second);
  }
  return next;
}

int colours_in(const std::vector<int>& colours) {
  return 1 + *std::max_element(colours.begin(), colours.end());
}

}  // namespace

std::vector<int> equivalent_sites(const Structure& structure) {
  const NeighbourSearch search(structure);
  const double reach =
      colouring_reach *
      std::max(search.mean_nearest_distance(first_numbers(structure.sites())),
               structure.dimensions() == 3 ? std::cbrt(structure.volume_per_site()) : 0);
  std::vector<std::vector<Bond>> bonds(structure.sites());
  for (int site = 0; site < structure.sites(); ++site) {
    for (const Neighbour& other : search.in_any_order(structure.positions[site], reach))
      bonds[site].push_back({other.image.site, static_cast<float>(other.distance)});
  }
  // Rounding may part two distances that are all but equal, but hardly at each of three offsets.
  std::vector<int> colours;
  double best = 0;
  for (const double offset : {0.13, 0.47, 0.79}) {
    std::vector<int> trial = recoloured(structure.species, bonds, offset);
    if (colours.empty() || colours_in(trial) < colours_in(colours))
      std::tie(colours, best) = std::pair(std::move(trial), offset);
  }
  for (int before = 0; colours_in(colours) > before;) {
    before = colours_in(colours);
    colours = recoloured(colours, bonds, best);
  }
  return colours;
}

}  // namespace kokkr::detail
