#include <kokkr/base/version.hpp>

namespace kokkr::detail {

const char* version() { return KOKKR_VERSION; }
const char* commit() { return KOKKR_COMMIT; }

}  // namespace kokkr::detail
