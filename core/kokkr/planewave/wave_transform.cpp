#include <kokkr/base/complex.hpp>
#include <kokkr/planewave/wave_transform.hpp>

namespace kokkr::detail {
namespace {

using Value = Kokkos::complex<double>;

/// The slots that a thread takes from each box. A CPU puts them into vector registers.
constexpr int stretch = on_host<StateExecution> ? 256 : 1;

/// The pairs of lanes of one round, and their boxes.
struct Round {
  Value* boxes;
  std::ptrdiff_t slots;
  int waves, lanes, pairs, first, batch;
  bool real;
  double scale;

  KOKKOS_FUNCTION std::ptrdiff_t end_of(std::ptrdiff_t item) const {
    return stretch == 1 || (item + 1) * stretch < slots ? (item + 1) * stretch : slots;
  }

  KOKKOS_FUNCTION Value load(const double* x, std::ptrdiff_t wave, int pair) const {
    const double* parts = x + wave * lanes + first + pair;
    return {parts[0], first + pair + pairs < lanes ? parts[pairs] : 0};
  }
};

/// Between Hartley's coefficients and Fourier's: (1 +- i) / 2 of the one, and (1 -+ i) / 2 of its
/// opposite.
KOKKOS_INLINE_FUNCTION Value mix_opposites(const Value& own, const Value& opposite, double sign) {
  return Value(0.5, 0.5 * sign) * own + Value(0.5, -0.5 * sign) * opposite;
}

/// Items are stretches, so that the zeros need no pass of their own.
struct FillBoxes : Round {
  const int* wave_of_slot;
  const double* x;

  KOKKOS_FUNCTION void operator()(std::ptrdiff_t item) const {
    const std::ptrdiff_t end = end_of(item);
    for (int pair = 0; pair < batch; ++pair) {
      for (std::ptrdiff_t slot = item * stretch; slot < end; ++slot)
        boxes[pair * slots + slot] = Value();
    }
    for (std::ptrdiff_t slot = item * stretch; slot < end; ++slot) {
      const int wave = wave_of_slot[slot];
      if (wave < 0) continue;
      for (int pair = 0; pair < batch; ++pair) {
        Value value = load(x, wave, pair);
        if (real) value = mix_opposites(value, load(x, waves - 1 - wave, pair), -1);
        boxes[pair * slots + slot] = scale * value;
      }
    }
  }
};

/// Items are stretches. A GPU needs several loads under way, so it takes four boxes at a time.
struct ScaleBoxes : Round {
  const double* potential;

  template <int Pairs>
  KOKKOS_FUNCTION void multiply(Value* box, std::ptrdiff_t item) const {
    const std::ptrdiff_t end = end_of(item);
    for (std::ptrdiff_t slot = item * stretch; slot < end; ++slot) {
      Value values[Pairs];
      for (int k = 0; k < Pairs; ++k) values[k] = potential[slot] * box[k * slots + slot];
      for (int k = 0; k < Pairs; ++k) box[k * slots + slot] = values[k];
    }
  }

  KOKKOS_FUNCTION void operator()(std::ptrdiff_t item) const {
    int pair = 0;
    for (; pair + 4 <= batch; pair += 4) multiply<4>(boxes + pair * slots, item);
    for (; pair < batch; ++pair) multiply<1>(boxes + pair * slots, item);
  }
};

/// Items are the waves times the pairs.
struct ReadBoxes : Round {
  const int* slot_of_wave;
  const double *kinetic, *x;
  double* y;

