// Whole systems, from dumps, HDF5 and Matrix Market.
#include <gmock/gmock.h>

#include <kokkr/formats/stored_system.hpp>
#include <kokkr/io/problem.hpp>

#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/systems.hpp"

namespace kokkr::test {
namespace {

void expect_same_blocks(const detail::HostBlocks& read, const Blocks& written) {
  EXPECT_EQ(read.pattern, written.pattern);
  EXPECT_EQ(std::pair(read.rows, read.columns), std::pair(written.rows, written.columns));
  EXPECT_EQ(read.values, written.values);
}

class Problems : public testing::Test {
 protected:
  std::string save(const detail::HostSystem& system) const {
    io::write_hdf5(folder / "p.h5", {},
                   [&](const io::Hdf5Writer& file) { io::write_system(file, system); });
    return folder / "p.h5";
  }
  std::string market_file(const std::string& name, const std::string& body) const {
    return folder.write(name, "%%MatrixMarket matrix coordinate real general\n" + body);
  }
  static detail::HostSystem read(const io::ProblemFiles& files) {
    return io::read_problem(files).system;
  }

  Scratch folder;
};

TEST_F(Problems, ComeBackFromHdf5AndDumpsToTheLastBit) {
  for (unsigned seed = 0; seed < 24; ++seed) {
    const System system = any_system(seed);
    const std::string dump = folder.write("dump", as_kkrnano_dump(system));
    for (const detail::HostSystem& back :
         {read({save(on_host(system)), "", "", {}}), read({dump, "", dump, {}})}) {
      expect_same_blocks(back.a, system.a);
      expect_same_blocks(back.b, system.b);
      expect_same_blocks(back.x, system.x);
    }
  }
}

TEST_F(Problems, ADumpsSolutionIsNoGuess) {
  const io::Problem problem =
      io::read_problem({folder.write("dump", as_kkrnano_dump(any_system(1))), "", "", {}});
  EXPECT_TRUE(problem.system.x.values.empty());
  EXPECT_EQ(problem.tolerance, 1e-11);
}

TEST_F(Problems, ADamagedDumpNamesTheLine) {
  const std::string dump = as_kkrnano_dump(dense_system({{2, 1}, {1, 3}}, {{4}, {7}}));
  const std::tuple<const char*, const char*, const char*> cases[] = {
      {"(3,0)", "(NaN,0)", "d:24: a real part is \"NaN,0)\""},
      {" (3,0)", "", "d:25: value 4 of 4 in mat_A must read (re,im)"},
      {"(3,0)", "(3,0) (3,0)", "d:24: expected shape(mat_B)"},
      {"RowStart) 2", "RowStart) 2000000000", "d:6: the header counts 2000000000 indices"},
      {"2 2 1 1", "2 2 1 2000000000", "d:23: the header counts 8000000000 values"},
      {"ColIndex) 1\n 1", "ColIndex) 1\n 2", "d:9: in bsr_A, row 1 has column 2"},
      {"nRHSs 1", "nRHSs 65", "d:1: nRHSs is 65"}};
  for (const auto& entry : cases) {
    const std::string text = replaced(dump, std::get<0>(entry), std::get<1>(entry));
    EXPECT_THAT([&] { io::parse_kkrnano_dump({"d", text}); }, refuses(std::get<2>(entry)));
  }
  for (std::size_t size = 8; size < dump.size(); ++size) {
    EXPECT_THAT(
        [&] {
          io::parse_kkrnano_dump({"d", dump.substr(0, size)});
        },
        refuses("d:"))
        << size;
  }
}

TEST_F(Problems, ADumpMayBreakItsLinesAnywhereAndHaveMoreSlabs) {
  const std::string dump = as_kkrnano_dump(dense_system({{Scalar(2, 5)}}, {{4}}));
  const std::string text = "A title\r\n" + replaced(replaced(dump, "1 1 1 1", "1 1 1 2"), "(2,5)",
                                                    "( 0.2D+01,\r\n 5.0 )(9,9)");
  EXPECT_EQ(io::parse_kkrnano_dump({"d", text})->a->values, Values{Scalar(2, 5)});
}

TEST_F(Problems, BadHdf5NamesTheDataset) {
  detail::HostSystem system = on_host(random_system(1, {}));
  system.a.values[5] = std::nan("");
  EXPECT_THAT(
      [&] {
        read({save(system), "", "", {}});
      },
      refuses("p.h5: /A/values has (nan, 0) at flat index 5"));

  system = on_host(random_system(1, {}));
  std::swap(system.b, system.x);
  EXPECT_THAT([&] { read({save(system), "", "", {}}); }, refuses("where X has none"));

  fs::resize_file(save(system), 3000);
  EXPECT_THAT(
      [&] {
        read({folder / "p.h5", "", "", {}});
      },
      refuses("p.h5: the file cannot be read: truncated"));
}

TEST_F(Problems, AScalarMatrixIsFilledUpWithADiagonalOfItsSize) {
  const std::string a = market_file("a", "3 3 4\n1 1 2\n1 2 3\n2 2 4\n3 3 5\n");
  const io::Problem problem = io::read_problem({a, "", market_file("x", "3 1 1\n3 1 7\n"), 2});
  EXPECT_TRUE(problem.made_up_rhs);
  EXPECT_EQ(problem.system.order, 3);
  EXPECT_EQ(problem.system.a.values, (Values{2, 3, 0, 4, 5, 0, 0, 5}));
  EXPECT_EQ(problem.system.b.values, (Values{5, 4, 5, 0}));
  EXPECT_EQ(problem.system.x.values, (Values{0, 0, 7, 0}));
}

TEST_F(Problems, SizesMustFitEachOther) {
  const std::string a = market_file("a", "2 2 2\n1 1 1\n2 2 1\n");
  EXPECT_THAT(
      [&] {
        read({a, market_file("b", "3 1 0\n"), "", {}});
      },
      refuses("b: B is 3 x 1, but the problem needs 2 x 1"));
  EXPECT_THAT([&] { read({a, "", market_file("x", "2 2 0\n"), {}}); }, refuses("x: X is 2 x 2"));
  EXPECT_THAT(
      [&] {
        read({a, market_file("b", "2 900000000 0\n"), "", {}});
      },
      refuses("B has 900000000 columns and 0 entries"));
  EXPECT_THAT(
      [&] {
        read({market_file("r", "2 3 0\n"), "", "", {}});
      },
      refuses("r: A is 2 x 3; it must be square"));
  EXPECT_THAT(
      [&] {
        read({market_file("e", "900000000 900000000 0\n"), "", "", {}});
      },
      refuses("so it is singular"));
  EXPECT_THAT(
      [&] {
        read({save(on_host(random_system(1, {}))), "", "", 2});
      },
      refuses("--block-size cannot change"));
  EXPECT_THAT(
      [&] {
        read({folder.write("t", "1 2 3\n"), "", "", {}});
      },
      refuses("neither the banner"));
}

}  // namespace
}  // namespace kokkr::test
