#include <kokkr/base/memory.hpp>
#include <kokkr/base/require.hpp>
#include <kokkr/io/assembly.hpp>

namespace kokkr::io {
namespace {

using detail::divide_up;
using detail::HostBlocks;
using detail::require;
using detail::Scalar;
using detail::ScalarMatrix;

/// A header may count this many rows or columns that the file has no entries for.
constexpr std::size_t max_empty = 1000000;

/// Right-hand sides go into blocks of up to this many.
constexpr int rhs_block_columns = 16;

ProblemPart::Contents read_contents(const std::string& path, bool with_solution) {
  if (is_hdf5(path)) return read_hdf5_system(path);
  const TextFile file = read_text(path, max_problem_bytes);
  if (std::optional<ScalarMatrix> matrix = parse_matrix_market(file)) return std::move(*matrix);
  std::optional<StoredSystem> dump = parse_kkrnano_dump(file);
  require(dump.has_value(),
          "{}:1: the file is not HDF5, and has neither the banner %%MatrixMarket nor the nRHSs of "
          "a KKRnano dump",
          path);
  if (!with_solution) dump->x->values = {};
  return std::move(*dump);
}

template <class Work>
void naming(const std::string& path, const Work& work) {
  try {
    work();
  } catch (const InputError& error) {
    detail::refuse("{}: {}", path, error.what());
  }
}

/// B or X as a part of its own. A block file may have filled up its last blocks.
ScalarMatrix vector_of(ProblemPart part, char name, int rows, std::optional<int> columns) {
  const std::string path = std::move(part.name);
  auto contents = std::move(part.contents);
  int spare_rows = 0;
  int spare_columns = 0;
  if (const auto* stored = std::get_if<StoredSystem>(&contents)) {
    const std::optional<HostBlocks>& blocks = name == 'B' ? stored->b : stored->x;
    require(blocks && !blocks->values.empty(), "{}: the file has no /{}/values", path, name);
    spare_rows = blocks->rows - 1;
    spare_columns = blocks->columns - 1;
    contents = detail::entries_of(*blocks);
  }
  ScalarMatrix vector = std::move(std::get<ScalarMatrix>(contents));
  const int wanted = columns.value_or(vector.columns);
  require(vector.rows >= rows && vector.rows <= rows + spare_rows && vector.columns >= wanted &&
              vector.columns <= wanted + spare_columns,
          "{}: {} is {} x {}, but the problem needs {} x {}", path, name, vector.rows,
          vector.columns, rows, wanted);
  vector.rows = rows;
  vector.columns = wanted;
  for (const auto& [row, column, value] : vector.entries) {
    require(row < rows && column < wanted,
            "{}: {} has an entry in row {}, column {}, outside {} x {}", path, name, row + 1,
            column + 1, rows, wanted);
  }
  return vector;
}

ScalarMatrix times_ones(const ScalarMatrix& a) {
  ScalarMatrix b{a.rows, 1, a.entries};
  for (ScalarMatrix::Entry& entry : b.entries) entry.column = 0;
  b.tidy();
  return b;
}

/// Each part is in blocks, or still waits to be cut.
class Assembly {
 public:
  Assembly(ProblemPart problem, std::optional<ProblemPart> rhs, std::optional<int> block_size)
      : block_size_(block_size), has_rhs_(rhs), owner_of_b_(rhs ? rhs->name : problem.name) {
    naming(problem.name, [&] { std::visit([&](auto& found) { take(found); }, problem.contents); });
    if (!rhs) return;
    const bool fixed = stored_.x && stored_.b;
    b_ = vector_of(std::move(*rhs), 'B', order_,
                   fixed ? std::optional(stored_.b->shape().scalar_columns()) : std::nullopt);
  }

  Problem finish(std::optional<ProblemPart> guess) {
    int columns = 0;
    naming(owner_of_b_, [&] { columns = complete_vectors(); });
    const std::string owner = guess ? guess->name : owner_of_b_;
    if (guess) guess_ = vector_of(std::move(*guess), 'X', order_, columns);
    if (guess_) naming(owner, [&] { detail::fill_blocks(*guess_, *stored_.x); });
    return {{std::move(*stored_.a), std::move(*stored_.b), std::move(*stored_.x), order_, columns},
            stored_.tolerance,
            made_up_rhs_};
  }

