#include <kokkr/gemm/device_gemm.hpp>
#include <kokkr/gemm/gemm_pipeline.hpp>

namespace kokkr::detail {
namespace {

/// In doubles. A panel fills a host's cache at most, and is worth a step at least.
constexpr double largest_panel = 8e6, smallest_panel = 2.5e5;

/// Thinner panels slow the device's product.
constexpr int least_thickness = 64;

constexpr int wanted_steps = 16;

template <class Value>
constexpr int doubles_in = sizeof(Value) / sizeof(double);

/// Calls `copy` for each piece of each column, with the piece's place in a packed matrix.
template <class Value, class Copy>
void for_column_pieces(const HostMatrix<Value>& matrix, const Copy& copy) {
  const int size = even_part(matrix.rows, 4096);
  const int pieces = divide_up(matrix.rows, size);
  const auto on_piece = [&](std::ptrdiff_t item) {
    const std::ptrdiff_t column = item / pieces;
    const std::ptrdiff_t row = item % pieces * size;
    copy(matrix.values + column * matrix.stride + row, column * matrix.rows + row,
         std::min<std::ptrdiff_t>(size, matrix.rows - row));
  };
  using Host = Kokkos::DefaultHostExecutionSpace;
  Kokkos::parallel_for("kokkr::gemm::stage",
                       Range<Host>(0, std::ptrdiff_t{matrix.columns} * pieces), on_piece);
  fence(Host());
}

template <class Value>
void pack(const HostMatrix<const Value>& matrix, double* packed) {
  for_column_pieces(matrix, [&](const Value* values, std::ptrdiff_t place, std::ptrdiff_t size) {
    std::copy_n(values, size, reinterpret_cast<Value*>(packed) + place);
  });
}

/// As in BLAS, a C that is multiplied by zero is not read.
template <class Value>
void unpack(const double* packed, Value alpha, Value beta, const HostMatrix<Value>& c) {
  for_column_pieces(c, [&](Value* values, std::ptrdiff_t place, std::ptrdiff_t size) {
    const Value* product = reinterpret_cast<const Value*>(packed) + place;
    if (alpha == 1.0 && beta == 0.0) {
      std::copy_n(product, size, values);
    } else {
      for (int k = 0; k < size; ++k)
        values[k] = alpha * product[k] + (beta == 0.0 ? Value() : beta * values[k]);
    }
  });
}

/// The sizes of a product's passage, in doubles.
struct Panels {
  template <class Value>
  Panels(const Gemm<Value>& product, double largest) {
    const std::array<char, 3> cuts = by_length(product);
    const int length = extent(product, cuts[0]);
    cut = cuts[0];
    resident = 1.0 * doubles_in<Value> * extent(product, cuts[1]) * extent(product, cuts[2]);
    layer = 1.0 * doubles_in<Value> * extent(product, cuts[1]) +
            1.0 * doubles_in<Value> * extent(product, cuts[2]);
    const double wanted =
        std::max({1.0 * length / wanted_steps, smallest_panel / layer, 2.0 * least_thickness});
    thickness = std::max(1, static_cast<int>(std::min({wanted, largest / layer, 1.0 * length})));
    if (thickness > least_thickness && thickness < length) thickness -= thickness % least_thickness;
    steps = divide_up(length, thickness);
  }

  char cut;
  double resident, layer;
  int thickness, steps;
};

}  // namespace

template <class Value>
class GemmPipeline::Pass {
 public:
  Pass(GemmPipeline& pipeline, const Gemm<Value>& product)
      : pipeline_(pipeline), product_(product), panels_(product, pipeline.largest_slot_) {}

  double run(const std::function<void()>& before_writing) const {
    if (!sums()) {
      upload_resident(panels_.cut == 'm' ? stored_b(product_) : stored_a(product_));
      before_writing();
    }
    pack_panel(0);
    pipeline_.streamer_->run(
        panels_.steps, [&](int step) { return pieces(step); },
        [&](int step, const std::vector<double*>& on_device) { multiply_panel(step, on_device); },
        [&](int step) {
          pack_panel(step + 2);
          unpack_panel(step - 2);
        });
    unpack_panel(panels_.steps - 1);
    if (sums()) add_resident(before_writing);
    return 8 * (panels_.resident + panels_.layer * extent(product_, panels_.cut));
  }

 private:
  /// Whether C stays, and both panels travel up. Else the second is C's, and travels down.
  bool sums() const { return panels_.cut == 'k'; }

  Gemm<Value> panel(int step) const {
    return part_of(product_, panels_.cut, std::ptrdiff_t{step} * panels_.thickness,
                   panels_.thickness);
  }

  HostMatrix<const Value> first_operand(int step) const {
    return panels_.cut == 'n' ? stored_b(panel(step)) : stored_a(panel(step));
  }

  std::vector<Streamer::Piece> pieces(int step) const {
    double* pinned = pipeline_.pinned_[step % 2].get();
    const std::size_t second = sums() ? stored_b(panel(step)).size() : stored_c(panel(step)).size();
    return {{pinned, doubles_in<Value> * first_operand(step).size(), true, false},
            {pinned + doubles_in<Value> * first_operand(0).size(), doubles_in<Value> * second,
             sums(), !sums()}};
  }

