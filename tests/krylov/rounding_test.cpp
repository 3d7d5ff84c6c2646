// Recurrences in single precision must reach all that those in double precision reach.
#include <numeric>

#include <gtest/gtest.h>

#include <kokkr/device/machine.hpp>
#include <kokkr/krylov/stopping.hpp>

#include "support/device.hpp"

namespace kokkr::test {
namespace {

/// B^T A^-1 B of a dense system with one column.
Scalar plain_form(const System& system) {
  const Values x = plain_solution(system);
  return std::inner_product(x.begin(), x.end(), system.b.values.begin(), Scalar{});
}

struct Rounded {
  detail::Forms forms;
  bool ended_in_double;
};

Rounded solve_forms(const System& system, double accuracy, detail::Rounding rounding) {
  const auto machine = detail::default_machine();
  const detail::MatrixShape a(system.a.pattern, system.a.rows, {});
  const detail::VectorShape x(system.x.pattern, system.x.rows, system.x.columns);
  const auto loaded = machine->new_system(a);
  loaded->plan({system.b.pattern, system.b.rows, system.b.columns}, x, {});
  const auto load = [&](detail::System::Part part, const Blocks& blocks) {
    loaded->set(part, [&](int k, Scalar* block) {
      std::copy_n(&blocks.values[blocks.index(k, 0, 0)], blocks.rows * blocks.columns, block);
    });
  };
  load(detail::System::Part::a, system.a);
  load(detail::System::Part::b, system.b);

  detail::Engine& engine = loaded->engine(rounding, 0);
  EXPECT_EQ(engine.rounds(), rounding != detail::Rounding::never);
  SolveOptions options;
  options.method = Method::sqmr;
  const Values zeros(static_cast<std::size_t>(x.scalar_columns()) * x.block_columns);
  const detail::Forms forms = detail::forms_to_accuracy(engine, options, zeros, accuracy);
  EXPECT_TRUE(forms.report.converged()) << name(forms.report.worst().outcome);
  return {forms, !engine.rounds()};
}

void expect_right_in_double(const System& system) {
  const Rounded found = solve_forms(system, 1e-7, detail::Rounding::allowed);
  const Scalar exact = plain_form(system);
  EXPECT_TRUE(found.ended_in_double);
  EXPECT_LE(std::abs(found.forms.blocks[0] - exact), 1e-7 * std::max(1.0, std::abs(exact)));
}

/// Returns whether it ended in double precision.
bool expect_same_as_double(const System& system) {
  const Values exact = solve_forms(system, 1e-12, detail::Rounding::never).forms.blocks;
  const Rounded found = solve_forms(system, 1e-9, detail::Rounding::allowed);
  EXPECT_LE(distance(found.forms.blocks, exact),
            1e-9 * std::max(1.0, distance(exact, Values(exact.size()))));
  return found.ended_in_double;
}

/// Positive definite and real but for two phases, so that no recurrence comes near a breakdown.
System made_definite(System system) {
  Blocks& a = system.a;
  for (int row = 0; row < a.pattern.rows(); ++row) {
    const int block = blocks_in(a.pattern, row).at(row);
    for (int k = 0; k < a.rows; ++k) a.values[a.index(block, k, k)] += 1;
  }
  for (Scalar& value : a.values) value = value.real() * Scalar(0.8, 0.6);
  for (Scalar& value : system.b.values) value = value.real() * Scalar(0.28, -0.96);
  return system;
}

TEST(Rounding, ReachesTheAccuracyWithAnyPadding) {
  for (const int size : {1, 4, 7, 9, 14, 16, 22, 25, 36, 49}) {
    SCOPED_TRACE(size);
    const System system = random_system(size, {size < 30 ? 6 : 3, 2, size, size}, true);
    expect_same_as_double(system);
    EXPECT_FALSE(expect_same_as_double(made_definite(system)));
  }
}

/// Dense blocks of 16 around the identity, of which all but the diagonal and those beside it are
/// faint.
System mostly_faint(int sources, double faint_norm, double shift) {
  constexpr int rows = 14;
  System system = random_system(4, {rows, sources, 16, 16}, true);
  system.a = {BlockPattern::dense(rows, rows), 16, 16, Values(256UL * rows * rows)};
  std::mt19937 random(5);
  for (int i = 0; i < 16 * rows; ++i) {
    const Values values = random_values(random, i + 1);
    for (int j = 0; j <= i; ++j) {
      const double norm = i / 16 - j / 16 > 1 ? faint_norm : shift * 0.8;
      const Scalar value = norm / 16 * values[j] / std::abs(values[j]) + (i == j ? shift : 0);
      system.a.values[system.a.index(i / 16 * rows + j / 16, i % 16, j % 16)] = value;
      system.a.values[system.a.index(j / 16 * rows + i / 16, j % 16, i % 16)] = value;
    }
  }
  return system;
}

Rounded expect_right_when_thinned(const System& system) {
  const Values exact = solve_forms(system, 1e-12, detail::Rounding::never).forms.blocks;
  Rounded found = solve_forms(system, 1e-9, detail::Rounding::thinned);
  EXPECT_LE(distance(found.forms.blocks, exact),
            1e-9 * std::max(1.0, distance(exact, Values(exact.size()))));
  return found;
}

TEST(Thinning, ReachesTheAccuracyInFewerFlops) {
  const System system = mostly_faint(3, 0.008, 1);
  const Rounded found = expect_right_when_thinned(system);
  EXPECT_FALSE(found.ended_in_double);
  EXPECT_LT(found.forms.report.flops,
            0.8 * solve_forms(system, 1e-9, detail::Rounding::allowed).forms.report.flops);

  const System last{system.a, system.b.of_source(2), system.x.of_source(2)};
  EXPECT_EQ(solve_forms(last, 1e-9, detail::Rounding::thinned).forms.blocks,
            Values(found.forms.blocks.end() - 256, found.forms.blocks.end()));
}

TEST(Thinning, EndsWhereTheFaintBlocksMatter) {
  EXPECT_TRUE(expect_right_when_thinned(mostly_faint(1, 0.009, 0.008)).ended_in_double);
}

TEST(Thinning, ChangesNothingIfNoBlockIsFaint) {
  const System system = mostly_faint(2, 0.02, 1);
  EXPECT_EQ(solve_forms(system, 1e-9, detail::Rounding::thinned).forms.blocks,
            solve_forms(system, 1e-9, detail::Rounding::allowed).forms.blocks);
}

// Tensor cores pack square blocks of 9, if enough sources share a row.
TEST(Rounding, GivesASourceTheSameBitsBesideAnyOthers) {
  for (const int columns : {9, 5}) {
    const System all = made_definite(random_system(2, {10, 12, 9, columns}, true));
    EXPECT_FALSE(expect_same_as_double(all));
    const Values together = solve_forms(all, 1e-7, detail::Rounding::allowed).forms.blocks;
    for (const int source : {0, 5, 11}) {
      const System one{all.a, all.b.of_source(source), all.x.of_source(source)};
      const auto first = together.begin() + std::ptrdiff_t{source} * columns * columns;
      EXPECT_EQ(solve_forms(one, 1e-7, detail::Rounding::allowed).forms.blocks,
                Values(first, first + std::ptrdiff_t{columns} * columns));
    }
  }
}

// Tensor cores take the matrix in a format of a narrow range.
TEST(Rounding, ReachesTheAccuracyAtAnyScale) {
  for (const double scale : {1e-9, 1e-4, 300.0, 1e6}) {
    SCOPED_TRACE(scale);
    System system = made_definite(random_system(3, {6, 2, 16, 16}, true));
    for (Scalar& value : system.a.values) value *= scale;
    for (Scalar& value : system.b.values) value *= std::sqrt(scale);
    expect_same_as_double(system);
  }
}

// The first step multiplies the residual by 1 / diagonal. Tensor cores store it in a narrow range.
TEST(Rounding, ReachesTheAccuracyPastANearBreakdown) {
  for (const double diagonal : {1e-2, 1e-3, 1e-5}) {
    SCOPED_TRACE(diagonal);
    System system = random_system(1, {1, 1, 16, 1}, true);
    for (int k = 0; k < 16 * 16; ++k)
      system.a.values[k] = k / 16 == k % 16 ? diagonal : k / 16 == (k % 16 ^ 1) ? 1 : 0;
    system.b.values.assign(16, 0);
    system.b.values[0] = 1;
    const Scalar found = solve_forms(system, 1e-7, detail::Rounding::allowed).forms.blocks[0];
    EXPECT_LE(std::abs(found - diagonal / (diagonal * diagonal - 1)), 1e-7);
  }
}

TEST(Rounding, EndsWhereItMakesTheMatrixSingular) {
  expect_right_in_double(dense_system({{1, 1}, {1, 1 + 1e-8}}, {{1}, {2}}));
}

TEST(Rounding, EndsBeyondTheRangeOfFloats) {
  for (const double scale : {1e-60, 1e60}) {
    expect_right_in_double(dense_system({{scale, 0}, {0, 2 * scale}}, {{1}, {2}}));
    expect_right_in_double(dense_system({{2, 1}, {1, 3}}, {{scale}, {scale}}));
  }
  expect_right_in_double(dense_system({{1e-20}}, {{1e30}}));
}

}  // namespace
}  // namespace kokkr::test
