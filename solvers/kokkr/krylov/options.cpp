#include <algorithm>
#include <cmath>

#include <kokkr/base/numbers.hpp>
#include <kokkr/base/require.hpp>
#include <kokkr/krylov/options.hpp>

namespace kokkr {
namespace {

ColumnReport worst_of(const ColumnReport* first, std::size_t count) {
  ColumnReport worst{Outcome::converged, 0, 0};
  for (const ColumnReport* column = first; column != first + count; ++column) {
    worst.outcome = std::max(worst.outcome, column->outcome);
    worst.iterations = std::max(worst.iterations, column->iterations);
    if (column->residual > worst.residual || std::isnan(column->residual)) {
      worst.residual = column->residual;
    }
  }
  return worst;
}

}  // namespace

ColumnReport SolveReport::worst() const { return worst_of(columns.data(), columns.size()); }

ColumnReport SolveReport::worst(int source) const {
  detail::require(source >= 0 && source < detail::count(applications),
                  "there is no source {} among {}", source, applications.size());
  const std::size_t width = columns.size() / applications.size();
  return worst_of(&columns[source * width], width);
}

}  // namespace kokkr
