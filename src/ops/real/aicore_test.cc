// Real's tiling, and its kernel by itself.
#include <numeric>

#include "ops/real/op_kernel/real.h"
#include "support/expect.h"
#include "support/planned.h"

namespace foothill::testing {
namespace {

TEST(RealTiling, HasAKeyForEachDTypeButComplex128) {
  for (const auto& [dtype, key] :
       {std::pair{ACL_COMPLEX32, 1}, {ACL_COMPLEX64, 2}, {ACL_FLOAT16, 4}, {ACL_FLOAT, 5}}) {
    const Planned planned("Real", dtype, {{4, 5}});
    EXPECT_EQ(planned.tiling.key, key);
    EXPECT_EQ(planned.out_shape(), (Shape{4, 5}));
    EXPECT_EQ(planned.out_dtype(), Info(dtype).part);
  }
  EXPECT_FALSE(Planned("Real", ACL_COMPLEX128, {{4}}).ok());
  EXPECT_FALSE(Planned("Real", ACL_COMPLEX64, {{4}}, {model::Attribute::Int(ACL_FLOAT16)}).ok());
}

TEST(RealKernel, PacksInPlaceOnlyWholeRepeats) {
  for (const auto& [count, in_place] :
       {std::pair{16, false}, {64, true}, {1'500'032, true}, {1'500'033, false}}) {
    Planned planned("Real", ACL_COMPLEX32, {{count}});
    const auto tiling = planned.As<ops::RealTiling>();
    EXPECT_EQ(tiling.in_place, in_place);
    const Tensor input(ACL_COMPLEX32, {count});
    const Tensor out(ACL_FLOAT16, {count});
    std::iota(input.data<uint16_t>(), input.data<uint16_t>() + 2 * count, 0);
    EXPECT_EQ(planned.Run({input}, out).ubBytes, (in_place ? 4 : 6) * tiling.split.tile * 2);
    for (int i = 0; i < count; ++i)
      ASSERT_EQ(out.data<uint16_t>()[i], static_cast<uint16_t>(2 * i));
  }
}

}  // namespace
}  // namespace foothill::testing
