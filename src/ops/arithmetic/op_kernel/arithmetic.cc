#include "ops/arithmetic/op_kernel/arithmetic.h"

#include "opkit/elementwise.h"

namespace foothill::ops {

using namespace opkit;

__global__ __aicore__ void AddKernel(GM_ADDR x1, GM_ADDR x2, GM_ADDR y, GM_ADDR /*workspace*/,
                                     GM_ADDR tiling) {
  const auto formula = []<class W>(const Operands<W>& t) {
    const W alpha = std::is_integral_v<W> ? static_cast<W>(t.tiling.integer)
                                          : static_cast<W>(t.tiling.reals[0]);
    if (alpha == 1) return AscendC::Add(t.out, t.in[0], t.in[1], t.count);
    if (alpha == -1) return AscendC::Sub(t.out, t.in[0], t.in[1], t.count);
    if constexpr (std::is_integral_v<W>) {
      AscendC::Muls(t.out, t.in[1], alpha, t.count);
      AscendC::Add(t.out, t.in[0], t.out, t.count);
    } else {
      AscendC::Muls(t.out, t.in[0], 1, t.count);
      AscendC::Axpy(t.out, t.in[1], alpha, t.count);
    }
  };
  WithNumberType([&](auto type) { RunElementwise<decltype(type)>({x1, x2, y}, tiling, formula); });
}

__global__ __aicore__ void MulKernel(GM_ADDR x1, GM_ADDR x2, GM_ADDR y, GM_ADDR /*workspace*/,
                                     GM_ADDR tiling) {
  const auto formula = [](const auto& t) { AscendC::Mul(t.out, t.in[0], t.in[1], t.count); };
  WithNumberType([&](auto type) { RunElementwise<decltype(type)>({x1, x2, y}, tiling, formula); });
}

__global__ __aicore__ void DivKernel(GM_ADDR x1, GM_ADDR x2, GM_ADDR y, GM_ADDR /*workspace*/,
                                     GM_ADDR tiling) {
  const auto formula = [](const auto& t) { AscendC::Div(t.out, t.in[0], t.in[1], t.count); };
  WithFloatType([&](auto type) { RunElementwise<decltype(type)>({x1, x2, y}, tiling, formula); });
}

}  // namespace foothill::ops
