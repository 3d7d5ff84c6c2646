// libFuzzer's entry point. The build names the parser.
#include <cstdint>

#include "fuzz/parsers.hpp"

#ifndef KOKKR_PARSER
#define KOKKR_PARSER "matrix_market"
#endif

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  kokkr::test::feed_parser(KOKKR_PARSER, {data, data + size});
  return 0;
}