  KOKKOS_FUNCTION void operator()(std::ptrdiff_t item) const {
    const std::ptrdiff_t wave = static_cast<int>(item) / batch;
    const int pair = static_cast<int>(item - wave * batch);
    const Value* box = boxes + pair * slots;
    Value value = box[slot_of_wave[wave]];
    if (real) value = mix_opposites(value, box[slot_of_wave[waves - 1 - wave]], 1);
    value *= scale;
    if (x != nullptr) value += kinetic[wave] * load(x, wave, pair);
    double* parts = y + wave * lanes + first + pair;
    parts[0] = value.real();
    if (first + pair + pairs < lanes) parts[pairs] = value.imag();
  }
};

/// The most that divide the pairs, and fit.
int pairs_at_once(int pairs, const Box& box) {
  int batch = pairs;
  while (batch > 1 &&
         (pairs % batch != 0 || 16.0 * batch * box.size() > WaveTransform::most_bytes()))
    --batch;
  return batch;
}

Round round_of(const DeviceValues& boxes, const FftShape& shape, const StateLayout& layout,
               int first, bool real) {
  const int slots = Box{shape.counts}.size();
  return {reinterpret_cast<Value*>(boxes.data()),
          slots,
          layout.points,
          layout.lanes(),
          divide_up(layout.lanes(), 2),
          first,
          shape.batch,
          real,
          1 / std::sqrt(slots)};
}

}  // namespace

WaveTransform::WaveTransform(const WaveSphere& sphere, const std::vector<double>& potential,
                             const StateLayout& layout)
    : layout_(layout),
      pairs_(divide_up(layout.lanes(), 2)),
      real_(sphere.real),
      shape_{sphere.box.counts, pairs_at_once(pairs_, sphere.box)},
      fft_(plan_fft(shape_)),
      slots_(array_from(StateExecution(), "kokkr::waves::slots", sphere.slots)),
      potential_(array_from(StateExecution(), "kokkr::waves::potential", potential)),
      boxes_("kokkr::waves::boxes", std::size_t{2} * shape_.batch * sphere.box.size()) {
  std::vector<int> waves(sphere.box.size(), -1);
  std::vector<double> kinetic(sphere.size());
  for (int wave = 0; wave < sphere.size(); ++wave) {
    waves[sphere.slots[wave]] = wave;
    kinetic[wave] = dot(sphere.waves[wave], sphere.waves[wave]);
  }
  waves_ = array_from(StateExecution(), "kokkr::waves::of_slots", waves);
  kinetic_ = array_from(StateExecution(), "kokkr::waves::kinetic", kinetic);
}

void WaveTransform::to_points(const double* x, int first) const {
  launch("kokkr::waves::fill", divide_up(count(waves_), stretch),
         FillBoxes{round_of(boxes_, shape_, layout_, first, real_), waves_.data(), x});
  fft_(boxes_.data(), Towards::points);
}

// NOLINTNEXTLINE(readability-non-const-parameter): the kernel writes it
void WaveTransform::to_waves(const double* x, double* y, int first) const {
  fft_(boxes_.data(), Towards::waves);
  launch("kokkr::waves::read", std::ptrdiff_t{layout_.points} * shape_.batch,
         ReadBoxes{round_of(boxes_, shape_, layout_, first, real_), slots_.data(), kinetic_.data(),
                   x, y});
}

void WaveTransform::apply(const double* x, double* y) const {
  for (int first = 0; first < pairs_; first += shape_.batch) {
    to_points(x, first);
    launch("kokkr::waves::potential", divide_up(count(potential_), stretch),
           ScaleBoxes{round_of(boxes_, shape_, layout_, first, real_), potential_.data()});
    to_waves(x, y, first);
  }
}

void WaveTransform::visit(const double* x, double* y,
                          const std::function<void(const Samples&)>& visit) const {
  const std::ptrdiff_t stride = std::ptrdiff_t{2} * count(waves_);
  for (int first = 0; first < pairs_; first += shape_.batch) {
    to_points(x, first);
    visit({boxes_.data(), boxes_.size(), 2, stride, layout_.planes - 1, first, shape_.batch});
    if (layout_.planes == 1) {
      visit({boxes_.data() + 1, boxes_.size() - 1, 2, stride, 0, pairs_ + first,
             std::min(shape_.batch, layout_.width - pairs_ - first)});
    }
    if (y != nullptr) to_waves(nullptr, y, first);
  }
}

}  // namespace kokkr::detail
