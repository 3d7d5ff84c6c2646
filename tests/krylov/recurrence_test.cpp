// When a column in single precision gives up.
#include <gtest/gtest.h>

#include <kokkr/krylov/recurrence.hpp>

namespace kokkr::test {
namespace {

/// The iteration at which it halts, if |w| is `norm_at` each.
int halting_iteration(bool rounded, const std::function<double(int)>& norm_at) {
  detail::Control control;
  control.limit = 1000;
  control.rounded = rounded;
  detail::Recurrence<float> recurrence{};
  int running = 1;
  const detail::Columns<float> columns{&control, &recurrence, &running, 1};
  const double first[] = {1, 1, 0};
  detail::Begin<float>{columns, false}(0, first);
  while (control.halt == detail::Halt::none) {
    const double squared = std::pow(norm_at(control.iterations), 2);
    const double sums[] = {squared, squared, 0};
    detail::Smooth<float, 1>{columns}(0, sums);
  }
  return control.iterations;
}

TEST(Recurrence, HaltsSoonAfterItHasStalledInSinglePrecision) {
  const auto stalls = [](int iteration) { return iteration < 10 ? std::pow(0.6, iteration) : 10; };
  EXPECT_LT(halting_iteration(true, stalls), 100);
  EXPECT_EQ(halting_iteration(false, stalls), 1000);
}

TEST(Recurrence, GoesOnWhileItsResidualsDoNotGrow) {
  EXPECT_EQ(halting_iteration(true, [](int /*iteration*/) { return 1.0; }), 1000);
}

}  // namespace
}  // namespace kokkr::test
