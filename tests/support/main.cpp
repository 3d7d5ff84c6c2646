// Runs the tests, from the top of the source tree.
#include <gtest/gtest.h>

#include <kokkr/base/runtime.hpp>

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  if (GTEST_FLAG_GET(list_tests)) return RUN_ALL_TESTS();  // needs no GPU
  const kokkr::detail::Runtime runtime({argv + 1, argv + argc});
  return RUN_ALL_TESTS();
}
