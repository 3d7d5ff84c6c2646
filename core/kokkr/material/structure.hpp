// Atoms in a cell that repeats for ever, along some or none or all of its vectors. Lengths are in
// Bohr.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include <kokkr/math/vector3.hpp>

namespace kokkr {

using Translation = std::array<int, 3>;  // in cell vectors

namespace detail {

inline constexpr int max_sites = 10000000;
inline constexpr double farthest_position = 1e5;

inline Translation sum(const Translation& a, const Translation& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}

inline Translation opposite(const Translation& a) { return {-a[0], -a[1], -a[2]}; }

}  // namespace detail

/// An atom of the infinite structure: a site of the cell, moved by some cell vectors. Images of one
/// site are different atoms.
struct Image {
  int site;
  Translation translation;

  bool operator<(const Image& other) const {
    return std::tie(site, translation) < std::tie(other.site, other.translation);
  }
  bool operator==(const Image& other) const {
    return site == other.site && translation[0] == other.translation[0] &&
           translation[1] == other.translation[1] && translation[2] == other.translation[2];
  }
  Image shifted(const Translation& by) const { return {site, detail::sum(translation, by)}; }
};

struct Structure {
  std::array<Vector3, 3> cell{};  ///< a vector along which nothing repeats may be left zero
  std::vector<Vector3> positions;
  std::vector<int> species;  ///< of each site, from 0; sites of one species share a potential
  std::array<bool, 3> periodic{true, true, true};
  /// So many of the last sites only keep the electrons out of a vacuum, and are no sources unless
  /// they are named. `fill_space` sets it.
  int fringe = 0;

  int sites() const { return static_cast<int>(positions.size()); }
  int dimensions() const {
    return static_cast<int>(std::count(periodic.begin(), periodic.end(), true));
  }
  bool is_free() const { return dimensions() == 0; }
  double volume() const { return std::abs(dot(cell[0], cross(cell[1], cell[2]))); }
  double volume_per_site() const { return volume() / sites(); }

  /// Its dot product with a position is the coordinate along that cell vector.
  Vector3 reciprocal(int axis) const { return detail::reciprocal(cell, axis); }

  Vector3 position(const Image& image) const {
    const Translation& t = image.translation;
    return positions[image.site] + (t[0] * cell[0] + t[1] * cell[1] + t[2] * cell[2]);
  }

  /// The image that lies in the cell at the origin.
  Image home(int site) const;
  std::vector<Vector3> home_positions() const;
};

enum class Lattice { fcc, bcc, sc, hcp };

struct Crystal {
  Lattice lattice = Lattice::fcc;
  double constant = 1;                   ///< the edge of the cube, or a of hcp
  double c_over_a = std::sqrt(8.0 / 3);  ///< of hcp
  std::array<int, 3> repeat{1, 1, 1};    ///< primitive cells
};

/// All sites have the species 0.
Structure make_structure(const Crystal& crystal);

/// Sites are numbered by cell, the last direction fastest, and then as in `unit`.
Structure repeated(const Structure& unit, const std::array<int, 3>& times);

/// For each site, a species. Their numbers are as close to the concentrations as can be, and their
/// places depend on the seed alone.
std::vector<int> random_alloy(int sites, std::vector<double> concentrations, std::uint64_t seed);

namespace detail {

/// Replaces the cell vectors along which the structure does not repeat by perpendicular ones that
/// are a little longer than the atoms reach.
void enclose(Structure& structure);

/// Replaces the vectors of a very skew cell by short ones that span the same lattice.
void straighten(Structure& structure);

/// Ends the repetition along each cell vector that crosses a wide vacuum, and moves the atoms by
/// that vector so that they lie together.
void open_at_vacuum(Structure& structure);

/// The sites of each species.
std::vector<std::vector<int>> sites_by_species(const Structure& structure);

/// The enclosed structure. Throws an InputError for a flat cell, or for atoms that coincide,
/// which it calls by the `names` of their species if it has them.
Structure validated(Structure structure, const std::vector<std::string>& names = {});

/// An order of the images, along a Morton curve, in which neighbours mostly stay close.
std::vector<int> curve_order(const Structure& structure, const std::vector<Image>& images);

}  // namespace detail
}  // namespace kokkr
