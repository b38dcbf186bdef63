// The losses that take a `reduction`, each with its gradient.
#include "core/promotion.h"
#include "ops/activation/declarations.h"
#include "ops/compare/declarations.h"
#include "ops/composite/checks.h"
#include "ops/composite/formulas.h"
#include "ops/index/declarations.h"
#include "ops/logarithmic/declarations.h"
#include "ops/loss/declarations.h"
#include "ops/reduce/declarations.h"

namespace foothill::ops {
namespace {

constexpr int64_t kEachLoss = 0;
constexpr int64_t kMeanLoss = 1;
constexpr int64_t kTotalLoss = 2;

/// `others` broadcast to `shape`, which is that of the terms.
Status CheckLoss(int64_t reduction, std::initializer_list<const Operand*> others,
                 const Dims& shape) {
  if (reduction >= kEachLoss && reduction <= kTotalLoss) return CheckAllBroadcastTo(others, shape);
  return InvalidParam("`reduction` must be 0 (none), 1 (mean) or 2 (sum), but is {}", reduction);
}

Operand LossOf(const Operand& terms, int64_t reduction) {
  if (reduction == kEachLoss) return terms;
  return (reduction == kMeanLoss ? apply::Mean : apply::ReduceSum)(terms, {}, false, {});
}

/// A reduced loss's gradient may have any shape of one element.
Operand GradientOfLoss(const Operand& grad) { return grad.count() == 1 ? InShape(grad, {}) : grad; }

double TermsOfMean(const Operand& self, int64_t reduction) {
  return reduction == kMeanLoss ? static_cast<double>(self.count()) : 1;
}

/// The class that each row's target chooses, as a column.
struct ChosenClasses {
  Status Resolve(const Operand& self, const Operand& target, const Operand& weight,
                 int64_t ignored) {
    FOOTHILL_TRY(CheckRank(self, 1, 2));
    FOOTHILL_TRY(CheckShape(weight, {self.shape.back()}));
    if (self.rank() == 2 || target.count() != 1)
      FOOTHILL_TRY(CheckShape(target, Part(self.shape, 0, self.rank() - 1)));
    table = {target.count(), weight.count()};
    Planner& plan = PlannerOf(self);
    const Operand column = InShape(target, {target.count(), 1});
    counts = apply::NeTensor(column, plan.Constant("ignoreIndex", Scalar::Of(ignored)));
    classes = Where(counts, column, plan.Constant("class", Scalar::Of(0)));
    classes.name = target.name;
    weights = Precision{self.dtype}(apply::Gather(InShape(weight, {table[1], 1}), 0, classes));
    return {};
  }

