#include <kokkr/base/device.hpp>
#include <kokkr/dense/dense_solver.hpp>
#include <kokkr/dense/waves.hpp>
#include <kokkr/device/courier.hpp>
#include <kokkr/kkr/structure_constants.hpp>

namespace kokkr::detail {
namespace {

using DenseSpace = Kokkos::DefaultExecutionSpace;

/// For each row, the squares of g + g t G - G and of g, in the last site's first column.
struct MeasureColumn {
  FreeSpace g;
  DenseElements<DenseSpace> blocks;
  const DenseValue* t;
  double* squares;

  KOKKOS_FUNCTION void operator()(std::ptrdiff_t index) const {
    const DenseShape& shape = g.shape;
    const int row = static_cast<int>(index % shape.size);
    const int i = static_cast<int>(index / shape.size % shape.sites);
    const int system = static_cast<int>(index / shape.size / shape.sites);
    const DenseValue first = g(system, i, shape.sites - 1, row * shape.size);
    DenseValue rest = first - blocks.get(shape.last_column(system, i), row, 0);
    for (int j = shape.passive; j < shape.sites; ++j) {
      const DenseValue* own_t = t + std::ptrdiff_t{system * shape.sites + j} * shape.size;
      for (int c = 0; c < shape.size; ++c)
        rest = rest + g(system, i, j, row * shape.size + c) * own_t[c] *
                          blocks.get(shape.last_column(system, j), c, 0);
    }
    squares[2 * index] = squared_norm(rest);
    squares[2 * index + 1] = squared_norm(first);
  }
};

class KokkosDenseSolver final : public DenseSolver {
 public:
  KokkosDenseSolver(double bytes, double spare_bytes, Tile tile)
      : stream_(new_stream(DenseSpace(), Priority::urgent)),
        space_(*stream_),
        bytes_(bytes),
        spare_bytes_(spare_bytes),
        tile_(choose_tile<double, DenseSpace>(tile)) {}

  int most_systems(int lmax, int sites, double plane_waves) const override {
    const int size = (lmax + 1) * (lmax + 1);
    const double block = BlockStorage<double, DenseSpace>::block_bytes(Operand::matrix, size, size);
    const double each = dense_bytes(block, lmax, sites, plane_waves);
    return std::max(dense_systems(bytes_, each, sites), each <= spare_bytes_ ? 1 : 0);
  }

  DenseBlocks last_columns(int lmax, const std::vector<DenseCluster>& clusters) override {
    const Recycler::Use use(arrays_);
    set_lmax(lmax);
    DenseSites all;
    std::vector<Scalar> wave_numbers;
    const int sites = count(clusters[0].positions);
    DenseShape shape{count(clusters), sites, size_, sites - 1};
    for (const DenseCluster& cluster : clusters) {
      all.positions.insert(all.positions.end(), cluster.positions.begin(), cluster.positions.end());
      all.t.insert(all.t.end(), cluster.t.begin(), cluster.t.end());
      wave_numbers.push_back(cluster.wave_number);
      const auto scatters = [](Scalar t) { return t != 0.0; };
      const auto silent = std::find_if(cluster.t.begin(), cluster.t.end(), scatters);
      shape.passive = std::min(shape.passive, static_cast<int>(silent - cluster.t.begin()) / size_);
    }
    const auto positions = array_from(space_, "kokkr::dense::positions", all.positions);
    const auto k = values_from("kokkr::dense::wave_numbers", wave_numbers);
    const Values waves = new_waves(shape);
    Kokkos::parallel_for(
        "kokkr::dense::cluster_waves",
        Range<DenseSpace>(space_, 0, std::ptrdiff_t{shape.systems} * shape.sites * shape.sites),
        ClusterWaves{shape.sites, shape.passive, harmonics(), positions.data(), k.data(),
                     waves.data()});
    return solve(shape, waves, all.t, false);
  }

