// The means over sources that tables and plots show.
#pragma once

#include <algorithm>
#include <numeric>

#include <kokkr/problem/green_problem.hpp>
#include <kokkr/problem/records.hpp>

namespace kokkr::io {

inline constexpr std::string_view orbital_letters = "spdfghik";
inline constexpr std::string_view spin_names[] = {"down", "up"};

/// One row of sums over some sources, as means: for each l, and then their total.
inline std::vector<double> means(const detail::GreenProblem& problem,
                                 const std::vector<double>& sums, std::size_t row, int sources) {
  const double* first = &sums[row * (problem.options.lmax + 1)];
  std::vector<double> values(first, first + problem.options.lmax + 1);
  values.push_back(std::accumulate(values.begin(), values.end(), 0.0));
  for (double& value : values) value /= sources;
  return values;
}

/// The states of empty spheres belong to the atoms.
inline detail::GreenSummary::Sum all_species(const detail::GreenSummary& summary) {
  detail::GreenSummary::Sum all{"total", 0, std::vector<double>(summary.species[0].dos.size()), {}};
  for (const detail::GreenSummary::Sum& sum : summary.species) {
    all.sources += sum.name == empty_sphere ? 0 : sum.sources;
    std::transform(all.dos.begin(), all.dos.end(), sum.dos.begin(), all.dos.begin(), std::plus<>());
  }
  all.sources = std::max(all.sources, 1);
  return all;
}

}  // namespace kokkr::io
