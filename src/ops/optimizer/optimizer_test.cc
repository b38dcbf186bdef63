// python/tests/training_references.py compares the rest with PyTorch.
#include "support/expect.h"

namespace foothill::testing {
namespace {

TEST(ForeachDivScalarList, DividesEachTensorInPlaceByItsOwnScalar) {
  const std::vector<Tensor> x = {Tensor::Of(ACL_FLOAT, {2}, {1, 3}), Tensor::Of(ACL_BF16, {}, {5})};
  const Arg list = Arg::List(x);
  Invoke("ForeachDivScalarList", {list, Arg::Scalars({2, -0.25}), list});
  ExpectValues(x[0], {0.5, 1.5});
  ExpectValues(x[1], {-20});
  ExpectRefusal("ForeachDivScalarList", {list, Arg::Scalars({2}), list},
                "`scalars` must have as many items as `x`, 2, but has 1");
}

TEST(ForeachNorm, OfAHalfTypeMayBeBeyondItsRangeInAWiderOutput) {
  const Tensor out(ACL_FLOAT, {});
  Invoke("ForeachNorm",
         {Arg::List({Tensor::Of(ACL_FLOAT16, {4}, {0x1p15})}), Scalar{2}, Arg::List({out})});
  ExpectValues(out, {0x1p16});
}

}  // namespace
}  // namespace foothill::testing
