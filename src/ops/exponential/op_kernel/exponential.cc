#include "ops/exponential/op_kernel/exponential.h"

#include "opkit/elementwise.h"

namespace foothill::ops {
namespace {

__aicore__ inline void Exponential(const opkit::Operands<float>& t) {
  AscendC::Exp(t.out, t.in[0], t.count);
}

}  // namespace

FOOTHILL_UNARY_KERNEL(ExpKernel, Exponential)

}  // namespace foothill::ops
