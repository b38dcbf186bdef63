#include "ops/compare/declarations.h"
#include "ops/composite/checks.h"
#include "ops/composite/declarations.h"
#include "ops/composite/formulas.h"
#include "ops/index/declarations.h"
#include "ops/scan/declarations.h"

namespace foothill::ops {

Status PlanEmbedding(Planner& plan, const EmbeddingArguments& given) {
  const auto& [weight, indices, out] = given;
  FOOTHILL_TRY(CheckRank(weight, 2, 2));
  FOOTHILL_TRY(CheckRank(indices, 0, kMaxRank - 1));
  const Operand rows = apply::IndexSelect(weight, 0, InShape(indices, {indices.count()}));
  return plan.Store(InShape(rows, Joined(indices.shape, {weight.shape[1]})), out);
}

Status PlanEmbeddingDenseBackward(Planner& plan, const EmbeddingDenseBackwardArguments& given) {
  const auto& [grad, indices, count, padding, scales, out] = given;
  FOOTHILL_TRY(CheckRank(indices, 0, kMaxRank - 1));
  FOOTHILL_TRY(CheckAtLeast("numWeights", count, 0));
  const int64_t width = grad.AtLeast1D().shape.back();
  FOOTHILL_TRY(CheckShape(grad, Joined(indices.shape, {width})));
  FOOTHILL_TRY(out.Expect({count, width}, grad.dtype));
  const Precision in{grad.dtype};
  const Operand flat = InShape(indices, {indices.count()});
  const auto added_up = [&, rows = count](const Operand& terms) {
    const Operand zeros = Repeating(plan, 0, terms.dtype, {rows, terms.AtLeast1D().shape.back()});
    return apply::IndexAdd(zeros, 0, flat, terms, Scalar::Of(1));
  };
  Operand terms = in(InShape(grad, {flat.count(), width}));
  const Operand column = flat.Showing(flat.WithAxis(1));
  const Operand is_kept = apply::NeTensor(column, plan.Constant("paddingIdx", Scalar::Of(padding)));
  if (padding >= 0) terms = Where(is_kept, terms, 0);
  const Operand sums = added_up(terms);
  if (!scales) return in.Store(sums, &out);
  return in.Store(sums / Clamped(in(added_up(InDType(is_kept, DType::kInt64))), 1), &out);
}

Status PlanOneHot(Planner& plan, const OneHotArguments& given) {
  const auto& [self, count, on, off, dim, out] = given;
  int axis = 0;
  FOOTHILL_TRY(CheckRank(self, 0, kMaxRank - 1));
  FOOTHILL_TRY(CheckAtLeast("numClasses", count, 0));
  FOOTHILL_TRY(ResolveAxis("axis", dim, self, axis, 1));
  for (const Operand* value : {&on, &off}) FOOTHILL_TRY(CheckCount(*value, 1));
  Dims shape = self.shape;
  shape.insert(axis, count);
  FOOTHILL_TRY(out.Expect(shape, on.dtype));
  if (out.count() == 0) return {};
  Dims line = {count};
  while (line.size() < shape.size() - axis) line.push_back(1);
  const Operand ones = plan.Copied(Repeating(plan, 1, DType::kInt64, line), DType::kInt64);
  const Operand is_on =
      apply::EqTensor(self.Showing(self.WithAxis(axis)), apply::CumsumV2(ones, 0, true, false));
  return plan.Store(Where(is_on, InShape(on, {}), InDType(InShape(off, {}), on.dtype)), out);
}

}  // namespace foothill::ops
