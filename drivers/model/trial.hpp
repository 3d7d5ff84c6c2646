// Real runs of small problems, on this rank alone and with no output.
#pragma once

#include <map>

#include <kokkr/green/request.hpp>
#include <kokkr/problem/green_problem.hpp>
#include <kokkr/problem/scf_options.hpp>

namespace kokkr::driver {

struct Trial {
  std::map<std::string, double> seconds;  // of each phase
  std::vector<double> applications;       // of a solve, for each energy
};

/// At the problem's energies, whether or not it has a contour.
Trial try_out(const detail::GreenProblem& problem, const std::shared_ptr<detail::Machine>& machine);

/// For each of those energies, from solving a few of the sources at some of them.
std::vector<double> probe_applications(const detail::GreenProblem& problem,
                                       const std::shared_ptr<detail::Machine>& machine);

/// The radial work of one sphere in an iteration that solves this problem, in seconds of a thread.
double sphere_seconds(const detail::GreenProblem& problem, ScfOptions options,
                      const detail::Setting& setting);

}  // namespace kokkr::driver
