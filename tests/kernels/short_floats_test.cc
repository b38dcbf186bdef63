#include "kernels/harness.h"

namespace foothill::testing {
namespace {

TEST(ShortFloats, RoundWhenBothOperandsHaveTheirType) {
  const half big = 2048;
  EXPECT_EQ(static_cast<float>(big + half(1)), 2048);
  EXPECT_EQ(big + 1, 2049);
  EXPECT_EQ(static_cast<float>(big > 0 ? big / big : big), 1);
  EXPECT_EQ(static_cast<float>(bfloat16_t(257) - bfloat16_t(3) * bfloat16_t(2)), 250);
}

TEST(ShortFloats, HaveLimits) {
  EXPECT_EQ(std::numeric_limits<half>::max().bits, 0x7bff);
  EXPECT_EQ(std::numeric_limits<half>::min().bits, 0x0400);
  EXPECT_EQ(std::numeric_limits<half>::epsilon().bits, 0x1400);
  EXPECT_EQ(std::numeric_limits<bfloat16_t>::lowest().bits, 0xff7f);
  EXPECT_EQ(std::numeric_limits<bfloat16_t>::infinity().bits, 0x7f80);
}

}  // namespace
}  // namespace foothill::testing
