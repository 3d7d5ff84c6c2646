#include <kokkr/base/require.hpp>
#include <kokkr/material/functional.hpp>

#ifdef KOKKR_WITH_LIBXC
#include <cmath>
#include <sstream>

#include <xc.h>

#include <kokkr/base/numbers.hpp>

namespace kokkr::detail {

struct Functional::Part : NoCopy {
  Part(const std::string& name, int spins) {
    const int number = xc_functional_get_number(name.c_str());
    Key{"scf.functional"}.require(
        number > 0 && xc_func_init(&libxc, number, spins) == 0,
        R"(has {:?}; it must be "lda", "pbe", or names of Libxc such as "GGA_X_PBE_SOL + GGA_C_PBE_SOL")",
        name.substr(0, 60));
  }
  ~Part() { xc_func_end(&libxc); }

  bool has_gradient() const { return libxc.info->family == XC_FAMILY_GGA; }
  bool is_semilocal() const {
    constexpr int needed = XC_FLAGS_HAVE_EXC | XC_FLAGS_HAVE_VXC | XC_FLAGS_3D;
    return (has_gradient() || libxc.info->family == XC_FAMILY_LDA) &&
           libxc.info->kind != XC_KINETIC &&
           (libxc.info->flags & (needed | XC_FLAGS_VV10)) == needed;
  }

  xc_func_type libxc{};
};

Functional::Functional(const std::string& name, int spins) {
  std::string names = name;
  for (char& c : names)
    c = c == '+' || c == ',' ? ' ' : static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  std::istringstream words(names == "lda"   ? "lda_x lda_c_vwn"
                           : names == "pbe" ? "gga_x_pbe gga_c_pbe"
                                            : names);
  const Key key{"scf.functional"};
  bool has_exchange = false;
  for (std::string word; words >> word;) {
    const Part& part = *parts_.emplace_back(std::make_shared<Part>(word, spins));
    key.require(part.is_semilocal() && word.find("hyb_") == std::string::npos,
                "has {:?}, which is no LDA or GGA with an energy", word);
    has_exchange = has_exchange || part.libxc.info->kind != XC_CORRELATION;
  }
  key.require(has_exchange, "has no exchange");
}

// For the energy per volume f, V_s = df / dn_s - div (df / d grad n_s), with no term at the
// surface.
Functional::Terms Functional::operator()(const SphereMesh& mesh, const std::vector<Radial>& u,
                                         int z) const {
  constexpr std::size_t points = SphereMesh::points;
  const std::size_t spins = u.size();
  const std::size_t pairs = 2 * spins - 1;
  std::vector<double> density(points * spins);
  std::vector<Radial> slopes;
  Radial total(points);
  for (std::size_t spin = 0; spin < spins; ++spin) {
    Radial n(points);
    for (std::size_t i = 0; i < points; ++i)
      density[i * spins + spin] = n[i] =
          std::max(u[spin][i] / (4 * pi * mesh.r[i] * mesh.r[i]), 1e-10);
    slopes.push_back(mesh.derivative(n));
    add_scaled(total, 1, u[spin]);
  }
  std::vector<double> sigma(points * pairs);
  for (std::size_t k = 0; k < sigma.size(); ++k)
    sigma[k] = slopes[k % pairs / 2][k / pairs] * slopes[(k % pairs + 1) / 2][k / pairs];

  Terms terms{0, std::vector<Radial>(spins, Radial(points))};
  Radial energy(points);
  std::vector<double> by_density(density.size());
  std::vector<double> by_sigma(sigma.size());
  for (const std::shared_ptr<Part>& part : parts_) {
    if (part->has_gradient()) {
      xc_gga_exc_vxc(&part->libxc, points, density.data(), sigma.data(), energy.data(),
                     by_density.data(), by_sigma.data());
    } else {
      xc_lda_exc_vxc(&part->libxc, points, density.data(), energy.data(), by_density.data());
    }
    terms.energy += 2 * mesh.integral(total, energy);  // Libxc has Hartree
    for (std::size_t spin = 0; spin < spins; ++spin) {
      Radial flux(points);
      for (std::size_t i = 0; i < points && part->has_gradient(); ++i) {
        const double mixed = spins == 2 ? by_sigma[i * pairs + 1] * slopes[1 - spin][i] : 0;
        flux[i] =
            mesh.r[i] * mesh.r[i] * (2 * by_sigma[i * pairs + 2 * spin] * slopes[spin][i] + mixed);
      }
      flux = mesh.derivative(flux);
      for (std::size_t i = 0; i < points; ++i)
        terms.potentials[spin][i] +=
            2 * (by_density[i * spins + spin] - flux[i] / (mesh.r[i] * mesh.r[i]));
    }
  }

  // Next to the origin there are no electrons to speak of, and a gradient is singular or noise.
  const auto quiet =
      std::lower_bound(mesh.r.begin(), mesh.r.end() - 1, z > 0 ? 0.01 / z : 0.05) - mesh.r.begin();
  for (Radial& potential : terms.potentials)
    std::fill_n(potential.begin(), quiet, potential[quiet]);
  return terms;
}

}  // namespace kokkr::detail
#else
kokkr::detail::Functional::Functional(const std::string& /*name*/, int /*spins*/) {
  refuse("self-consistency needs Libxc, and this kokkr was built without it");
}

kokkr::detail::Functional::Terms kokkr::detail::Functional::operator()(
    const SphereMesh& /*mesh*/, const std::vector<Radial>& /*u*/, int /*z*/) const {
  return {};
}
#endif
