#include "api/acltensor/operation.h"

#include <algorithm>

#include "api/data_types.h"
#include "api/signature.h"
#include "api/tensor.h"
#include "engine/fusion/fused_plan.h"

namespace foothill::api {
namespace {

std::string ModeToString(int32_t mode) {
  const bool is_letter = (mode >= 'a' && mode <= 'z') || (mode >= 'A' && mode <= 'Z');
  return is_letter ? fmt::format("'{}'", static_cast<char>(mode)) : std::to_string(mode);
}

Status CheckDistinct(const LabelledTensor& tensor) {
  for (const int32_t mode : tensor.modes) {
    if (std::ranges::count(tensor.modes, mode) == 1) continue;
    return InvalidParam("`{}` must not repeat a mode, but repeats {}", tensor.mode_name,
                        ModeToString(mode));
  }
  return {};
}

/// Replaces `value` by `op(value, operand)`. Add and Sub get an `alpha` of 1.
Status Combine(Expression& expression, const char* op, ValueId& value, ValueId operand) {
  ValueId arguments[] = {value, operand, kNoValue};
  const size_t count = FindSignature(op)->parameters.size();
  if (count == 3) FOOTHILL_TRY(expression.AddScalar(Scalar::Of(1), arguments[2]));
  return ApplyByName(expression, op, {arguments, count}, value);
}

Status CombineWithScalar(Expression& expression, const char* op, ValueId& value, Scalar scalar) {
  if (FindSignature(op) == nullptr) {
    return Fail(Fault::kUnsupported, "this needs the operator {}, which is not built", op);
  }
  ValueId operand = kNoValue;
  FOOTHILL_TRY(expression.AddScalar(scalar, operand));
  return Combine(expression, op, value, operand);
}

}  // namespace

Status Operation::SetOutput(const LabelledTensor& out, const char* name, DType compute) {
  FOOTHILL_TRY(CheckDistinct(out));
  FOOTHILL_TRY(CheckWritable(name, out.view));
  // Largest stride first, so that a dense tensor is row-major whatever the order of its modes.
  InlineVector<int, kMaxRank> order;
  for (int axis = 0; axis < out.view.rank(); ++axis) order.push_back(axis);
  order.sort([&](int a, int b) { return out.view.strides[a] > out.view.strides[b]; });
  out_ = {nullptr, out.view.dtype, {}, {}};
  for (const int axis : order) {
    modes_.push_back(out.modes[axis]);
    out_.shape.push_back(out.view.shape[axis]);
    out_.strides.push_back(out.view.strides[axis]);
  }
  out_name_ = name;
  out_mode_name_ = out.mode_name;
  compute_ = compute;
  return {};
}

Status Operation::AddInput(const LabelledTensor& input, const char* unary, const char* binary) {
  FOOTHILL_TRY(CheckDistinct(input));
  View view{nullptr, input.view.dtype, out_.shape, out_.shape};
  std::ranges::fill(view.shape, 1);
  for (int own = 0; own < input.view.rank(); ++own) {
    const int32_t mode = input.modes[own];
    const auto axis = static_cast<int>(std::ranges::find(modes_, mode) - modes_.begin());
    if (axis == modes_.size()) {
      return InvalidParam("`{}` must have only modes of `{}`, but has {}", input.mode_name,
                          out_mode_name_, ModeToString(mode));
    }
    if (input.view.shape[own] != out_.shape[axis]) {
      return InvalidParam("mode {} of `{}` must have extent {}, as in `{}`, but has {}",
                          ModeToString(mode), input.mode_name, out_.shape[axis], out_mode_name_,
                          input.view.shape[own]);
    }
    view.shape[axis] = input.view.shape[own];
    view.strides[axis] = input.view.strides[own];
  }
  terms_.push_back({view, unary, binary});
  return {};
}

bool Operation::NeedsNoCasts(std::span<const double> scales) const {
  const auto is_plain = [&](const Term& term) {
    return term.unary == nullptr && term.view.dtype == out_.dtype;
  };
  return inputs() <= 2 && Widened(out_.dtype) == compute_ &&
         std::ranges::all_of(terms_, is_plain) && std::ranges::count(scales, 1) == inputs();
}

Status Operation::Run(std::span<const ScaledData> inputs, void* out, Engine engine) const {
  InlineVector<double, 3> scales;
  for (const ScaledData& input : inputs) {
    FOOTHILL_TRY(CheckNotNull(input.scale, input.scale_name));
    scales.push_back(Scalar(input.scale, compute_).number().re);
  }
  const bool casts = !NeedsNoCasts(scales);

  Expression expression;
  const auto add_term = [&](int i, ValueId& value) -> Status {
    if (scales[i] == 0) return expression.AddScalar(Scalar::Of(0.0), value);
    View view = terms_[i].view;
    FOOTHILL_TRY(BindData(inputs[i].data_name, const_cast<void*>(inputs[i].data), 0, view));
    FOOTHILL_TRY(expression.AddTensor(view, value));
    if (casts && view.dtype != compute_) {
      const Scalar dtype = Scalar::Of<int32_t>(ToDataType(compute_));
      FOOTHILL_TRY(CombineWithScalar(expression, "Cast", value, dtype));
    }
    if (terms_[i].unary != nullptr) {
      FOOTHILL_TRY(ApplyByName(expression, terms_[i].unary, std::array{value}, value));
    }
    if (scales[i] == 1) return {};
    return CombineWithScalar(expression, "Mul", value, Scalar::Of(scales[i]));
  };
  ValueId result = kNoValue;
  FOOTHILL_TRY(add_term(0, result));
  for (int i = 1; i < terms_.size(); ++i) {
    ValueId next = kNoValue;
    FOOTHILL_TRY(add_term(i, next));
    FOOTHILL_TRY(Combine(expression, terms_[i].binary, result, next));
  }
  View view = out_;
  FOOTHILL_TRY(BindData(out_name_, out, 0, view));
  FOOTHILL_TRY(expression.AddOutput({result, view, out_name_}));

  FusedPlan plan(std::move(expression));
  FOOTHILL_TRY(plan.Prepare(engine));
  return plan.Run();
}

std::vector<hostcheck::Access> Operation::Accesses(std::span<const ScaledData> inputs,
                                                   void* out) const {
  std::vector<hostcheck::Access> accesses;
  const auto add = [&](const char* name, View view, const void* data, bool writes) {
    view.data = static_cast<std::byte*>(const_cast<void*>(data));
    accesses.push_back({fmt::format("`{}`", name), view, data, writes});
  };
  for (int i = 0; const ScaledData& input : inputs) {
    const View& view = terms_[i++].view;
    if (input.scale == nullptr || Scalar(input.scale, compute_).number().re == 0) continue;
    add(input.data_name, view, input.data, false);
  }
  add(out_name_, out_, out, true);
  return accesses;
}

}  // namespace foothill::api
