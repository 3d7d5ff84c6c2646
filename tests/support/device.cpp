#include "support/device.hpp"

#include <kokkr/block/product.hpp>
#include <kokkr/krylov/solver.hpp>

#include "support/upload.hpp"

namespace kokkr::test {
namespace {

using Device = Kokkos::DefaultExecutionSpace;
using Host = Kokkos::DefaultHostExecutionSpace;

template <class Real, class Space>
Values multiply_on(const System& system, Tile tile) {
  const Uploaded<Real, Space> input(system);
  Uploaded<Real, Space> output(system);
  const Product<Real, Space> product(input.space, input.a, input.x, {tile, system.member});
  product.apply(input.space, input.a, input.x, output.x);
  return output.x_values();
}

template <class Real, class Space>
std::vector<Solution> solve_on(const std::vector<System>& systems, const SolveOptions& options,
                               Tile tile) {
  const Uploaded<Real, Space> first(systems[0]);
  Solver<Real, Space> solver(first.space, first.a, first.x, {tile, systems[0].member});
  std::vector<Solution> solutions;
  for (const System& system : systems) {
    Uploaded<Real, Space> data(system);
    const SolveReport report = solver.solve(data.a, data.b, data.x, options);
    solutions.push_back({report, data.x_values()});
  }
  return solutions;
}

/// Calls `work` with a number and a space of the target's types.
template <class Work>
auto on(const Target& target, const Work& work) {
  const auto with = [&](auto real) {
    if (target.host) return work(real, Host());
    return work(real, Device());
  };
  return target.single ? with(0.0F) : with(0.0);
}

}  // namespace

std::vector<Target> all_targets() {
  std::vector<Target> targets{{Tile::automatic, false}, {Tile::portable, false}};
  if (!std::is_same_v<Device, Host>) targets.push_back({Tile::automatic, true});
  return targets;
}

std::string name(const Target& target) {
  return std::string(name(target.tile)) + (target.host ? "_host" : "");
}

Values multiply(const System& system, const Target& target) {
  return on(target, [&](auto real, auto space) {
    return multiply_on<decltype(real), decltype(space)>(system, target.tile);
  });
}

std::vector<Solution> solve_each(const std::vector<System>& systems, const SolveOptions& options,
                                 const Target& target) {
  return on(target, [&](auto real, auto space) {
    return solve_on<decltype(real), decltype(space)>(systems, options, target.tile);
  });
}

Solution solve(const System& system, const SolveOptions& options, const Target& target) {
  return solve_each({system}, options, target)[0];
}

}  // namespace kokkr::test
