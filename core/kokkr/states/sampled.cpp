#include <kokkr/states/sampled.hpp>

namespace kokkr::detail {
namespace {

struct SumPositions {
  using value_type = double[];
  int value_count;
  Samples samples;
  const Vector3* positions;

  KOKKOS_FUNCTION void operator()(std::ptrdiff_t point, value_type sum) const {
    double density = 0;
    for (int state = 0; state < samples.states; ++state) {
      const double* value = samples.at(point, state);
      density += value[0] * value[0];
      if (samples.imaginary > 0) density += value[samples.imaginary] * value[samples.imaginary];
    }
    sum[0] += density * positions[point].x;
    sum[1] += density * positions[point].y;
    sum[2] += density * positions[point].z;
  }
};

struct MultiplyByPosition {
  Samples samples;
  const Vector3* positions;
  Vector3 wave;

  KOKKOS_FUNCTION void operator()(std::ptrdiff_t point) const {
    const Vector3 r = positions[point];
    const double factor = wave.x * r.x + wave.y * r.y + wave.z * r.z;
    for (int state = 0; state < samples.states; ++state) {
      double* value = samples.at(point, state);
      value[0] *= factor;
      if (samples.imaginary > 0) value[samples.imaginary] *= factor;
    }
  }
};

}  // namespace

void SampledHamiltonian::sample(const double* x, const Take& take) {
  const std::vector<Index3> at = places();
  visit_samples(x, nullptr, [&](Samples samples) {
    std::vector<double> on_host(samples.size);
    copy_values(StateExecution(), samples.values, on_host.data(), on_host.size(), false);
    fence(StateExecution());
    samples.values = on_host.data();
    for (int point = 0; point < count(at); ++point) {
      const Scalar phase = std::polar(1.0, dot(bloch_, box_.position(at[point]) - box_.origin));
      for (int state = 0; state < samples.states; ++state) {
        const double* value = samples.at(point, state);
        take(samples.first_state + state, at[point],
             phase * Scalar(value[0], samples.imaginary > 0 ? value[samples.imaginary] : 0));
      }
    }
  });
}

const Array<Vector3, StateExecution>& SampledHamiltonian::positions() {
  if (std::exchange(has_positions_, true)) return positions_;
  world_.together([&] {
    std::vector<Vector3> found;
    for (Index3 at : places()) {
      for (int axis = 0; axis < 3; ++axis)
        at[axis] += cuts_[axis] > 0 && at[axis] < cuts_[axis] ? box_.counts[axis] : 0;
      found.push_back(box_.position(at));
    }
    positions_ = array_from(StateExecution(), "kokkr::positions", found);
  });
  return positions_;
}

void SampledHamiltonian::apply_position(const Vector3& wave, const double* x, double* y) {
  const auto& all = positions();
  visit_samples(x, y, [&](const Samples& samples) {
    launch("kokkr::states::position", count(all), MultiplyByPosition{samples, all.data(), wave});
  });
}

Vector3 SampledHamiltonian::dipole(const double* x) {
  const auto& all = positions();
  std::vector<double> total(3);
  visit_samples(x, nullptr, [&](const Samples& samples) {
    double sum[3] = {};
    Kokkos::parallel_reduce("kokkr::states::dipole", Range<StateExecution>(0, count(all)),
                            SumPositions{3, samples, all.data()}, sum);
    fence(StateExecution());
    for (int axis = 0; axis < 3; ++axis) total[axis] += sum[axis];
  });
  total = world_.reduce(std::move(total), Reduction::sum);
  return {total[0], total[1], total[2]};
}

}  // namespace kokkr::detail