  void set_cell(int lmax, const DenseCell& cell) override {
    const Recycler::Use use(arrays_);
    cell_.reset();  // so that its arrays serve again
    cell_ = {lmax,
             cell.t,
             -imaginary_unit / cell.wave_number,
             array_from(space_, "kokkr::dense::cell_positions", cell.positions),
             array_from(space_, "kokkr::dense::cells", cell.cells),
             array_from(space_, "kokkr::dense::image_start", cell.start),
             values_from("kokkr::dense::near_waves", cell.waves)};
  }

  DenseBlocks own_blocks(const std::vector<DensePoint>& points) override {
    const Recycler::Use use(arrays_);
    set_lmax(cell_->lmax);
    const DenseShape shape{count(points), count(cell_->positions), size_};
    std::vector<Scalar> t;
    for (int k = 0; k < shape.systems; ++k) t.insert(t.end(), cell_->t.begin(), cell_->t.end());
    return solve(shape, cell_waves(shape, points), t, true);
  }

 private:
  using Values = Array<DenseValue, DenseSpace>;

  struct Cell {
    int lmax;
    std::vector<Scalar> t;
    Scalar ratio;
    Array<Vector3, DenseSpace> positions, cells;
    Array<int, DenseSpace> start;
    Values near;
  };

  void set_lmax(int lmax) {
    if (size_ == (lmax + 1) * (lmax + 1)) return;
    size_ = (lmax + 1) * (lmax + 1);
    wave_lmax_ = 2 * lmax;
    const StructureConstants constants(lmax);
    std::vector<int> start(size_ * size_ + 1);
    for (const Gaunt& term : constants.terms()) ++start[term.first * size_ + term.second + 1];
    std::partial_sum(start.begin(), start.end(), start.begin());
    terms_ = array_from(space_, "kokkr::dense::gaunt", constants.terms());
    term_start_ = array_from(space_, "kokkr::dense::gaunt_start", start);
    factors_ = array_from(space_, "kokkr::dense::factors", SolidHarmonics(wave_lmax_).factors());
  }

  WaveHarmonics harmonics() const { return {wave_lmax_, factors_.data()}; }

  Values values_from(const std::string& label, const std::vector<Scalar>& values) const {
    Values array = uninitialized<DenseValue>(space_, label, values.size());
    upload(space_, reinterpret_cast<const DenseValue*>(values.data()), array);
    return array;
  }

  Values new_waves(const DenseShape& shape) const {
    return uninitialized<DenseValue>(
        space_, "kokkr::dense::waves",
        std::size_t{1} * shape.systems * shape.sites * shape.sites * harmonics().size());
  }

  Values cell_waves(const DenseShape& shape, const std::vector<DensePoint>& points) const {
    std::size_t terms = 0;
    std::vector<Vector3> all_k;
    for (const DensePoint& point : points) {
      terms = std::max(terms, point.plane_waves.size());
      all_k.push_back(point.k);
    }
    std::vector<DevicePlaneWave> all(terms * points.size());  // the spare ones have no weight
    for (std::size_t system = 0; system < points.size(); ++system) {
      DevicePlaneWave* next = all.data() + system * terms;
      for (const auto& [vector, weight] : points[system].plane_waves)
        *next++ = {vector, {weight.real(), weight.imag()}};
    }

    const std::size_t runs = divide_up(harmonics().size(), CellWaves::run);
    const auto k_points = array_from(space_, "kokkr::dense::k_points", all_k);
    const auto plane_waves = array_from(space_, "kokkr::dense::plane_waves", all);
    const auto phases =
        uninitialized<DenseValue>(space_, "kokkr::dense::phases", all.size() * shape.sites);
    const auto polynomials = uninitialized<double>(space_, "kokkr::dense::polynomials",
                                                   all.size() * runs * CellWaves::run);
    Values waves = new_waves(shape);
    const CellWaves kernel{shape.sites,
                           static_cast<int>(terms),
                           harmonics(),
                           {cell_->ratio.real(), cell_->ratio.imag()},
                           cell_->positions.data(),
                           k_points.data(),
                           cell_->cells.data(),
                           cell_->start.data(),
                           cell_->near.data(),
                           plane_waves.data(),
                           phases.data(),
                           polynomials.data(),
                           waves.data()};
    launch<CellWaves::Phases>("kokkr::dense::phases", phases.size(), kernel);
    launch<CellWaves::Harmonics>("kokkr::dense::polynomials", all.size(), kernel);
    launch<CellWaves::Sums>("kokkr::dense::cell_waves",
                            runs * shape.systems * shape.sites * shape.sites, kernel);
    fence(space_);
    return waves;
  }

