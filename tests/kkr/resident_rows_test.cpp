// Which rows travel to a GPU, and which stay there.
#include <gmock/gmock.h>

#include <kokkr/device/resident_rows.hpp>

namespace kokkr::test {
namespace {

using detail::SharedValues;
using testing::ElementsAre;

/// With room for three deliveries of two lists each.
class Residence : public testing::Test {
 protected:
  using Space = Kokkos::DefaultHostExecutionSpace;
  static constexpr std::size_t delivery_bytes = 8 * sizeof(detail::Scalar);

  Residence() {
    for (int k = 0; k < 10; ++k) renew(k, k);
  }

  void renew(int list, double value) {
    lists_[list] = nullptr;
    lists_[list] = std::make_shared<const std::vector<detail::Scalar>>(4, value);
  }

  /// The values that are there in each call.
  std::vector<std::vector<double>> bring(const std::vector<int>& chosen) {
    std::vector<SharedValues> wanted;
    wanted.reserve(chosen.size());
    for (const int list : chosen) wanted.push_back(lists_.at(list));
    const auto counting = [&](int tasks, const std::function<void(int)>& work) {
      sent += tasks;
      detail::one_by_one(tasks, work);
    };
    std::vector<std::vector<double>> calls;
    bool has_ended = false;
    rows_.bring(wanted, counting, [&](bool is_first, bool is_last) {
      EXPECT_EQ(is_first, calls.empty());
      EXPECT_FALSE(std::exchange(has_ended, is_last));
      calls.emplace_back();
      for (const SharedValues& list : wanted) {
        if (rows_.find(list).parts != nullptr) calls.back().push_back(rows_.find(list)[3].re);
      }
    });
    EXPECT_TRUE(has_ended);
    return calls;
  }

  int sent = 0;

 private:
  Space space_;
  detail::Courier<Space> courier_{space_, nullptr};
  detail::ResidentRows<Space> rows_{space_, courier_, 3.0 * delivery_bytes, delivery_bytes};
  std::map<int, SharedValues> lists_;
};

TEST_F(Residence, SendsARowOnce) {
  EXPECT_THAT(bring({0, 1, 1, 2, 3}), ElementsAre(ElementsAre(0, 1, 1, 2, 3)));
  EXPECT_THAT(bring({3, 4, 0}), ElementsAre(ElementsAre(3, 4, 0)));
  EXPECT_THAT(bring({4, 1}), ElementsAre(ElementsAre(4, 1)));
  EXPECT_EQ(sent, 5);
}

TEST_F(Residence, MakesRoomButKeepsWhatIsWanted) {
  bring({0, 1, 2, 3, 4, 5});
  EXPECT_THAT(bring({2, 6, 7, 8}), ElementsAre(ElementsAre(2, 6, 7, 8)));
  EXPECT_EQ(sent, 9);
  EXPECT_THAT(bring({2, 6, 8, 9}), ElementsAre(ElementsAre(2, 6, 8, 9)));
}

TEST_F(Residence, BringsEachInOneCallIfTheyAreTooMany) {
  bring({7, 0});
  EXPECT_THAT(bring({0, 1, 2, 3, 4, 5, 6, 7, 0}),
              ElementsAre(ElementsAre(0, 1, 2, 3, 4, 5, 0), ElementsAre(6, 7)));
}

TEST_F(Residence, TakesNoNewRowForAnOldOne) {
  bring({0, 1});
  renew(0, 42);
  EXPECT_THAT(bring({0, 1}), ElementsAre(ElementsAre(42, 1)));
}

}  // namespace
}  // namespace kokkr::test