 private:
  void take(ScalarMatrix& a) {
    require(a.rows == a.columns && a.rows > 0, "A is {} x {}; it must be square, and not empty",
            a.rows, a.columns);
    require(static_cast<std::size_t>(a.rows) <= a.entries.size() + max_empty,
            "A has {} rows but only {} entries, so it is singular", a.rows, a.entries.size());
    order_ = a.rows;
    made_up_rhs_ = !has_rhs_ && !b_;
    if (made_up_rhs_) b_ = times_ones(a);
    const int size = block_size_ ? *block_size_ : detail::suitable_block_size(a);
    stored_.a = detail::cut_operator(std::move(a), size);
  }

  void take(StoredSystem& stored) {
    stored_ = std::move(stored);
    auto& [a, b, x, tolerance] = stored_;
    require(a && a->pattern.rows() > 0, "the file has no group /A, or an empty one");
    require(a->rows == a->columns, "A has blocks of {} x {}; they must be square", a->rows,
            a->columns);
    require(b || has_rhs_, "the file has no group /B; add one, or give --rhs");
    require(!b || b->rows == a->rows, "A has blocks of {}, but B's have {} rows", a->rows,
            b ? b->rows : 0);
    order_ = a->pattern.rows() * a->rows;
    if (block_size_.value_or(a->rows) == a->rows) return;

    require(!x || x->pattern.blocks() == std::int64_t{x->pattern.rows()} * x->pattern.columns(),
            "X is truncated in blocks of {}, so --block-size cannot change that size", a->rows);
    if (b) b_ = detail::entries_of(*b);
    if (x && !x->values.empty()) guess_ = detail::entries_of(*x);
    ScalarMatrix entries = detail::entries_of(*a);
    b.reset();
    x.reset();
    take(entries);
  }

  /// Returns the number of right-hand sides.
  int complete_vectors() {
    auto& [a, b, x, tolerance] = stored_;
    const int columns = b_ ? b_->columns : b->shape().scalar_columns();
    const std::size_t entries = b_ ? b_->entries.size() : b->values.size();
    require(columns > 0 && static_cast<std::size_t>(columns) <= entries + max_empty,
            "B has {} columns and {} entries", columns, entries);
    if (b_) {
      const int sources =
          x ? std::max(1, x->pattern.columns()) : divide_up(columns, rhs_block_columns);
      b = detail::cut_into_blocks(*b_, a->rows, divide_up(columns, sources));
    }
    if (!x) {
      detail::require_host_memory(1.25 * sizeof(Scalar) * order_ * columns, "X");
      x = HostBlocks{BlockPattern::dense(b->pattern.rows(), b->pattern.columns()), 0, 0, {}};
    }
    if (x->values.empty()) x = HostBlocks{x->pattern, b->rows, b->columns, {}};
    detail::locate_right_hand_side(b->shape(), x->shape());
    return columns;
  }

  std::optional<int> block_size_;
  bool has_rhs_;
  std::string owner_of_b_;
  StoredSystem stored_;
  std::optional<ScalarMatrix> b_, guess_;
  int order_ = 0;
  bool made_up_rhs_ = false;
};

}  // namespace

Problem assemble_problem(ProblemPart problem, std::optional<ProblemPart> rhs,
                         std::optional<ProblemPart> guess, std::optional<int> block_size) {
  return Assembly(std::move(problem), std::move(rhs), block_size).finish(std::move(guess));
}

Problem read_problem(const ProblemFiles& files) {
  const auto read_vector = [](const std::string& path) -> std::optional<ProblemPart> {
    if (path.empty()) return std::nullopt;
    return ProblemPart{path, read_contents(path, true)};
  };
  ProblemPart problem{files.problem, read_contents(files.problem, false)};
  Assembly assembly(std::move(problem), read_vector(files.rhs), files.block_size);
  return assembly.finish(read_vector(files.guess));
}

}  // namespace kokkr::io
