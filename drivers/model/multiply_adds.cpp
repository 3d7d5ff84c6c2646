// A core's peak. BLAS would be no roof: OpenBLAS falls back to SSE on a processor newer than
// itself.
#include "kernels.hpp"

namespace kokkr::driver {

double multiply_add_for_a_while() {
  using Register = double __attribute__((vector_size(__BIGGEST_ALIGNMENT__)));
  constexpr int lanes = sizeof(Register) / sizeof(double);
  constexpr int chains = 12;  // enough for two pipelines of six stages
  constexpr int steps = 4000000;
  volatile double unknown = 0.999;
  const Register factor = Register{} + unknown;
  Register sums[chains];
  for (int chain = 0; chain < chains; ++chain) sums[chain] = factor * chain;
  for (int step = 0; step < steps; ++step) {
#pragma GCC unroll 12
    for (Register& sum : sums) sum = sum * factor + factor;
  }
  for (const Register& sum : sums) {
    for (int lane = 0; lane < lanes; ++lane) unknown = sum[lane];
  }
  return 2.0 * lanes * chains * steps;
}

}  // namespace kokkr::driver
