#include <kokkr/base/numbers.hpp>
#include <kokkr/base/require.hpp>
#include <kokkr/problem/energies.hpp>
#include <kokkr/problem/potentials.hpp>

namespace kokkr {
namespace detail {
namespace {

constexpr double max_k_points = 1e7;  // of all energies

void require_energy(const Key& key, double energy, double least = -max_energy) {
  key.within(energy, least, max_energy, " Ry");
}

void require_regular(const Key& key, Scalar energy) {
  key.require(std::abs(energy) >= 1e-12,
              "has the energy 0, where the free Green function is singular");
}

void require_meshes_for(int energies, const GreenOptions& options) {
  if (!options.sums_k_points()) return;
  const Key key{"kkr.k_mesh"};
  const int meshes = count(options.k_meshes);
  key.require(meshes == 1 || meshes == energies, "has {} meshes for {} energies", meshes, energies);
  double points = 0;
  for (int energy = 0; energy < energies; ++energy) {
    const KMesh& mesh = options.k_mesh(energy);
    points += mesh[0] * mesh[1] * mesh[2];
  }
  key.require(points <= max_k_points,
              "makes {:.0f} k-points over all energies; the limit is {:.0f}", points, max_k_points);
}

}  // namespace

Energies EnergyLine::energies() const {
  constexpr double spacing = 0.6;
  constexpr double most = 20000;
  const double enough = std::abs(to - from) / (spacing * broadening);
  const int smooth = static_cast<int>(std::fmax(2, std::fmin(enough, most)));
  return energy_line(from, to, count.value_or(smooth), broadening);
}

void validate(const Energies& energies, const GreenOptions& options) {
  const Key points{"energies.points"};
  points.require(energies.size() >= 1 && energies.size() <= max_energies,
                 "has {} entries; it needs from 1 to {}", energies.size(), max_energies);
  for (int k = 0; k < energies.size(); ++k) {
    require_energy(points[k][0], energies.points[k].real());
    require_energy(points[k][1], energies.points[k].imag(), 0);
    require_regular(points[k], energies.points[k]);
  }
  const auto finite = [](Scalar weight) { return std::isfinite(std::norm(weight)); };
  Key{"energies.weights"}.require(
      !energies.is_contour() ||
          (count(energies.weights) == energies.size() &&
           std::all_of(energies.weights.begin(), energies.weights.end(), finite)),
      "needs a finite number for each of the {} points", energies.size());
  require_meshes_for(energies.size(), options);
}

void validate(const Contour& contour, const GreenOptions& options) {
  const auto key = [](const char* name) { return Key{std::string("energies.contour") + name}; };
  require_energy(key(".bottom"), contour.bottom.value_or(0));
  key(".temperature").within(contour.temperature, 1, 1e5);
  key(".poles").within(contour.poles, 0, 1000);
  for (int leg = 0; leg < 3; ++leg)
    key(".points")[leg].within(contour.points[leg], 0, leg < 2 ? 1000 : 16);
  key("").require(contour.fermi || contour.electrons, "needs fermi or electrons");
  if (contour.electrons)
    key(".electrons")
        .within(*contour.electrons, 1e-3, 4.0 * options.block_size() * count(options.sources));

  const double least = contour.bottom.value_or(-max_energy) + contour.edge();
  require_energy(key(".fermi"), contour.first_fermi());
  key(".fermi").require(contour.first_fermi() > least,
                        "is {:g} Ry; it must be above {:g}, which is 30 kT over the bottom",
                        contour.first_fermi(), least);
  const auto& [up, across, through] = contour.points;
  if (up * across * through * contour.poles > 0)
    return require_meshes_for(up + across + through + contour.poles, options);
  Key{"kkr.k_mesh"}.require(options.k_meshes.size() <= 1,
                            "is a list, so the contour needs its points and poles");
}

}  // namespace detail

Energies energy_line(double from, double to, int count, double broadening) {
  using detail::Key;
  detail::require_energy({"energies.line.from"}, from);
  detail::require_energy({"energies.line.to"}, to);
  detail::require_energy({"energies.line.broadening"}, broadening, 0);
  Key{"energies.line.count"}.within(count, from == to ? 1 : 2, detail::max_energies);
  Energies line;
  for (int k = 0; k < count; ++k) {
    line.points.emplace_back(from + (to - from) * k / std::max(1, count - 1), broadening);
    detail::require_regular({"energies.line"}, line.points.back());
  }
  return line;
}

}  // namespace kokkr
