// Fourier transforms on the device. The build chooses fftw.cpp, cufft.cpp or fft_absent.cpp.
#pragma once

#include <functional>
#include <string_view>

#include <kokkr/base/error.hpp>
#include <kokkr/field/field.hpp>

namespace kokkr::detail {

/// Of complex values as [batch][counts][real, imaginary].
struct FftShape {
  Index3 counts;
  int batch = 1;
};

/// The sign in the exponent.
enum class Towards { waves = -1, points = 1 };

/// In place and without a factor, in the order of the default execution space's kernels.
using Fft = std::function<void(double* values, Towards towards)>;

/// Along all three axes.
Fft plan_fft(const FftShape& shape);

/// Along the first axis of [length][columns].
Fft plan_column_fft(int length, int columns);

/// Of one array in the host's memory, which travels to the device and back.
Fft plan_host_fft(const Index3& counts);

/// Empty if there is none.
std::string_view fft_library();

inline void require_fft() {
  if (fft_library().empty())
    throw InputError("this needs an FFT, and this kokkr was built without FFTW or cuFFT");
}

/// The least count from `least` on that has no prime factor above 7.
inline int fast_fft_count(int least) {
  int rest = least;
  for (const int prime : {2, 3, 5, 7}) {
    while (rest % prime == 0) rest /= prime;
  }
  return rest == 1 ? least : fast_fft_count(least + 1);
}

}  // namespace kokkr::detail
