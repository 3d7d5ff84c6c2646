// Checks that stay in release builds. For host-only files: nvcc is not shown fmt.
#pragma once

#include <utility>

#include <fmt/format.h>

#include <kokkr/base/error.hpp>

namespace kokkr::detail {

template <class... Values>
[[noreturn]] void refuse(fmt::format_string<Values...> message, Values&&... values) {
  throw InputError(fmt::format(message, std::forward<Values>(values)...));
}

template <class... Values>
void require(bool condition, fmt::format_string<Values...> message, Values&&... values) {
  if (!condition) refuse(message, std::forward<Values>(values)...);
}

}  // namespace kokkr::detail
