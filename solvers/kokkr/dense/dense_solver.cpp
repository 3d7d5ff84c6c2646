#include <kokkr/base/device.hpp>
#include <kokkr/dense/dense_solver.hpp>
#include <kokkr/dense/waves.hpp>
#include <kokkr/device/courier.hpp>
#include <kokkr/kkr/structure_constants.hpp>

namespace kokkr::detail {
namespace {

using DenseSpace = Kokkos::DefaultExecutionSpace;

/// One scalar column of each system's G, from the first orbital of `site`.
struct CellColumn {
  CellLayout shape;
  DenseElements<DenseSpace> blocks;

  KOKKOS_FUNCTION int scatterers() const { return shape.sites; }
  KOKKOS_FUNCTION int site() const { return shape.sites - 1; }
  KOKKOS_FUNCTION DenseValue operator()(int system, int i, int row) const {
    return blocks.get(shape.last_column(system, i), row, 0);
  }
};

struct ClusterColumn {
  ClusterLayout shape;
  const DenseValue* columns;

  KOKKOS_FUNCTION int scatterers() const { return shape.scatterers; }
  KOKKOS_FUNCTION static int site() { return 0; }
  KOKKOS_FUNCTION DenseValue operator()(int system, int i, int row) const {
    return columns[(std::ptrdiff_t{system * shape.sites + i} * shape.size + row) * shape.size];
  }
};

/// For each of its rows, the squares of g + g t G - G and of g.
template <class Column>
struct MeasureColumn {
  FreeSpace g;
  Column solved;
  const DenseValue* t;
  double* squares;

