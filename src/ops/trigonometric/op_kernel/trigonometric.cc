#include "ops/trigonometric/op_kernel/trigonometric.h"

#include "opkit/elementwise.h"

namespace foothill::ops {
namespace {

using namespace AscendC;
using opkit::Operands;

__aicore__ inline void Sine(const Operands<float>& t) { Sin(t.out, t.in[0], t.Scratch(), t.count); }

__aicore__ inline void Cosine(const Operands<float>& t) {
  Cos(t.out, t.in[0], t.Scratch(), t.count);
}

__aicore__ inline void Tangent(const Operands<float>& t) {
  Sin(t.out, t.in[0], t.Scratch(1), t.count);
  Cos(t.Temporary(0), t.in[0], t.Scratch(1), t.count);
  Div(t.out, t.out, t.Temporary(0), t.count);
}

}  // namespace

FOOTHILL_UNARY_KERNEL(SinKernel, Sine)
FOOTHILL_UNARY_KERNEL(CosKernel, Cosine)
FOOTHILL_UNARY_KERNEL(TanKernel, Tangent)

}  // namespace foothill::ops
