#include <kokkr/base/version.hpp>

// The build passes bare words, since Kokkos' compiler launcher drops quotes.
#define KOKKR_QUOTE(word) #word
#define KOKKR_TEXT_OF(macro) KOKKR_QUOTE(macro)

namespace kokkr::detail {

const char* version() { return KOKKR_TEXT_OF(KOKKR_VERSION); }
const char* commit() { return KOKKR_TEXT_OF(KOKKR_COMMIT); }

}  // namespace kokkr::detail
