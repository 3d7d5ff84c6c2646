// Finds the atoms around a site, at a cost that does not grow with the cell.
#pragma once

#include <vector>

#include <kokkr/material/structure.hpp>

namespace kokkr::detail {

struct Neighbour {
  Image image;
  Vector3 displacement;  // from the centre
  double distance;
};

/// A search reaches this much further than it is told, in Bohr, so that rounding cuts no shell.
inline constexpr double search_margin = 1e-6;

/// Atoms whose distances from a centre differ by less than this, in Bohr, are in one shell. Far
/// out, where the distances of a glass crowd, it is less.
inline constexpr double shell_width = 3e-3;

/// Every list begins with the centre. It goes on shell by shell, and within a shell by
/// displacement, so that sites with the same surroundings get the same list.
class NeighbourSearch {
 public:
  /// Keeps a reference to `structure`.
  explicit NeighbourSearch(const Structure& structure);

  std::vector<Neighbour> within(int site, double radius) const {
    return around(structure_.positions[site], radius);
  }

  /// The same for any point, which is then not in the list.
  std::vector<Neighbour> around(const Vector3& centre, double radius) const;

  /// As many whole shells as fit into `sites` atoms.
  std::vector<Neighbour> at_most(int site, int sites) const {
    return whole_shells(site, sites, false);
  }

  /// The sites of `at_most`, in any order, and perhaps a few from a shell that is not sharp. It
  /// takes a fraction of the time.
  struct Ball {
    std::vector<int> sites;
    double radius = 0;
  };
  Ball ball_of(int site, int sites) const;

  /// As few whole shells as hold `sites` atoms, or all of a smaller free cluster.
  std::vector<Neighbour> at_least(int site, int sites) const {
    return whole_shells(site, sites, true);
  }

  /// As `around`, but unsorted.
  std::vector<Neighbour> in_any_order(const Vector3& centre, double radius) const;

  /// A lone atom counts as being 8 Bohr from others.
  double nearest_distance(int site) const;

  /// The mean of that over some sites, from a sample of them. Stray atoms are left out.
  double mean_nearest_distance(const std::vector<int>& sites) const;

 private:
  using Bin = std::array<int, 3>;  // on a grid that divides the cell, and goes on beyond it

  /// A site's image in the first cell.
  struct Binned {
    Image image;
    Vector3 position;
  };

  std::vector<Neighbour> whole_shells(int site, int sites, bool rounds_up) const;

  double radius_to_try(int sites, int tries) const;

  /// Calls `visit(image, squared distance)` for all within `reach`, but for rounding.
  template <class Visit>
  void scan(const Vector3& centre, double reach, const Visit& visit) const;

  /// Along the third axis, up to the bin `last` or the cell's face. Returns where it has stopped.
  template <class Visit>
  int scan_run(const Bin& first, int last, const Vector3& centre, double reach,
               const Visit& visit) const;

  /// Returns the number of bins that hold atoms.
  int fill_bins();
  double coordinate(int axis, const Vector3& position) const;
  Bin bin_of(const Vector3& position) const;
  Translation cell_of(const Bin& bin) const;
  int index_in_cell(const Bin& bin) const;

  const Structure& structure_;
  double width_;                    // of a bin, roughly
  std::array<double, 3> lowest_{};  // of the atoms' coordinates, along an axis that does not repeat
  std::array<Vector3, 3> to_bins_{};  // the reciprocal vectors of a bin
  Bin bins_{};                        // in a cell
  std::vector<int> bin_start_;
  std::vector<Binned> binned_;
};

/// Of the atoms of one species that are within `distance` of each other, also across the cell's
/// faces, only the first stays.
Structure without_repeated_atoms(const Structure& structure, double distance);

}  // namespace kokkr::detail
