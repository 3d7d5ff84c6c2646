#include <kokkr/scf/output_potential.hpp>

namespace kokkr::detail {

OutputPotential find_output(const Cell& cell, const Functional& functional, const Trial& input,
                            const CellDensity& density) {
  OutputPotential output{{SpinFields(cell.own.size()), {}, input.fermi - density.shift}, 0, 0, {}};
  std::vector<Radial> totals(cell.own.size(), Radial(SphereMesh::points));
  std::vector<double> excess(cell.own.size());
  cell.for_each_own([&](int k) {
    for (const Radial& u : density.own[k].u) add_scaled(totals[k], 1, u);
    excess[k] = cell.own[k].mesh.integral(totals[k]) - cell.own[k].z;
  });
  output.excess = cell.gather(excess);
  const std::vector<double> madelung = cell.madelung(output.excess);

  SpinFields& fields = output.residual.fields;
  output.energy = -input.fermi * density.excess + cell.sum([&](int k) {
    const auto& [index, z, sites, mesh, touching] = cell.own[k];
    Radial coulomb = mesh.hartree_potential(totals[k]);
    Functional::Terms xc = functional(mesh, density.own[k].u, z);
    double energy = density.own[k].level_sum +
                    (mesh.integral(totals[k], coulomb) + excess[k] * madelung[index]) / 2 +
                    xc.energy;
    for (double& value : coulomb) value += madelung[index];
    fields[k] = std::move(xc.potentials);
    for (int spin = 0; spin < cell.spins(); ++spin) {
      add_scaled(fields[k][spin], 1, coulomb);
      energy -= mesh.integral(density.own[k].u[spin], input.fields[k][spin]);
    }
    return sites * energy;
  });

  const double zero = cell.shell_mean(fields, true);
  const Radial ones(SphereMesh::points, 1);
  for (std::vector<Radial>& spins : fields) {
    for (Radial& field : spins) add_scaled(field, -zero, ones);
  }
  for (int index = cell.spheres(); index < count(madelung); ++index)
    output.residual.fringe.push_back(madelung[index] - zero);
  output.residual.add(-1, input);

  const double squares = cell.sum([&](int k) {
    const SphereMesh& mesh = cell.own[k].mesh;
    double sum = 0;
    for (const Radial& field : fields[k]) {
      for (int i = 0; i < count(field); ++i)
        sum += mesh.weight(i) * std::pow(mesh.r[i] * field[i], 2);
    }
    return cell.own[k].sites * sum / cell.spins();
  });
  output.size = std::sqrt(squares / cell.sum([&](int k) {
    return cell.own[k].sites * std::pow(cell.own[k].mesh.radius(), 3) / 3;
  }));
  return output;
}

}  // namespace kokkr::detail
