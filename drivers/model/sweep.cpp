#include "sweep.hpp"

#include <numeric>
#include <random>
#include <thread>

#include <kokkr/base/phases.hpp>
#include <kokkr/iterative/batch_size.hpp>

namespace kokkr::driver {
namespace {

using detail::GreenProblem;

enum class Order { crystal, alloy, disordered };

struct Case {
  Order order;
  int zone, cluster;
  double batches;
  int energies;
  double broadening;  // which sets the iterations
  Method method = Method::sqmr;
};

// Each amount varies apart from the others.
constexpr Case cases[] = {
    {Order::crystal, 959, 13, 0, 2, 0.2},
    {Order::disordered, 959, 13, 1, 1, 0.4},
    {Order::alloy, 19, 13, 1, 2, 0.2},
    {Order::disordered, 135, 13, 2, 1, 0.1},
    {Order::alloy, 429, 19, 1, 1, 0.4, Method::tfqmr},
    {Order::crystal, 55, 13, 4, 1, 0.05},
    {Order::disordered, 19, 19, 0.25, 1, 0.2},
    {Order::alloy, 959, 13, 1, 1, 0.15},
    {Order::disordered, 55, 13, 0.5, 2, 0.3, Method::tfqmr},
    {Order::alloy, 135, 19, 3, 1, 0.8},
    {Order::crystal, 135, 13, 0, 24, 0.1},
    {Order::disordered, 429, 13, 2, 1, 0.2},
    {Order::crystal, 201, 43, 0.5, 1, 0.2},
    {Order::disordered, 201, 19, 1, 1, 0.2},
    {Order::alloy, 135, 13, 0.5, 1, 0.005},
    {Order::crystal, 959, 13, 2, 1, 0.8},
};

/// Wells with a d resonance, on an fcc lattice like copper's.
GreenProblem make_problem(const Case& given, int lmax, int sources, int energies) {
  const int side = static_cast<int>(std::ceil(std::cbrt(std::max(sources, given.zone / 2))));
  GreenProblem problem;
  Structure& structure = problem.structure;
  structure = make_structure({Lattice::fcc, 6.8, 0, {side, side, side}});
  if (given.order != Order::crystal)
    structure.species = random_alloy(structure.sites(), {0.7, 0.3}, 1);
  std::mt19937 random(1);
  std::uniform_real_distribution<double> shift(-0.15, 0.15);
  for (Vector3& position : structure.positions) {
    if (given.order == Order::disordered)
      position = position + Vector3{shift(random), shift(random), shift(random)};
  }
  problem.potentials.species = {{"A", {SquareWell{-2.7}}, 2.1}, {"B", {SquareWell{-3.2}}, 2.1}};
  problem.options.sources = detail::first_numbers(sources);
  for (int k = 0; k < energies; ++k)
    problem.energies.points.emplace_back(0.6 + 0.005 * k, given.broadening);
  problem.options.lmax = lmax;
  problem.options.zone_sites = given.zone;
  problem.options.screening.cluster_sites = given.cluster;
  problem.options.method = given.method;
  return problem;
}

}  // namespace

std::vector<GreenProblem> sweep_problems(int lmax, double scale, const detail::Resources& machine) {
  // So many that they limit no batch, and the most that a run of the sweep has.
  constexpr int ample_sources = 100000;
  constexpr double most_sources = 4000;
  std::vector<GreenProblem> problems;
  for (const Case& given : cases) {
    GreenProblem ample = make_problem(given, lmax, 1, 1);
    ample.options.sources.resize(ample_sources);
    const int batch = detail::BatchLimits(ample.structure, ample.options, machine).sources();
    const auto scaled = [&](double number) {
      return static_cast<int>(std::max(1.0, scale * number));
    };
    problems.push_back(make_problem(given, lmax,
                                    scaled(std::min(most_sources, given.batches * batch)),
                                    std::min(given.energies, scaled(given.energies))));
  }
  return problems;
}

std::vector<detail::Timing> time_messages(detail::Communicator& world, int repeats) {
  const int half = world.size() / 2;
  const int to = (world.rank() + half) % world.size();
  const int from = (world.rank() + world.size() - half) % world.size();
  std::vector<detail::Timing> timings;
  for (const int messages : {1, 4, 16}) {
    for (const std::size_t values : {16, 1 << 12, 1 << 16, 1 << 19}) {
      double least = HUGE_VAL;
      for (int repeat = 0; repeat < 3 * repeats; ++repeat) {
        std::vector<detail::Mailbox::Message> outgoing(messages, detail::Mailbox::Message(values));
        const std::unique_ptr<detail::Mailbox> mailbox = world.open_mailbox();
        const detail::Stopwatch watch;
        for (detail::Mailbox::Message& message : outgoing) {
          mailbox->expect(from, values);
          mailbox->send(to, std::move(message));
        }
        while (!mailbox->delivered()) std::this_thread::yield();
        least = std::min(least, watch.seconds());
      }
      const auto bytes = static_cast<double>(messages * values * sizeof(detail::Scalar));
      timings.push_back({{{"calls", messages}, {"bytes", bytes}},
                         world.reduce(least, detail::Reduction::greatest)});
    }
  }
  return timings;
}

}  // namespace kokkr::driver
