// The gradients of the layers that normalise rows.
#include "ops/composite/checks.h"
#include "ops/composite/formulas.h"
#include "ops/composite/layer_gradients.h"
#include "ops/norm/declarations.h"
#include "ops/norm/layers.h"

namespace foothill::ops {
namespace {

/// Its tensors broadcast to `x`.
struct NormedRows {
  Status StoreGradients(const LayerGradients& out, const Dims& input_shape,
                        const Dims& weight_shape) const {
    const Precision in{x.dtype};
    const Operand dy = in(grad);
    const Operand scale = in(rstd);
    const Operand h = (mean ? in(x)-in(*mean) : in(x)) * scale;
    const auto store_total = [&](const Operand& terms, Output* to) {
      return Precision{weight ? weight->dtype : x.dtype}.Store(
          InShape(SumOver(terms, sharing_axes), weight_shape), to);
    };
    if (out.weight != nullptr) FOOTHILL_TRY(store_total(dy * h, out.weight));
    if (out.bias != nullptr) FOOTHILL_TRY(store_total(dy, out.bias));
    if (out.input == nullptr) return {};
    const Operand g = weight ? dy * in(*weight) : dy;
    const double length = static_cast<double>(x.count()) / static_cast<double>(rstd.count());
    const Operand along_h = SumOver(g * h, row_axes) / length;
    const Operand centred = mean ? g - SumOver(g, row_axes) / length : g;
    return in.Store(InShape((centred - h * along_h) * scale, input_shape), out.input);
  }

  Operand grad;
  Operand x;
  std::optional<Operand> mean;
  Operand rstd;
  std::optional<Operand> weight;
  AxisSet row_axes;
  AxisSet sharing_axes;  // Along which one weight serves.
};

std::optional<Operand> InShapeIfGiven(const Operand* x, const Dims& shape) {
  return x != nullptr ? std::optional(InShape(*x, shape)) : std::nullopt;
}

}  // namespace

Status PlanLayerNormBackward(Planner& /*plan*/, const LayerNormBackwardArguments& given) {
  const auto& [grad, x, sizes, mean, rstd, weight, bias, mask, dx, dweight, dbias] = given;
  LayerGradients out = {dx, dweight, dbias};
  Dims kept;
  FOOTHILL_TRY(out.Choose(mask));
  FOOTHILL_TRY(ResolveLastAxes(x, "`normalizedShape`", sizes, kept));
  const int first = x.rank() - static_cast<int>(sizes.size());
  const Dims row = Part(x.shape, first, x.rank());
  FOOTHILL_TRY(CheckShape(grad, x.shape));
  FOOTHILL_TRY(CheckShapes({weight, bias}, row));
  FOOTHILL_TRY(CheckShapes({&mean, &rstd}, kept));
  const AxisSet outer = AxesBetween(0, first);
  return NormedRows{grad, x, mean, rstd, InShapeIfGiven(weight, row), ~outer, outer}.StoreGradients(
      out, x.shape, row);
}

Status PlanGroupNormBackward(Planner& /*plan*/, const GroupNormBackwardArguments& given) {
  const auto& [grad, x, mean, rstd, gamma, items, channels, area, groups, mask, dx, dgamma, dbeta] =
      given;
  LayerGradients out = {dx, dgamma, dbeta};
  FOOTHILL_TRY(out.Choose(mask, "gradGamma", "gradBeta"));
  FOOTHILL_TRY(CheckGroups(x, {items, channels, area}, groups));
  FOOTHILL_TRY(CheckShape(grad, x.shape));
  FOOTHILL_TRY(CheckShapes({gamma}, {channels}));
  FOOTHILL_TRY(CheckShapes({&mean, &rstd}, {items, groups}));
  const Dims split = {items, groups, channels / groups, area};
  const Dims kept = {items, groups, 1, 1};
  const NormedRows rows = {InShape(grad, split),
                           InShape(x, split),
                           InShape(mean, kept),
                           InShape(rstd, kept),
                           InShapeIfGiven(gamma, {groups, split[2], 1}),
                           AxesBetween(2, 4),
                           ~AxesBetween(1, 3)};
  return rows.StoreGradients(out, x.shape, {channels});
}

Status PlanRmsNormGrad(Planner& /*plan*/, const RmsNormGradArguments& given) {
  const auto& [dy, x, rstd, gamma, dx, dgamma] = given;
  Dims kept;
  FOOTHILL_TRY(ResolveLastAxes(x, "the shape of `gamma`", gamma.shape, kept));
  FOOTHILL_TRY(CheckShape(dy, x.shape));
  FOOTHILL_TRY(CheckCount(rstd, SaturatedCount(kept)));
  const AxisSet outer = AxesBetween(0, x.rank() - gamma.rank());
  return NormedRows{dy, x, {}, InShape(rstd, kept), InWidened(gamma), ~outer, outer}.StoreGradients(
      {&dx, &dgamma, nullptr}, x.shape, gamma.shape);
}

}  // namespace foothill::ops
