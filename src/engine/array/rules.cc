#include "engine/array/rules.h"

#include <cmath>

#include "core/promotion.h"
#include "engine/checks.h"

namespace foothill {
namespace {

void Include(Promotion& promotion, const NamedView& view) {
  view.is_scalar ? promotion.AddScalar(view.dtype) : promotion.AddTensor(view.dtype, view.rank());
}

}  // namespace

Status ResolveAxis(const char* name, int64_t dim, const NamedView& view, int& axis, int added) {
  const int rank = std::max(view.rank() + added, 1);
  if (dim < -rank || dim >= rank) {
    return InvalidParam("`{}` must be in [{}, {}] for {}, but is {}", name, -rank, rank - 1,
                        view.Describe(), dim);
  }
  axis = static_cast<int>(dim < 0 ? dim + rank : dim);
  return {};
}

Status ResolveDim(const ArrayCall& call, int& axis) {
  const Scalar& dim = call.Number("dim");
  if (!IsIntegral(dim.dtype()) || (dim.dtype() == DType::kUInt64 && dim.integer() < 0)) {
    return InvalidParam("`dim` must be an integer of INT64, but is {} of dtype {}", ToString(dim),
                        NameOf(dim.dtype()));
  }
  return ResolveAxis("dim", dim.integer(), call["self"], axis);
}

Status ResolveAxes(const char* name, std::span<const int64_t> dims, const NamedView& view,
                   Dims& axes) {
  for (const int64_t dim : dims) {
    int axis = 0;
    FOOTHILL_TRY(ResolveAxis(name, dim, view, axis));
    if (std::ranges::count(axes, axis) > 0) {
      return InvalidParam("`{}` must name each axis once, but names axis {} of {} twice", name,
                          axis, view.Describe());
    }
    axes.push_back(axis);
  }
  return {};
}

Status ResolveReducedAxes(const ArrayCall& call, AxisSet& axes) {
  const Scalar* single = call.FindNumber("dim");
  const int64_t dim = single != nullptr ? single->integer() : 0;
  Dims listed;
  FOOTHILL_TRY(ResolveAxes("dim", single != nullptr ? std::span(&dim, 1) : call.Integers("dim"),
                           call["self"], listed));
  for (int axis = 0; axis < call["self"].rank(); ++axis) {
    axes[axis] = listed.empty() || std::ranges::count(listed, axis) > 0;
  }
  return {};
}

Dims ReducedShape(const ArrayCall& call, AxisSet axes) {
  const View& self = call["self"];
  const bool keeps = call.Flag("keepDim");
  Dims shape;
  for (int axis = 0; axis < self.rank(); ++axis) {
    if (!axes[axis] || keeps) shape.push_back(axes[axis] ? 1 : self.shape[axis]);
  }
  return shape;
}

Status CheckNotEmpty(const NamedView& view, AxisSet axes) {
  for (int axis = 0; axis < view.rank(); ++axis) {
    if (!axes[axis] || view.shape[axis] > 0) continue;
    return InvalidParam("{} must have an element to choose along axis {}, but its shape is {}",
                        view.Label(), axis, ToString(view.shape));
  }
  return {};
}

Status CheckDType(const NamedView& view, DTypeSet dtypes) {
  if (dtypes.contains(view.dtype)) return {};
  return InvalidParam("{} must have dtype {}, but has {}", view.Label(), ToString(dtypes),
                      NameOf(view.dtype));
}

Status CheckRank(const NamedView& view, int least, int most) {
  if (view.rank() >= least && view.rank() <= most) return {};
  const std::string ranks =
      least == most ? std::to_string(least) : fmt::format("{} to {}", least, most);
  return InvalidParam("{} must have rank {}, but has shape {}", view.Label(), ranks,
                      ToString(view.shape));
}

Status CheckBroadcastsTo(const NamedView& view, const Dims& shape) {
  if (Broadcast(view.shape, shape) == shape) return {};
  return InvalidParam("{} must broadcast to shape {}, but has shape {}", view.Label(),
                      ToString(shape), ToString(view.shape));
}

Status CheckAtLeast(const char* name, int64_t value, int64_t least) {
  if (value >= least) return {};
  return InvalidParam("`{}` must be {} or more, but is {}", name, least, value);
}

Status CheckCoversAxes(const char* name, std::span<const int64_t> items, const NamedView& view) {
  if (std::ssize(items) >= view.rank() && items.size() <= kMaxRank) return {};
  return InvalidParam("`{}` must have {} to {} items for {}, but has {}", name, view.rank(),
                      kMaxRank, view.Describe(), items.size());
}

Status ResolveReal(const ArrayCall& call, const char* name, double& value) {
  const Scalar& given = call.Number(name);
  value = given.number().re;
  if (given.number().im == 0 && !std::isnan(value)) return {};
  return InvalidParam("`{}` must be a real number, but is {}", name, ToString(given));
}

Status ResolveList(const ArrayCall& call, const char* key, std::span<const NamedView>& list) {
  list = call.tensors.List(key);
  return list.empty() ? InvalidParam("`{}` must have at least 1 tensor, but has 0", key) : Status();
}

DType CommonDType(std::span<const NamedView> views) {
  Promotion promotion;
  for (const NamedView& view : views) Include(promotion, view);
  return promotion.Result();
}

DType CommonDType(const NamedView& a, const NamedView& b) {
  Promotion promotion;
  Include(promotion, a);
  Include(promotion, b);
  return promotion.Result();
}

Status ExpectIndices(ArrayCall& call, const NamedView& output, const Dims& shape, int64_t size,
                     Layout layout) {
  const bool holds =
      KindOf(output.dtype) == Kind::kInteger &&
      (size <= 0 || RangeOf(output.dtype).highest >= static_cast<uint64_t>(size - 1));
  if (output.is_open || holds) return call.Expect(output, shape, DType::kInt64, layout);
  return InvalidParam("{} must have an integer dtype that holds {}, but has {}", output.Label(),
                      std::max<int64_t>(size - 1, 0), NameOf(output.dtype));
}

DType FloatingDType(const ArrayCall& call, DType dtype, std::string_view key) {
  if (!IsIntegral(dtype)) return dtype;
  const DType output = call.DTypeOfOutput(key).value_or(DType::kFloat);
  return RealOf(output) == DType::kDouble ? DType::kDouble : DType::kFloat;
}

DType AccumulatedDType(const ArrayCall& call) {
  const DType own = call["self"].dtype;
  return call.dtype.value_or(IsIntegral(own) && own != DType::kUInt64 ? DType::kInt64 : own);
}

}  // namespace foothill