  Dims table;
  Operand counts;  // Whether it is not ignored.
  Operand classes;
  Operand weights;
};

}  // namespace

Status PlanMseLoss(Planner& /*plan*/, const MseLossArguments& given) {
  const auto& [self, target, reduction, out] = given;
  FOOTHILL_TRY(
      CheckLoss(reduction, {&target}, Broadcast(self.shape, target.shape).value_or(self.shape)));
  const Precision in{Promote(self.dtype, target.dtype)};
  const Operand error = in(self)-in(target);
  return in.Store(LossOf(error * error, reduction), &out);
}

Status PlanMseLossBackward(Planner& /*plan*/, const MseLossBackwardArguments& given) {
  const auto& [grad_output, self, target, reduction, out] = given;
  const Operand grad = GradientOfLoss(grad_output);
  FOOTHILL_TRY(CheckLoss(reduction, {&target, &grad}, self.shape));
  const Precision in{Promote(self.dtype, target.dtype)};
  return in.Store((in(self)-in(target)) * (in(grad) * (2 / TermsOfMean(self, reduction))), &out);
}

Status PlanNLLLoss(Planner& /*plan*/, const NLLLossArguments& given) {
  const auto& [self, target, weight, reduction, ignored, out, total_weight] = given;
  ChosenClasses chosen;
  FOOTHILL_TRY(CheckLoss(reduction, {}, {}));
  FOOTHILL_TRY(chosen.Resolve(self, target, weight, ignored));
  const Precision in{self.dtype};
  const Operand rows = self.rank() == 1 ? self.Showing(self.WithAxis(0)) : self;
  const Operand picked = in(apply::Gather(rows, 1, chosen.classes));
  const Operand terms = Where(chosen.counts, 0 - picked * chosen.weights, 0);
  const Operand total = LossOf(Where(chosen.counts, chosen.weights, 0), kTotalLoss);
  const Operand loss = reduction == kEachLoss ? InShape(terms, Part(self.shape, 0, self.rank() - 1))
                                              : LossOf(terms, kTotalLoss);
  FOOTHILL_TRY(in.Store(reduction == kMeanLoss ? loss / total : loss, &out));
  return in.Store(total, &total_weight);
}

Status PlanNLLLossBackward(Planner& plan, const NLLLossBackwardArguments& given) {
  const auto& [grad, self, target, weight, reduction, ignored, total_weight, out] = given;
  ChosenClasses chosen;
  FOOTHILL_TRY(CheckLoss(reduction, {}, {}));
  FOOTHILL_TRY(chosen.Resolve(self, target, weight, ignored));
  FOOTHILL_TRY(CheckCount(grad, reduction == kEachLoss ? target.count() : 1));
  FOOTHILL_TRY(CheckCount(total_weight, 1));
  const Precision in{self.dtype};
  Operand share = in(InShape(grad, {grad.count(), 1}));
  if (reduction == kMeanLoss) share = share / in(InShape(total_weight, {}));
  const Operand terms = InDType(Where(chosen.counts, 0 - share * chosen.weights, 0), self.dtype);
  const Operand zeros = Repeating(plan, 0, self.dtype, chosen.table);
  return plan.Store(InShape(apply::Scatter(zeros, 1, chosen.classes, terms, 0), self.shape), out);
}

Status PlanBinaryCrossEntropy(Planner& /*plan*/, const BinaryCrossEntropyArguments& given) {
  const auto& [self, target, weight, reduction, out] = given;
  FOOTHILL_TRY(CheckLoss(reduction, {&target, weight}, self.shape));
  const Precision in{self.dtype};
  const Operand x = in(self);
  const Operand t = in(target);
  const Operand terms =
      (t - 1) * Clamped(apply::Log1p(0 - x), -100) - t * Clamped(apply::Log(x), -100);
  return in.Store(LossOf(in.Times(terms, weight), reduction), &out);
}

Status PlanBinaryCrossEntropyBackward(Planner& /*plan*/,
                                      const BinaryCrossEntropyBackwardArguments& given) {
  const auto& [grad_output, self, target, weight, reduction, out] = given;
  const Operand grad = GradientOfLoss(grad_output);
  FOOTHILL_TRY(CheckLoss(reduction, {&target, weight, &grad}, self.shape));
  const Precision in{self.dtype};
  const Operand x = in(self);
  const Operand slope = (x - in(target)) / Clamped((1 - x) * x, 1e-12F);
  return in.Store(in.Times(slope, weight) * (in(grad) / TermsOfMean(self, reduction)), &out);
}

Status PlanBinaryCrossEntropyWithLogits(Planner& /*plan*/,
                                        const BinaryCrossEntropyWithLogitsArguments& given) {
  const auto& [self, target, weight, positive_weight, reduction, out] = given;
  FOOTHILL_TRY(CheckLoss(reduction, {&target, weight, positive_weight}, self.shape));
  const Precision in{self.dtype};
  const Operand x = in(self);
  const Operand t = in(target);
  const auto softplus = [&](int sign) {
    return sign * apply::Softplus(x, Scalar::Of(sign), Scalar::Of(HUGE_VAL));
  };
  const Operand terms = in.Times(t * softplus(-1), positive_weight) + (1 - t) * softplus(1);
  return in.Store(LossOf(in.Times(terms, weight), reduction), &out);
}

}  // namespace foothill::ops
