// Ends the caller's program, since KKRnano never looks at an error code.
#pragma once

#include <string_view>

namespace kokkr::stand_in {

/// Prints the message and exits with `code`; under MPI, all ranks do.
[[noreturn]] void stop(int code, std::string_view message) noexcept;

}  // namespace kokkr::stand_in
