// Takes the place of FFTW or cuFFT in a build without them.
#include <kokkr/fft/fft.hpp>

namespace kokkr::detail {

Fft plan_fft(const FftShape& /*shape*/) {
  require_fft();
  return {};
}

Fft plan_column_fft(int /*length*/, int /*columns*/) { return plan_fft({}); }

std::string_view fft_library() { return {}; }

}  // namespace kokkr::detail
