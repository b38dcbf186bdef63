#include "ops/composite/checks.h"
#include "ops/composite/formulas.h"
#include "ops/composite/layer_gradients.h"
#include "ops/norm/declarations.h"
#include "ops/reduce/declarations.h"
#include "ops/roots/declarations.h"

namespace foothill::ops {
namespace {

/// The axes other than the channels'.
struct BatchAxes {
  /// `others` have a value for each channel.
  Status Resolve(const Operand& input, std::initializer_list<const Operand*> others) {
    FOOTHILL_TRY(CheckRank(input, 2, 5));
    for (int axis = 0; axis < input.rank(); ++axis) {
      if (axis == 1) continue;
      dims.push_back(axis);
      length *= static_cast<double>(input.shape[axis]);
    }
    channels = {input.shape[1]};
    return CheckShapes(others, channels);
  }

  Operand Spread(const Operand& x) const { return AlongChannels(x, dims.size() + 1); }
  Operand Total(const Operand& x) const { return apply::ReduceSum(x, dims, false, {}); }

  Dims dims;
  Dims channels;
  double length = 1;
};

Status CheckState(const Output* state, const char* name) {
  FOOTHILL_TRY(CheckNotNull(state, name));
  if (state->is_open) return InvalidParam("{} must have values, but is open", state->Label());
  return CheckDType(*state, kBatchNormOperator.dtypes);
}

}  // namespace

Status PlanBatchNorm(Planner& plan, const BatchNormArguments& given) {
  const auto& [input, weight, bias, running_mean, running_var, is_training, momentum, eps, output,
               save_mean, save_variance] = given;
  BatchAxes batch;
  if (!is_training || running_mean != nullptr || running_var != nullptr) {
    FOOTHILL_TRY(CheckState(running_mean, "runningMean"));
    FOOTHILL_TRY(CheckState(running_var, "runningVar"));
  }
  const bool is_running = running_mean != nullptr && running_var != nullptr;
  FOOTHILL_TRY(batch.Resolve(input, {weight, bias, running_mean, running_var}));
  if (is_training && is_running && batch.length < 2) {
    return InvalidParam("{} must have 2 values or more in each channel, for a running variance",
                        input.Describe());
  }
  const Precision in{input.dtype};
  const DType wide = Widened(input.dtype);
  Output& mean = plan.Temporary(wide, batch.channels);
  Output& variance = plan.Temporary(wide, batch.channels);
  const Operand x = in(input);
  if (is_running && !is_training) {
    plan.Copy(*running_mean, mean);
    plan.Copy(*running_var, variance);
  } else {
    plan.Require(PlanVarMean(plan, {x, batch.dims, 0, false, variance, mean}));
  }
  const Operand scale = in.Times(apply::Rsqrt(variance + eps), weight);
  const Operand y = (x - batch.Spread(mean)) * batch.Spread(scale);
  FOOTHILL_TRY(in.Store(bias != nullptr ? y + in(batch.Spread(*bias)) : y, &output));
  FOOTHILL_TRY(Precision{wide}.Store(mean, save_mean));
  FOOTHILL_TRY(Precision{wide}.Store(variance, save_variance));
  if (!is_training || !is_running) return {};
  const Operand unbiased = variance * (batch.length / (batch.length - 1));
  FOOTHILL_TRY(
      plan.Store(InWidened(*running_mean) * (1 - momentum) + mean * momentum, *running_mean));
  return plan.Store(InWidened(*running_var) * (1 - momentum) + unbiased * momentum, *running_var);
}

Status PlanBatchNormBackward(Planner& /*plan*/, const BatchNormBackwardArguments& given) {
  const auto& [grad, input, weight, running_mean, running_var, save_mean, save_variance,
               is_training, eps, mask, dx, dweight, dbias] = given;
  LayerGradients out = {dx, dweight, dbias};
  FOOTHILL_TRY(out.Choose(mask));
  const Operand* const mean = is_training ? save_mean : running_mean;
  const Operand* const variance = is_training ? save_variance : running_var;
  FOOTHILL_TRY(CheckNotNull(mean, is_training ? "saveMean" : "runningMean"));
  FOOTHILL_TRY(CheckNotNull(variance, is_training ? "saveVariance" : "runningVar"));
  BatchAxes batch;
  FOOTHILL_TRY(batch.Resolve(input, {weight, mean, variance}));
  FOOTHILL_TRY(CheckShape(grad, input.shape));
  const Precision in{input.dtype};
  const Operand g = in(grad);
  const Operand rstd = apply::Rsqrt(in(*variance) + eps);
  const auto centred = [&, &x = input] { return in(x)-in(batch.Spread(*mean)); };
  const Operand along_h = batch.Total(g * centred()) * rstd;
  const Operand total = batch.Total(g);
  if (out.input != nullptr) {
    const Operand scale = batch.Spread(in.Times(rstd, weight));
    const Operand slope = batch.Spread(along_h * rstd / batch.length);
    const Operand level = batch.Spread(total / batch.length);
    FOOTHILL_TRY(in.Store((is_training ? g - level - centred() * slope : g) * scale, out.input));
  }
  const Precision of_weight{weight != nullptr ? weight->dtype : input.dtype};
  FOOTHILL_TRY(of_weight.Store(along_h, out.weight));
  return of_weight.Store(total, out.bias);
}

}  // namespace foothill::ops
