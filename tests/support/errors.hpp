// Checks the kind and the words of an error.
#pragma once

#include <string>

#include <gmock/gmock.h>

#include <kokkr/base/error.hpp>

namespace kokkr::test {

/// For EXPECT_THAT on a function.
inline auto refuses(const std::string& words) {
  return testing::ThrowsMessage<InputError>(testing::HasSubstr(words));
}

}  // namespace kokkr::test
