// The fuzzers' seeds and findings. A file's name says whether its parser must accept it.
#include "fuzz/parsers.hpp"
#include "support/files.hpp"

namespace kokkr::test {
namespace {

TEST(Corpus, IsAcceptedOrRefusedAsItsNamesSay) {
  int files = 0;
  for (const auto& entry : fs::recursive_directory_iterator("tests/fuzz/corpus")) {
    if (entry.is_directory()) continue;
    const fs::path& path = entry.path();
    EXPECT_EQ(feed_parser(path.parent_path().filename(), contents(path)),
              path.filename().string().rfind("good", 0) == 0)
        << path;
    ++files;
  }
  EXPECT_GE(files, 5);
}

}  // namespace
}  // namespace kokkr::test
