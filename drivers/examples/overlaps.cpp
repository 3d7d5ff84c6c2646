// The overlaps of some waves, by a product that divides itself between the CPU and the GPU.
#include <cstdio>
#include <exception>
#include <vector>

#include <Kokkos_Core.hpp>

#include <kokkr/gemm/split_gemm.hpp>

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  using Complex = std::complex<double>;
  constexpr int points = 4096;
  constexpr int waves = 32;
  std::vector<Complex> psi;
  for (int wave = 0; wave < waves; ++wave) {
    for (int point = 0; point < points; ++point)
      psi.push_back(std::polar(1 / std::sqrt(points), 2 * M_PI * wave * point / points));
  }
  std::vector<Complex> overlaps(std::size_t{waves} * waves);

  kokkr::SplitGemm multiply;  // keep it: it learns from every call
  const kokkr::GemmProfile call =
      multiply(kokkr::Gemm<Complex>{'C', 'N', waves, waves, points, 1, psi.data(), points,
                                    psi.data(), points, 0, overlaps.data(), waves});
  std::printf("cut along %c; the CPU took %.0f %%\n", call.cut, 100 * call.cpu_share);
  return std::abs(overlaps[0] - 1.0) + std::abs(overlaps[1]) < 1e-12 ? 0 : 1;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 2;
}
