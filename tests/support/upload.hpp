// Puts a host System into the library's containers.
#pragma once

#include <kokkr/block/matrix.hpp>
#include <kokkr/block/vector.hpp>

#include "support/plain.hpp"

namespace kokkr::test {

template <class Real = double, class Space = Kokkos::DefaultExecutionSpace>
struct Uploaded {
  explicit Uploaded(const System& system)
      : a(space, system.a.pattern, system.a.rows, system.sharing),
        b(space, system.b.pattern, system.b.rows, system.b.columns),
        x(space, system.x.pattern, system.x.rows, system.x.columns) {
    a.assign(space, converted(system.a.values));
    b.assign(space, converted(system.b.values));
    x.assign(space, converted(system.x.values));
  }

  static std::vector<std::complex<Real>> converted(const Values& values) {
    return {values.begin(), values.end()};
  }

  Values x_values() const {
    const auto values = x.to_host(space);
    return {values.begin(), values.end()};
  }

  Space space;
  BlockMatrix<Real, Space> a;
  BlockVector<Real, Space> b, x;
};

}  // namespace kokkr::test
