#include "ops/compare/op_kernel/is_close.h"

#include <limits>

#include "opkit/elementwise.h"
#include "opkit/steps.h"

namespace foothill::ops {
namespace {

using namespace AscendC;
using namespace opkit;

__aicore__ inline void Closeness(const Operands<float>& t) {
  const int64_t n = t.count;
  const auto& [a, b] = t.in;
  const LocalTensor<float> error = t.Temporary(0);
  const LocalTensor<float> allowed = t.Temporary(1);
  const LocalTensor<float> ones = t.Temporary(2);
  const LocalTensor<uint8_t> chosen = t.Temporary<uint8_t>(3);
  Sub(error, a, b, n);
  Abs(error, error, n);
  Abs(allowed, b, n);
  Muls(allowed, allowed, t.tiling.reals[0], n);
  Adds(allowed, allowed, t.tiling.reals[1], n);

  Duplicate(ones, 1.0F, n);
  Compare(chosen, error, allowed, CMPMODE::LE, Compared(n));
  Select(t.out, chosen, ones, 0.0F, kTensorOrScalar, n);
  CompareScalar(chosen, error, std::numeric_limits<float>::infinity(), CMPMODE::LT, Compared(n));
  Select(t.out, chosen, t.out, 0.0F, kTensorOrScalar, n);
  Compare(chosen, a, b, CMPMODE::EQ, Compared(n));
  Select(t.out, chosen, ones, t.out, kEitherTensor, n);
  if (t.tiling.integer == 0) return;

  const LocalTensor<float>& if_a_is_nan = error;
  Compare(chosen, b, b, CMPMODE::EQ, Compared(n));
  Select(if_a_is_nan, chosen, t.out, 1.0F, kTensorOrScalar, n);
  Compare(chosen, a, a, CMPMODE::EQ, Compared(n));
  Select(t.out, chosen, t.out, if_a_is_nan, kEitherTensor, n);
}

}  // namespace

__global__ __aicore__ void IsCloseKernel(GM_ADDR x1, GM_ADDR x2, GM_ADDR y, GM_ADDR /*workspace*/,
                                         GM_ADDR tiling) {
  WithFloatType([&](auto type) {
    RunElementwise<decltype(type), bool>({x1, x2, y}, tiling, Closeness);
  });
}

}  // namespace foothill::ops
