#include <fstream>

#include <nlohmann/json.hpp>

#include <kokkr/results/plot.hpp>
#include <kokkr/results/report.hpp>
#include <kokkr/text/output_file.hpp>

#include "support/errors.hpp"
#include "support/files.hpp"

namespace kokkr::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

TEST(OutputFiles, AFailedWriteLeavesTheOldFileAndNothingElse) {
  const Scratch folder;
  const fs::path path = folder.write("result", "old");
  const auto fail_halfway = [](const fs::path& temporary) {
    std::ofstream(temporary) << "half";
    throw ResourceError("the disk is full");
  };
  EXPECT_THROW(io::write_whole(path, fail_halfway), ResourceError);
  EXPECT_EQ(contents(path), "old");
  EXPECT_THAT(folder.names(), ElementsAre("result"));
}

TEST(OutputFiles, AreWrittenThroughALink) {
  const Scratch folder;
  fs::create_symlink(folder.write("result", "old"), folder / "link");
  io::write_text(folder / "link", "new");
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(contents(folder / "result"), "new");
}

TEST(Plots, KeepUsersTextAsTextAndLeaveOutNan) {
  const std::string svg = io::to_svg(
      {io::Plot{"<script>&\x01", "x", "y", {{"</svg>", {{0, 1}, {1, std::nan("")}, {2, 3}}}}}});
  EXPECT_THAT(svg, HasSubstr("&#60;script&#62;&#38; <"));
  EXPECT_EQ(svg.find("</svg>"), svg.size() - 7);
  EXPECT_THAT(svg, Not(HasSubstr("nan")));
}

TEST(Plots, AreUtf8WhateverTheirText) {
  EXPECT_THAT(io::to_svg({io::Plot{"L\xFCg \u00fc", "", "", {}}}), HasSubstr("L\uFFFDg \u00fc"));
}

TEST(Plots, TakeOnePointOrNone) {
  for (const io::Curve& curve : {io::Curve{"a", {}}, io::Curve{"a", {{0.5, 0}}}}) {
    EXPECT_THAT(io::to_svg({io::Plot{"", "", "", {curve}}}),
                testing::AllOf(Not(HasSubstr("nan")), Not(HasSubstr("inf"))));
  }
}

TEST(Reports, KeepUsersTextAsText) {
  io::Report report;
  report.message = "\"}\n\xFF";
  EXPECT_EQ(nlohmann::json::parse(io::to_json(report))["message"], "\"}\n\xEF\xBF\xBD");
}

}  // namespace
}  // namespace kokkr::test
