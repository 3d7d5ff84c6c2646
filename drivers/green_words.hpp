// What kokkr green says of its choices, and of results that fail.
#pragma once

#include <kokkr/green/solver.hpp>
#include <kokkr/results/report.hpp>

namespace kokkr::driver {

/// How the energies are solved at first.
std::vector<std::string> describe_choices(const detail::Geometry& geometry,
                                          const Potentials& potentials, const Energies& energies);

/// And in the end: a row for each spin and energy.
std::vector<io::Report::Figures> choices_made(const detail::GreenSummary& summary,
                                              const Energies& energies);

/// Of the estimated errors.
std::string describe_errors(const detail::GreenSummary& summary, const GreenOptions& options);

/// Empty if they have not.
std::string why_failed(const detail::GreenSummary& summary, const GreenOptions& options,
                       const Energies& energies);

}  // namespace kokkr::driver