  template <class Tag>
  void launch(const char* label, std::size_t threads, const CellWaves& kernel) const {
    using Policy = Kokkos::RangePolicy<DenseSpace, Kokkos::IndexType<std::ptrdiff_t>, Tag>;
    Kokkos::parallel_for(label, Policy(space_, 0, static_cast<std::ptrdiff_t>(threads)), kernel);
  }

  DenseBlocks solve(const DenseShape& shape, const Values& waves, const std::vector<Scalar>& all_t,
                    bool own) {
    const Values t = values_from("kokkr::dense::t", all_t);
    const BlockStorage<double, DenseSpace> blocks(space_, "kokkr::dense::blocks", Operand::vector,
                                                  shape.blocks(), size_, size_, Initial::any);
    const FreeSpace g{shape, harmonics().size(), terms_.data(), term_start_.data(), waves.data()};
    const std::ptrdiff_t sites = std::ptrdiff_t{shape.systems} * shape.sites;
    Kokkos::parallel_for("kokkr::dense::free_space",
                         Range<DenseSpace>(space_, 0, sites * shape.sites * shape.elements()),
                         StoreFreeSpace<DenseSpace>{g, {blocks.elements()}});
    eliminate(space_, tile_, shape, t.data(), blocks, own);

    std::vector<int> wanted;
    for (int system = 0; system < shape.systems; ++system) {
      for (int i = 0; i < shape.sites; ++i)
        wanted.push_back(own ? shape.own(system, i) : shape.last_column(system, i));
    }
    auto* values = results_.take<Scalar>(wanted.size() * shape.elements());
    blocks.to_host(space_, wanted, values);
    return {values, residuals(g, blocks, t)};
  }

  std::vector<double> residuals(const FreeSpace& g, const BlockStorage<double, DenseSpace>& blocks,
                                const Values& t) const {
    const auto on_device = uninitialized<double>(space_, "kokkr::dense::squares", 2 * t.size());
    Kokkos::parallel_for("kokkr::dense::measure_column", Range<DenseSpace>(space_, 0, count(t)),
                         MeasureColumn{g, {blocks.elements()}, t.data(), on_device.data()});
    std::vector<double> squares(on_device.size());
    download(space_, on_device, squares.data());

    std::vector<double> found;
    const double* next = squares.data();
    for (int system = 0; system < g.shape.systems; ++system) {
      double rest = 0;
      double first = 0;
      for (int row = 0; row < g.shape.sites * size_; ++row) {
        rest += *next++;
        first += *next++;
      }
      found.push_back(rest == 0 ? 0 : std::sqrt(rest / first));
    }
    return found;
  }

  std::shared_ptr<DenseSpace> stream_;
  const DenseSpace& space_;
  double bytes_, spare_bytes_;
  Tile tile_;
  Recycler arrays_;
  PinnedBuffer<DenseSpace> results_;
  int size_ = 0, wave_lmax_ = 0;
  Array<Gaunt, DenseSpace> terms_;
  Array<int, DenseSpace> term_start_;
  Array<SolidHarmonics::Factors, DenseSpace> factors_;
  std::optional<Cell> cell_;
};

}  // namespace

std::unique_ptr<DenseSolver> make_dense_solver(double bytes, double spare_bytes, Tile tile) {
  return std::make_unique<KokkosDenseSolver>(bytes, spare_bytes, tile);
}

}  // namespace kokkr::detail
