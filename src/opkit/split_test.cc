#include "opkit/split.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace foothill::opkit {
namespace {

TEST(SplitWork, GivesTheFirstCoresOneBlockMore) {
  const Split split = SplitWork(1001, 8, 16, 48);  // 126 blocks.
  EXPECT_EQ(split.cores, 48);
  EXPECT_EQ(split.big_cores, 30);
  EXPECT_EQ(std::tie(split.big.elements, split.big.loops, split.big.last_tile),
            std::tuple(24, 2, 8));
  EXPECT_EQ(std::tie(split.small.elements, split.small.loops, split.small.last_tile),
            std::tuple(16, 1, 16));
}

TEST(SplitWork, UsesOneCoreForWhatOneTileHolds) {
  EXPECT_EQ(SplitWork(64, 8, 64, 48).cores, 1);
  EXPECT_EQ(SplitWork(65, 8, 64, 48).cores, 9);
  EXPECT_EQ(SplitWork(0, 8, 64, 48).small.loops, 0);
}

void ExpectExactCover(int64_t total, int64_t block, int64_t tile, int64_t cores) {
  const Split split = SplitWork(total, block, tile, cores);
  ASSERT_LE(split.cores, cores);
  ASSERT_LE(split.tile, tile);
  int64_t covered = 0;
  for (int64_t core = 0; core < split.cores; ++core) {
    const Split::Share& share = core < split.big_cores ? split.big : split.small;
    ASSERT_LT(covered + share.elements - share.last_tile, total) << "a tile is empty";
    ASSERT_EQ((share.loops - 1) * split.tile + share.last_tile, share.elements);
    ASSERT_TRUE(share.last_tile > 0 && share.last_tile <= split.tile &&
                share.last_tile % block == 0);
    covered += share.elements;
  }
  ASSERT_TRUE(covered >= total && covered < total + block);
}

TEST(SplitWork, CoversEveryLengthExactly) {
  for (const int64_t block : {1, 8, 24}) {
    for (const int64_t cores : {1, 5, 48}) {
      for (int64_t total = 1; total < 3000 && !HasFailure(); ++total)
        ExpectExactCover(total, block, 48, cores);
      ExpectExactCover((int64_t{1} << 50) + 3, block, 48, cores);
    }
  }
}

}  // namespace
}  // namespace foothill::opkit