  KOKKOS_FUNCTION void operator()(std::ptrdiff_t index) const {
    const auto& shape = solved.shape;
    const int row = static_cast<int>(index % shape.size);
    const int i = static_cast<int>(index / shape.size % shape.sites);
    const int system = static_cast<int>(index / shape.size / shape.sites);
    const DenseValue first = g(shape, system, i, solved.site(), row, 0);
    DenseValue rest = first - solved(system, i, row);
    for (int j = 0; j < solved.scatterers(); ++j) {
      const DenseValue* own_t = t + std::ptrdiff_t{system * shape.sites + j} * shape.size;
      for (int c = 0; c < shape.size; ++c)
        rest = rest + g(shape, system, i, j, row, c) * own_t[c] * solved(system, j, c);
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

  int most_clusters(int lmax, int sites) const override {
    return most(device_cluster_bytes(stored_bytes(lmax), lmax, sites), sites);
  }

  int most_points(int lmax, int sites, double plane_waves) const override {
    return most(device_point_bytes(stored_bytes(lmax), lmax, sites, plane_waves), sites);
  }

  DenseBlocks first_columns(int lmax, const std::vector<DenseCluster>& clusters) override {
    const Recycler::Use use(arrays_);
    set_lmax(lmax);
    DenseSites all;
    std::vector<Scalar> wave_numbers;
    ClusterLayout shape{count(clusters), count(clusters[0].positions), size_, 1};
    all.t.reserve(clusters.size() * shape.sites * size_);
    for (const DenseCluster& cluster : clusters) {
      all.positions.insert(all.positions.end(), cluster.positions.begin(), cluster.positions.end());
      all.t.insert(all.t.end(), cluster.t.begin(), cluster.t.end());
      all.t.resize(all.positions.size() * size_);
      wave_numbers.push_back(cluster.wave_number);
      shape.scatterers = std::max(shape.scatterers, count(cluster.t) / size_);
    }
    const auto positions = array_from(space_, "kokkr::dense::positions", all.positions);
    const auto k = values_from("kokkr::dense::wave_numbers", wave_numbers);
    const Values t = values_from("kokkr::dense::t", all.t);
    const Values waves = new_waves(shape.blocks());
    Kokkos::parallel_for(
        "kokkr::dense::cluster_waves",
        Range<DenseSpace>(space_, 0, std::ptrdiff_t{shape.systems} * shape.sites * shape.sites),
        ClusterWaves{shape, harmonics(), positions.data(), k.data(), waves.data()});

    const Values columns = eliminate(space_, tile_, shape, t.data(), stored(shape, waves));
    std::swap(results_, earlier_results_);
    auto* values = results_.take<Scalar>(columns.size());
    download(space_, columns, reinterpret_cast<DenseValue*>(values));
    return {values, residuals(waves, ClusterColumn{shape, columns.data()}, t)};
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
    const CellLayout shape{count(points), count(cell_->positions), size_};
    std::vector<Scalar> all_t;
    std::vector<int> wanted;
    for (int system = 0; system < shape.systems; ++system) {
      all_t.insert(all_t.end(), cell_->t.begin(), cell_->t.end());
      for (int i = 0; i < shape.sites; ++i) wanted.push_back(shape.own(system, i));
    }
    const Values t = values_from("kokkr::dense::t", all_t);
    const Values waves = cell_waves(shape, points);
    const Storage blocks = stored(shape, waves);
    eliminate(space_, tile_, shape, t.data(), blocks);

    auto* values = results_.take<Scalar>(wanted.size() * shape.elements());
    blocks.to_host(space_, wanted, values);
    return {values, residuals(waves, CellColumn{shape, {blocks.elements()}}, t)};
  }

 private:
  using Values = Array<DenseValue, DenseSpace>;
  using Storage = BlockStorage<double, DenseSpace>;

  struct Cell {
    int lmax;
    std::vector<Scalar> t;
    Scalar ratio;
    Array<Vector3, DenseSpace> positions, cells;
    Array<int, DenseSpace> start;
    Values near;
  };

  static double stored_bytes(int lmax) {
    const int size = (lmax + 1) * (lmax + 1);
    return Storage::block_bytes(Operand::matrix, size, size);
  }

  int most(double each, int sites) const {
    return std::max(dense_systems(bytes_, each, sites), each <= spare_bytes_ ? 1 : 0);
  }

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

  Values new_waves(std::size_t pairs) const {
    return uninitialized<DenseValue>(space_, "kokkr::dense::waves", pairs * harmonics().size());
  }

  Values cell_waves(const CellLayout& shape, const std::vector<DensePoint>& points) const {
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
    Values waves = new_waves(std::size_t{1} * shape.systems * shape.sites * shape.sites);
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

  FreeSpace free_space(const Values& waves) const {
    return {harmonics().size(), terms_.data(), term_start_.data(), waves.data()};
  }

  /// The blocks of g.
  template <class Shape>
  Storage stored(const Shape& shape, const Values& waves) const {
    Storage blocks(space_, "kokkr::dense::blocks", Operand::vector, shape.blocks(), size_, size_,
                   Initial::any);
    const std::ptrdiff_t sites = std::ptrdiff_t{shape.systems} * shape.sites;
    Kokkos::parallel_for(
        "kokkr::dense::free_space", Range<DenseSpace>(space_, 0, sites * shape.elements()),
        StoreFreeSpace<DenseSpace, Shape>{shape, free_space(waves), {blocks.elements()}});
    return blocks;
  }

  template <class Column>
  std::vector<double> residuals(const Values& waves, const Column& solved, const Values& t) const {
    const auto on_device = uninitialized<double>(space_, "kokkr::dense::squares", 2 * t.size());
    Kokkos::parallel_for(
        "kokkr::dense::measure_column", Range<DenseSpace>(space_, 0, count(t)),
        MeasureColumn<Column>{free_space(waves), solved, t.data(), on_device.data()});
    std::vector<double> squares(on_device.size());
    download(space_, on_device, squares.data());

    std::vector<double> found;
    const double* next = squares.data();
    for (int system = 0; system < solved.shape.systems; ++system) {
      double rest = 0;
      double first = 0;
      for (int row = 0; row < solved.shape.sites * size_; ++row) {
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
  PinnedBuffer<DenseSpace> results_, earlier_results_;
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
