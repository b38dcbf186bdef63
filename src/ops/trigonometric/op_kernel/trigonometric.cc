#include "ops/trigonometric/op_kernel/trigonometric.h"

#include "opkit/elementwise.h"

namespace foothill::ops {

using namespace opkit;

__global__ __aicore__ void SinKernel(GM_ADDR x, GM_ADDR y, GM_ADDR /*workspace*/, GM_ADDR tiling) {
  const auto formula = [](const Operands<float>& t) {
    AscendC::Sin(t.out, t.in[0], t.Scratch(), t.count);
  };
  WithFloatType([&](auto type) {
    RunElementwise<decltype(type)>({x, y}, tiling, formula, kSinCosTemporaries);
  });
}

__global__ __aicore__ void CosKernel(GM_ADDR x, GM_ADDR y, GM_ADDR /*workspace*/, GM_ADDR tiling) {
  const auto formula = [](const Operands<float>& t) {
    AscendC::Cos(t.out, t.in[0], t.Scratch(), t.count);
  };
  WithFloatType([&](auto type) {
    RunElementwise<decltype(type)>({x, y}, tiling, formula, kSinCosTemporaries);
  });
}

}  // namespace foothill::ops
