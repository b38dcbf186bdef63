#include "ops/composite/formulas.h"
#include "ops/logical/declarations.h"
#include "ops/random/declarations.h"
#include "ops/reduce/declarations.h"

namespace foothill::ops {
namespace {

Status CheckDropped(double share) {
  if (share >= 0 && share <= 1) return {};
  return InvalidParam("`prob` must be in [0, 1], but is {}", share);
}

Operand BitsOfAByte() {
  static uint8_t bits[] = {1, 2, 4, 8, 16, 32, 64, 128};
  return Operand("bits").Showing(View::Contiguous(bits, DType::kUInt8, {8}));
}

}  // namespace

Status PlanDropoutGenMask(Planner& plan, const DropoutGenMaskArguments& given) {
  const auto& [shape, share, seed, offset, out] = given;
  constexpr int64_t kLastAxis = 1;
  FOOTHILL_TRY(CheckDropped(share));
  int64_t count = 1;
  for (const int64_t size : shape) {
    FOOTHILL_TRY(CheckAtLeast("shape", size, 0));
    count = SaturatedProduct(count, size);
  }
  const int64_t bytes = CeilDiv(count, 128) * 16;
  FOOTHILL_TRY(out.Expect({bytes}, DType::kUInt8));
  Output& kept = plan.Temporary(DType::kUInt8, {bytes, 8});
  const Operand& chance = plan.Constant("prob", Scalar::Of(1 - share));
  plan.Require(PlanBernoulliTensor(plan, {kept, chance, seed, offset, kept}));
  const Operand bits = apply::Mul(kept, BitsOfAByte());
  return plan.Store(apply::ReduceSum(bits, {&kLastAxis, 1}, false, DType::kUInt8), out);
}

Status PlanDropoutDoMask(Planner& /*plan*/, const DropoutDoMaskArguments& given) {
  const auto& [self, mask, share, out] = given;
  FOOTHILL_TRY(CheckDropped(share));
  FOOTHILL_TRY(CheckDType(mask, {DType::kUInt8}));
  if (mask.count() < CeilDiv(self.count(), 8)) {
    return InvalidParam("{} must have a bit for each element of {}", mask.Describe(),
                        self.Describe());
  }
  const Operand bits = apply::BitwiseAndTensor(InShape(mask, {mask.count(), 1}), BitsOfAByte());
  const Precision in{self.dtype};
  const Operand scaled = in(self) * (share < 1 ? 1 / (1 - share) : 0);
  return in.Store(Where(bits.Showing(bits.Reshaped(self.shape)), scaled, 0), &out);
}

}  // namespace foothill::ops
