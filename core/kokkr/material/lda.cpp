#include <kokkr/base/error.hpp>
#include <kokkr/material/lda.hpp>

#ifdef KOKKR_WITH_LIBXC
#include <xc.h>

#include <kokkr/base/numbers.hpp>

namespace kokkr::detail {
namespace {

class LocalFunctional : NoCopy {
 public:
  explicit LocalFunctional(int number) {
    if (xc_func_init(&functional_, number, XC_UNPOLARIZED) != 0)
      throw ResourceError("this Libxc lacks the LDA");
    xc_func_set_dens_threshold(&functional_, 1e-30);  // the potential falls only as its cube root
  }
  ~LocalFunctional() { xc_func_end(&functional_); }

  /// In Hartree.
  ExchangeCorrelation operator()(double density) const {
    ExchangeCorrelation result{0, 0};
    xc_lda_exc_vxc(&functional_, 1, &density, &result.energy, &result.potential);
    return result;
  }

 private:
  xc_func_type functional_{};
};

}  // namespace

ExchangeCorrelation lda(double density) {
  static const LocalFunctional exchange(XC_LDA_X);
  static const LocalFunctional correlation(XC_LDA_C_VWN);
  const ExchangeCorrelation x = exchange(density);
  const ExchangeCorrelation c = correlation(density);
  return {2 * (x.energy + c.energy), 2 * (x.potential + c.potential)};
}

}  // namespace kokkr::detail
#else
kokkr::detail::ExchangeCorrelation kokkr::detail::lda(double /*density*/) {
  throw InputError("built-in potentials need Libxc, and this kokkr was built without it");
}
#endif
