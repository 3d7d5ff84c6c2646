#include <kokkr/gemm/device_gemm.hpp>
#include <kokkr/states/state_kernels.hpp>
#include <kokkr/states/subspace.hpp>

namespace kokkr::detail {
namespace {

// NOLINTNEXTLINE(readability-non-const-parameter): the kernel writes it
void copy_lanes(const double* from, int from_stride, double* to, int to_stride, int points,
                int lanes) {
  with_span<(on_host<StateExecution> ? widest_batch : 1)>(lanes, [&](auto span) {
    launch("kokkr::states::gather", points * lanes / span(),
           CopyLanes<span()>{from, to, from_stride, to_stride, lanes});
  });
}

}  // namespace

// A CPU keeps it in cache, and a GPU needs long kernels.
std::size_t Subspace::scratch_size(const StateLayout& layout, int batches) {
  const std::size_t lanes = std::size_t{1} * batches * layout.lanes();
  const std::size_t wanted = on_host<StateExecution> ? (1 << 16) * host_threads() : 1 << 24;
  return lanes * std::max<std::size_t>(32, std::min(wanted, layout.size()) / lanes);
}

Subspace::Subspace(const StateLayout& layout, int batches, const Streamer& streamer)
    : layout_(layout),
      streamer_(streamer),
      scratch_("kokkr::gathered", scratch_size(layout, batches)) {}

void Subspace::for_stretches(const States& first, const States& second, bool writes_second,
                             const Stretch& work) const {
  const States all = joined(first, second);
  const int lanes = layout_.lanes();
  const std::size_t room = streamer_.slot_size() > 0
                               ? std::min(streamer_.slot_size(), scratch_.size())
                               : scratch_.size();
  const int most = static_cast<int>(room / lanes / all.size());
  const auto points_in = [&](int step) { return std::min(most, layout_.points - step * most); };
  const auto is_written = [&](int batch) { return writes_second && batch >= count(first); };
  const auto pieces = [&](int step) {
    std::vector<Streamer::Piece> found(all.size());
    for (int k = 0; k < count(all); ++k) {
      found[k] = {all[k].get() + std::size_t{1} * step * most * lanes,
                  std::size_t{1} * points_in(step) * lanes, !is_written(k), is_written(k)};
    }
    return found;
  };
  streamer_.run(
      divide_up(layout_.points, most), pieces, [&](int step, const std::vector<double*>& batches) {
        const int points = points_in(step);
        double* matrices[] = {scratch_.data(), scratch_.data() + first.size() * lanes * points};
        const int strides[] = {count(first) * lanes, count(second) * lanes};
        for (int k = 0; k < count(all) && !is_written(k); ++k) {
          const int side = k < count(first) ? 0 : 1;
          copy_lanes(batches[k], lanes, matrices[side] + (k - side * count(first)) * lanes,
                     strides[side], points, lanes);
        }
        work(points, matrices[0], matrices[1]);
        for (int k = 0; k < count(second) && writes_second; ++k)
          copy_lanes(matrices[1] + k * lanes, strides[1], batches[count(first) + k], lanes, points,
                     lanes);
      });
}

std::vector<double> Subspace::overlaps(const States& a, const States& b) const {
  const int rows = count(a) * layout_.lanes();
  const int columns = count(b) * layout_.lanes();
  const DeviceValues on_device("kokkr::overlaps", std::size_t{1} * rows * columns);
  for_stretches(a, b, false, [&](int points, double* first, double* second) {
    device_gemm({rows, columns, points, 'N', 'T'}, first, second, 1, on_device.data());
  });
  std::vector<double> real(on_device.size());
  download(StateExecution(), on_device, real.data());

  const int width = layout_.width;
  const std::size_t right = std::size_t{1} * width * rows;  // to the imaginary part's column
  std::vector<double> parts;
  for (int j = 0; j < count(b) * width; ++j) {
    for (int i = 0; i < count(a) * width; ++i) {
      const double* corner = &real[std::size_t{1} * row_of(j) * rows + row_of(i)];
      parts.push_back(corner[0] + (layout_.planes == 2 ? corner[right + width] : 0));
      parts.push_back(layout_.planes == 2 ? corner[right] - corner[width] : 0);
    }
  }
  return parts;
}

void Subspace::rotate(const States& from, const SmallMatrix& c, const States& to) const {
  const int rows = count(to) * layout_.lanes();
  const int inner = count(from) * layout_.lanes();
  const int width = layout_.width;
  const std::size_t right = std::size_t{1} * width * rows;
  std::vector<double> real(std::size_t{1} * rows * inner);
  for (int j = 0; j < c.columns; ++j) {
    for (int i = 0; i < c.rows; ++i) {
      double* corner = &real[std::size_t{1} * row_of(i) * rows + row_of(j)];
      corner[0] = c(i, j).real();
      if (layout_.planes == 1) continue;
      corner[right + width] = c(i, j).real();
      corner[width] = c(i, j).imag();
      corner[right] = -c(i, j).imag();
    }
  }
  const DeviceValues on_device = array_from(StateExecution(), "kokkr::rotation", real);
  for_stretches(from, to, true, [&](int points, double* first, double* second) {
    device_gemm({rows, points, inner}, on_device.data(), first, 0, second);
  });
  fence(StateExecution());
}

}  // namespace kokkr::detail