  void pack_panel(int step) const {
    if (step >= panels_.steps) return;
    pack(first_operand(step), pieces(step)[0].values);
    if (sums()) pack(stored_b(panel(step)), pieces(step)[1].values);
  }

  void unpack_panel(int step) const {
    if (step < 0 || sums()) return;
    unpack(pieces(step)[1].values, product_.alpha, product_.beta, stored_c(panel(step)));
  }

  void multiply_panel(int step, std::vector<double*> matrices) const {
    const std::size_t lacking = std::string_view("nmk").find(panels_.cut);  // A, B or C
    matrices.insert(matrices.begin() + static_cast<int>(lacking), pipeline_.resident_.data());
    const auto matrix = [&](int index) { return reinterpret_cast<Value*>(matrices[index]); };
    const Gemm<Value> part = panel(step);
    device_gemm({part.m, part.n, part.k, part.op_a, part.op_b}, matrix(0), matrix(1),
                sums() && step > 0 ? 1 : 0, matrix(2));
  }

  int columns_in_slot(int rows) const {
    return static_cast<int>(panels_.layer * panels_.thickness / doubles_in<Value> / rows);
  }

  void upload_resident(const HostMatrix<const Value>& matrix) const {
    const int most = columns_in_slot(matrix.rows);
    double* next = pipeline_.resident_.data();
    for (int first = 0; first < matrix.columns; first += most) {
      const HostMatrix<const Value> part = matrix.some_columns(first, most);
      double* pinned = pipeline_.pinned_[first / most % 2].get();
      pack(part, pinned);
      fence(StateExecution());
      copy_values(StateExecution(), pinned, next, doubles_in<Value> * part.size(), true);
      next += doubles_in<Value> * part.size();
    }
    fence(StateExecution());
  }

  void add_resident(const std::function<void()>& before_writing) const {
    before_writing();
    const HostMatrix<Value> c = stored_c(product_);
    const int most = columns_in_slot(c.rows);
    const auto pinned = [&](int first) { return pipeline_.pinned_[first / most % 2].get(); };
    for (int first = 0; first - most < c.columns; first += most) {
      if (first < c.columns) {
        copy_values(
            StateExecution(),
            pipeline_.resident_.data() + std::size_t{1} * doubles_in<Value> * first * c.rows,
            pinned(first), doubles_in<Value> * c.some_columns(first, most).size(), false);
      }
      if (first > 0)
        unpack(pinned(first - most), product_.alpha, product_.beta,
               c.some_columns(first - most, most));
      fence(StateExecution());
    }
  }

  GemmPipeline& pipeline_;
  Gemm<Value> product_;
  Panels panels_;
};

GemmPipeline::GemmPipeline(double bytes)
    : largest_slot_(std::min(largest_panel, bytes / 8 / (2 * Streamer::slots))),
      largest_resident_(bytes / 8 - Streamer::slots * largest_slot_) {}

template <class Value, class Visit>
void GemmPipeline::for_fitting_parts(const Gemm<Value>& product, const Visit& visit) const {
  const Panels panels(product, largest_slot_);
  const char cut = by_length(product)[1];
  const int length = extent(product, cut);
  if (length == 1 ||
      (panels.resident <= largest_resident_ && panels.layer * least_thickness <= largest_slot_))
    return visit(product);
  for (const int first : {0, divide_up(length, 2)})
    for_fitting_parts(part_of(product, cut, first, divide_up(length, 2)), visit);
}

template <class Value>
void GemmPipeline::reserve(const Gemm<Value>& product) {
  for_fitting_parts(product, [&](const Gemm<Value>& part) {
    const Panels panels(part, largest_slot_);
    const auto resident = static_cast<std::size_t>(panels.resident);
    if (resident > resident_.size()) {
      resident_ = {};
      resident_ = DeviceValues("kokkr::gemm::resident", resident);
    }
    const auto slot = static_cast<std::size_t>(panels.layer * panels.thickness);
    if (slot <= slot_size()) return;
    streamer_.reset();
    for (std::shared_ptr<double>& pinned : pinned_)
      pinned = new_values("kokkr::gemm::pinned", slot, true);
    streamer_ = std::make_unique<Streamer>(slot);
    fence(StateExecution());
  });
}

template <class Value>
double GemmPipeline::multiply(const Gemm<Value>& product,
                              const std::function<void()>& before_writing) {
  reserve(product);
  double bytes = 0;
  for_fitting_parts(product, [&](const Gemm<Value>& part) {
    bytes += Pass<Value>(*this, part).run(before_writing);
  });
  return bytes;
}

template void GemmPipeline::reserve(const Gemm<double>&);
template void GemmPipeline::reserve(const Gemm<Scalar>&);
template double GemmPipeline::multiply(const Gemm<double>&, const std::function<void()>&);
template double GemmPipeline::multiply(const Gemm<Scalar>&, const std::function<void()>&);

}  // namespace kokkr::detail
