// The Dyson equation of a free cluster, split by its symmetry. Turning any of x, y and z around
// merely swaps sites and changes the signs of real harmonics. Where that leaves the cluster as it
// is, even and odd waves do not mix, and up to eight small factorisations replace a large one.
#pragma once

#include <kokkr/kkr/geometry.hpp>

namespace kokkr::detail {

class Mirrors {
 public:
  /// A structure that repeats has only the identity here.
  explicit Mirrors(const Geometry& geometry);

  bool split() const { return mirrors_.size() > 1; }

  /// The columns of (1 - g t)^-1 g for these sites. They are NaN at a pole.
  std::vector<Scalar> solve(const std::vector<Scalar>& g, const std::vector<Scalar>& t,
                            const std::vector<int>& sites) const;

  /// Of that, for so many sites.
  double flops(int sites) const;

 private:
  struct Mirror {
    unsigned axes;           // that it turns around, as bits
    std::vector<int> sites;  // what becomes of each
  };
  /// The waves with one parity along each axis.
  struct Parity {
    unsigned odd_axes;
    std::vector<std::size_t> rows;  // the first of each set that the mirrors make of one
    std::vector<double> shares;     // one over the number of mirrors that keep its site
  };

  void add_parity(unsigned odd_axes);
  std::size_t image(const Mirror& mirror, std::size_t row) const {
    return mirror.sites[row / size_] * size_ + row % size_;
  }
  /// The value at that image, over the row's own.
  double sign(const Mirror& mirror, unsigned odd_axes, std::size_t row) const;

  std::size_t size_, order_;
  std::vector<unsigned> odd_axes_;  // of each harmonic
  std::vector<Mirror> mirrors_;
  std::vector<Parity> parities_;
};

}  // namespace kokkr::detail
