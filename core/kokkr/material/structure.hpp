// Atoms in a cell that repeats for ever.
#pragma once

#include <array>
#include <tuple>
#include <vector>

#include <kokkr/material/vector3.hpp>

namespace kokkr::detail {

using Translation = std::array<int, 3>;  // in cell vectors

/// An atom of the infinite structure. Images of one site are different atoms.
struct Image {
  int site;
  Translation translation;

  bool operator<(const Image& other) const {
    return std::tie(site, translation) < std::tie(other.site, other.translation);
  }
  bool operator==(const Image& other) const {
    return site == other.site && translation == other.translation;
  }
  Image shifted(const Translation& by) const {
    return {site, {translation[0] + by[0], translation[1] + by[1], translation[2] + by[2]}};
  }
};

struct Structure {
  std::array<Vector3, 3> cell{};
  std::vector<Vector3> positions;
  std::vector<int> species;  // of each site

  int sites() const { return static_cast<int>(positions.size()); }
  double volume_per_site() const {
    return std::abs(dot(cell[0], cross(cell[1], cell[2]))) / sites();
  }

  Vector3 position(const Image& image) const {
    const Translation& t = image.translation;
    return positions[image.site] + (t[0] * cell[0] + t[1] * cell[1] + t[2] * cell[2]);
  }
};

enum class Lattice { fcc, bcc, sc, hcp };

struct Crystal {
  Lattice lattice = Lattice::fcc;
  double constant = 1;
  double c_over_a = std::sqrt(8.0 / 3);  // of hcp
  std::array<int, 3> repeat{1, 1, 1};    // primitive cells

  double nearest_distance() const;
};

/// Sites are numbered by primitive cell, the last direction fastest, and then by basis atom.
Structure make_structure(const Crystal& crystal);

/// An order of the images, along a Morton curve, in which neighbours mostly stay close.
std::vector<int> curve_order(const Structure& structure, const std::vector<Image>& images);

}  // namespace kokkr::detail
