// The gradients of activations.
#include <numbers>

#include "core/promotion.h"
#include "ops/activation/declarations.h"
#include "ops/activation/slopes.h"
#include "ops/composite/checks.h"
#include "ops/composite/formulas.h"
#include "ops/exponential/declarations.h"
#include "ops/special/declarations.h"

namespace foothill::ops {
namespace {

/// `formula(g, x)` gets `grad` and `at` in the dtype that it works in.
Status StoreGradient(const Operand& grad, const Operand& at, Output& out, const auto& formula) {
  FOOTHILL_TRY(CheckBroadcastsTo(grad, at.shape));
  const Precision in{Promote(grad.dtype, at.dtype)};
  return in.Store(formula(in(grad), in(at)), &out);
}

/// A result tells the input's side of 0 only if the two have one sign.
Status CheckKeepsSign(const char* name, double factor, bool is_result) {
  if (!is_result || factor >= 0) return {};
  return InvalidParam("`{}` must be 0 or more for a gradient from the result, but is {}", name,
                      factor);
}

Status ResolveSoftmaxAxis(const SoftmaxBackwardArguments& given, AxisSet& axes) {
  int axis = 0;
  FOOTHILL_TRY(CheckShape(given.grad_output, given.output.shape));
  FOOTHILL_TRY(ResolveAxis("dim", given.dim, given.output, axis));
  axes.set(axis);
  return {};
}

}  // namespace

Status PlanThresholdBackward(Planner& /*plan*/, const ThresholdBackwardArguments& given) {
  FOOTHILL_TRY(CheckReal("threshold", given.threshold));
  return StoreGradient(given.grad_output, given.self, given.out, [&](const auto& g, const auto& x) {
    return Where(x <= given.threshold.number().re, 0, g);
  });
}

Status PlanEluBackward(Planner& /*plan*/, const EluBackwardArguments& given) {
  FOOTHILL_TRY(CheckReals(
      {{"alpha", given.alpha}, {"scale", given.scale}, {"inputScale", given.input_scale}}));
  FOOTHILL_TRY(CheckKeepsSign("alpha", given.alpha.number().re, given.is_result));
  const double scale = given.scale.number().re;
  const double depth = given.alpha.number().re * scale;
  const double rate = given.input_scale.number().re;
  const auto formula = [&](const Operand& g, const Operand& x) {
    const Operand height = given.is_result ? x + depth : apply::Exp(x * rate) * depth;
    return g * Where(x <= 0, height * rate, scale);
  };
  return StoreGradient(given.grad_output, given.self_or_result, given.grad_input, formula);
}

Status PlanHardshrinkBackward(Planner& /*plan*/, const HardshrinkBackwardArguments& given) {
  const auto& [grad, self, lambd, out] = given;
  FOOTHILL_TRY(CheckReal("lambd", lambd));
  return StoreGradient(grad, self, out, [reach = lambd.number().re](const auto& g, const auto& x) {
    return Where((x >= -reach) & (x <= reach), 0, g);
  });
}

Status PlanSoftshrinkBackward(Planner& plan, const SoftshrinkBackwardArguments& given) {
  return PlanHardshrinkBackward(plan, given);
}

Status PlanHardtanhBackward(Planner& /*plan*/, const HardtanhBackwardArguments& given) {
  FOOTHILL_TRY(CheckReals({{"min", given.min}, {"max", given.max}}));
  const auto formula = [&](const Operand& g, const Operand& x) {
    return Where((x <= given.min.number().re) | (x >= given.max.number().re), 0, g);
  };
  return StoreGradient(given.grad_output, given.self, given.grad_input, formula);
}

Status PlanLeakyReluBackward(Planner& /*plan*/, const LeakyReluBackwardArguments& given) {
  const auto& [grad, self, negative_slope, is_result, out] = given;
  FOOTHILL_TRY(CheckReal("negativeSlope", negative_slope));
  const double slope = negative_slope.number().re;
  FOOTHILL_TRY(CheckKeepsSign("negativeSlope", slope, is_result));
  return StoreGradient(grad, self, out,
                       [&](const auto& g, const auto& x) { return Where(x > 0, g, g * slope); });
}

Status PlanPreluBackward(Planner& /*plan*/, const PreluBackwardArguments& given) {
  const auto& [grad, self, weight, grad_input, grad_weight] = given;
  Operand slopes;
  FOOTHILL_TRY(CheckShape(grad, self.shape));
  FOOTHILL_TRY(ResolveSlopes(self, weight, slopes));
  const Precision in{Promote(self.dtype, weight.dtype)};
  const Operand g = in(grad);
  const Operand x = in(self);
  const Operand sums = SumOver(Where(x > 0, 0, g * x), AxisSet().set().set(1, weight.count() == 1));
  FOOTHILL_TRY(in.Store(Where(x > 0, g, g * in(slopes)), &grad_input));
  const bool is_flat = !grad_weight.is_open && grad_weight.rank() == 1;
  return in.Store(InShape(sums, is_flat ? Dims{weight.count()} : weight.shape), &grad_weight);
}

Status PlanSigmoidBackward(Planner& /*plan*/, const SigmoidBackwardArguments& given) {
  return StoreGradient(given.grad_output, given.output, given.grad_input,
                       [](const auto& g, const auto& y) { return g * (1 - y) * y; });
}

Status PlanTanhBackward(Planner& /*plan*/, const TanhBackwardArguments& given) {
  return StoreGradient(given.grad_output, given.output, given.grad_input,
                       [](const auto& g, const auto& y) { return g * ((1 - y) * (1 + y)); });
}

Status PlanSiluBackward(Planner& /*plan*/, const SiluBackwardArguments& given) {
  const auto& [grad, self, out] = given;
  return StoreGradient(grad, self, out, [](const auto& g, const auto& x) {
    const Operand gate = apply::Sigmoid(x);
    return g * (gate * (1 + x * (1 - gate)));
  });
}

Status PlanSoftplusBackward(Planner& /*plan*/, const SoftplusBackwardArguments& given) {
  FOOTHILL_TRY(CheckReals({{"beta", given.beta}, {"threshold", given.threshold}}));
  const auto formula = [&](const Operand& g, const Operand& x) {
    const Operand t = x * given.beta.number().re;
    return Where(t > given.threshold.number().re, g, g * apply::Sigmoid(t));
  };
  return StoreGradient(given.grad_output, given.self, given.grad_input, formula);
}

Status PlanGeluBackwardV2(Planner& /*plan*/, const GeluBackwardV2Arguments& given) {
  const auto& [grad, self, form, out] = given;
  if (form != "none" && form != "tanh") {
    return InvalidParam("`approximate` must be none or tanh, but is {:?}", form.substr(0, 100));
  }
  constexpr double kPeak =
      std::numbers::inv_sqrtpi / std::numbers::sqrt2;  // Of the normal density.
  constexpr double kCubic = 0.044715;
  return StoreGradient(grad, self, out, [is_exact = form == "none"](const auto& g, const auto& at) {
    const Operand x = Clamped(at, -40, 40);  // Beyond, the slope is 0 or 1, and powers overflow.
    const Operand square = x * x;
    if (is_exact) {
      const Operand below = 0.5 * apply::Erfc(x * (-1 / std::numbers::sqrt2));
      return g * (below + x * kPeak * apply::Exp(square * -0.5));
    }
    const Operand line = x * (4 * kPeak);
    const Operand gate = apply::Sigmoid(line * (1 + square * kCubic));
    return g * (gate * (1 + (1 - gate) * line * (1 + square * (3 * kCubic))));
  });
}

Status PlanGeluBackward(Planner& plan, const GeluBackwardArguments& given) {
  return PlanGeluBackwardV2(plan, {given.grad_output, given.self, "tanh", given.grad_input});
}

Status PlanHardswishBackward(Planner& /*plan*/, const HardswishBackwardArguments& given) {
  const auto& [grad, self, out] = given;
  return StoreGradient(grad, self, out, [](const auto& g, const auto& x) {
    return Where(x <= -3, 0, Where(x >= 3, g, g * (x / 3 + 0.5)));
  });
}

Status PlanSoftmaxBackward(Planner& /*plan*/, const SoftmaxBackwardArguments& given) {
  AxisSet axes;
  FOOTHILL_TRY(ResolveSoftmaxAxis(given, axes));
  const auto formula = [&](const auto& g, const auto& y) { return y * (g - SumOver(g * y, axes)); };
  return StoreGradient(given.grad_output, given.output, given.out, formula);
}

Status PlanLogSoftmaxBackward(Planner& /*plan*/, const LogSoftmaxBackwardArguments& given) {
  AxisSet axes;
  FOOTHILL_TRY(ResolveSoftmaxAxis(given, axes));
  const auto formula = [&](const Operand& g, const Operand& y) {
    const Operand total = SumOver(g, axes);
    return g - apply::Exp(y) * total;
  };
  return StoreGradient(given.grad_output, given.output, given.out, formula);
}

}  // namespace foothill::ops
