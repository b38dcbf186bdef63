// The operators that give `self` with selected elements updated. Indices are checked first, so
// that an error leaves `out` as it was.
#include <limits>

#include "core/convert.h"
#include "ops/index/declarations.h"
#include "ops/index/subscripts.h"
#include "ops/index/transfer.h"

namespace foothill::ops {
namespace {

using Selector = std::function<Selection(const View& table)>;

Status ExpectUpdated(ArrayCall& call) {
  call.AllowInPlace();
  call.RunEvenIfEmpty();
  return call.Expect(call["out"], call["self"].shape, call["self"].dtype, Layout::kAnyStrides);
}

/// What leaves any value as it is, once it is converted to `dtype`.
Scalar IdentityOf(Update update, DType dtype) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  if (update == Update::kMax && dtype != DType::kBool) return Scalar::Of(-kInfinity);
  if (update == Update::kMin) return Scalar::Of(kInfinity);
  return Scalar::Of(update == Update::kMultiply ? 1.0 : -0.0);
}

void UpdateWith(const Selection& selection, Update update, const Scalar& value) {
  const Array element(selection.table.dtype, {});
  Fill(element, value);
  UpdateSelected(selection, update, element);
}

/// Integers round down. Both are contiguous.
void DivideByCounts(const View& table, const View& counts) {
  VisitElement(table.dtype, [&]<class T>(std::type_identity<T>) {
    for (int64_t i = 0; i < table.count(); ++i) {
      const int64_t count = counts.As<int64_t>()[i];
      T& x = table.As<T>()[i];
      if (count < 2) continue;
      if constexpr (std::is_unsigned_v<T>) {
        x = static_cast<T>(x / static_cast<uint64_t>(count));
      } else if constexpr (std::is_integral_v<T>) {
        x = static_cast<T>(x / count - (x % count < 0 ? 1 : 0));
      } else {
        const auto [re, im] = Convert<Complex<double>>(x);
        x = Convert<T>(Complex<double>{re / count, im / count});
      }
    }
  });
}

void Apply(const Tensors& t, const Selector& select, Update update, const View& values,
           bool includes_self = true) {
  const View out = t["out"].AtLeast1D();
  if (out.count() == 0) return;
  const DType dtype = update == Update::kOverwrite ? out.dtype : Widened(out.dtype);
  const Array typed = Array::Typed(values, dtype);
  const bool averages = update == Update::kMean;
  const Array counts(DType::kInt64, averages ? out.shape : Dims());
  const Array table =
      averages || dtype != out.dtype ? Array::StandIn(out, dtype) : Array::Typed(out, dtype);
  const Selection selection = select(table);
  CopyView(t["self"].AtLeast1D(), table);
  if (!includes_self) UpdateWith(selection, Update::kOverwrite, IdentityOf(update, dtype));
  UpdateSelected(selection, averages ? Update::kAdd : update, typed);
  if (averages) {
    Fill(counts, Scalar::Of(includes_self ? 1 : 0));
    UpdateWith(select(counts), Update::kAdd, Scalar::Of(1));
    DivideByCounts(table, counts);
  }
  CopyView(table, out);
}

Status PlanScatterBy(ArrayCall& call, Update update, bool includes_self) {
  const NamedView& src = call["src"];
  int axis = 0;
  FOOTHILL_TRY(ResolveDim(call, axis));
  FOOTHILL_TRY(CheckIndexFits(call["index"], call["self"], axis));
  if (src.rank() > 0) FOOTHILL_TRY(CheckIndexFits(call["index"], src));
  FOOTHILL_TRY(ExpectUpdated(call));
  return call.Then([=](Tensors& t) -> Status {
    Array index;
    FOOTHILL_TRY(
        ReadIndices(t["index"], t["self"].AtLeast1D().shape[axis], Negatives::kRefused, index));
    if (index.count() == 0) return CopyView(t["self"], t["out"]), Status();
    View values = t["src"];
    if (values.rank() > 0) values.shape = index.AtLeast1D().shape;
    const auto select = [&](const View& table) {
      return SelectAlong(table, axis, index.AtLeast1D());
    };
    Apply(t, select, update, values, includes_self);
    return {};
  });
}

Status ResolveUpdate(const ArrayCall& call, Update last, Update& update) {
  const int64_t reduce = call.Integer("reduce");
  if (reduce < 0 || reduce > static_cast<int>(last)) {
    return InvalidParam("`reduce` must be in [0, {}], but is {}", static_cast<int>(last), reduce);
  }
  update = static_cast<Update>(reduce);
  const DType dtype = call["self"].dtype;
  if (!IsComplex(dtype) || (update != Update::kMax && update != Update::kMin)) return {};
  return InvalidParam("`self` must have a real dtype for a maximum or a minimum, but has {}",
                      NameOf(dtype));
}

/// `values` times `factor`, as `dtype`, which is no half type.
Array Scaled(const View& values, const Scalar& factor, DType dtype) {
  if (factor.number().re == 1 && factor.number().im == 0) return Array::Typed(values, dtype);
  Array scaled = Array::Copy(values, dtype);
  int64_t zero = 0;
  const View offsets = View::Contiguous(&zero, DType::kInt64, {}).BroadcastTo(values.shape);
  UpdateWith({scaled, offsets, 0, {}}, Update::kMultiply, factor);
  return scaled;
}

Status PlanSlicesUpdate(ArrayCall& call, Update update, const Scalar& alpha) {
  const NamedView& source = call["source"];
  int axis = 0;
  FOOTHILL_TRY(ResolveDim(call, axis));
  FOOTHILL_TRY(CheckRank(call["index"], 0, 1));
  Dims shape = call["self"].AtLeast1D().shape;
  shape[axis] = call["index"].count();
  if (source.AtLeast1D().shape != shape) {
    return InvalidParam("{} must have shape {}, with a slice for each of `index`",
                        source.Describe(), ToString(shape));
  }
  FOOTHILL_TRY(ExpectUpdated(call));
  return call.Then([=](Tensors& t) -> Status {
    const View self = t["self"].AtLeast1D();
    Array index;
    FOOTHILL_TRY(ReadIndices(t["index"], self.shape[axis], Negatives::kRefused, index));
    const DType dtype = update == Update::kAdd ? Widened(self.dtype) : self.dtype;
    const auto select = [&](const View& table) {
      return SelectSlices(table, axis, index.AtLeast1D());
    };
    Apply(t, select, update, Scaled(t["source"], alpha, dtype));
    return {};
  });
}

Update AddIf(bool accumulates) { return accumulates ? Update::kAdd : Update::kOverwrite; }

}  // namespace

Status PlanScatter(ArrayCall& call) {
  Update update{};
  FOOTHILL_TRY(ResolveUpdate(call, Update::kMultiply, update));
  return PlanScatterBy(call, update, true);
}

Status PlanScatterAdd(ArrayCall& call) { return PlanScatterBy(call, Update::kAdd, true); }

Status PlanScatterReduce(ArrayCall& call) {
  Update update{};
  FOOTHILL_TRY(ResolveUpdate(call, Update::kMean, update));
  return PlanScatterBy(call, update, call.Flag("includeSelf"));
}

Status PlanIndexAdd(ArrayCall& call) {
  const Scalar& alpha = call.Number("alpha");
  const DType dtype = call["self"].dtype;
  if (IsIntegral(dtype) ? !alpha.IsWhole() : !IsComplex(dtype) && alpha.number().im != 0) {
    return InvalidParam("`alpha` must be {}, since `self` has dtype {}, but is {}",
                        IsIntegral(dtype) ? "a whole number" : "real", NameOf(dtype),
                        ToString(alpha));
  }
  const bool wraps = IsIntegral(dtype) && !IsIntegral(alpha.dtype());
  return PlanSlicesUpdate(call, Update::kAdd,
                          wraps ? Scalar::Of(static_cast<int64_t>(alpha.number().re)) : alpha);
}

Status PlanIndexCopy(ArrayCall& call) {
  return PlanSlicesUpdate(call, Update::kOverwrite, Scalar::Of(1));
}

Status PlanIndexFill(ArrayCall& call) {
  int axis = 0;
  FOOTHILL_TRY(ResolveDim(call, axis));
  std::vector<int64_t> values(call.Integers("index").begin(), call.Integers("index").end());
  NamedView listed("index", "index");
  static_cast<View&>(listed) = View::Contiguous(values.data(), DType::kInt64, {std::ssize(values)});
  Array checked;
  FOOTHILL_TRY(
      ReadIndices(listed, call["self"].AtLeast1D().shape[axis], Negatives::kFromEnd, checked));
  const auto index = std::make_shared<Array>(Array::Copy(checked, DType::kInt64));
  FOOTHILL_TRY(ExpectUpdated(call));
  return call.Then([=](Tensors& t) {
    const auto select = [&](const View& table) { return SelectSlices(table, axis, *index); };
    Apply(t, select, Update::kOverwrite, t["value"]);
  });
}

Status PlanPut(ArrayCall& call) {
  if (call["source"].count() != call["index"].count()) {
    return InvalidParam("{} must have as many elements as {}", call["source"].Describe(),
                        call["index"].Describe());
  }
  FOOTHILL_TRY(ExpectUpdated(call));
  return call.Then([update = AddIf(call.Flag("accumulate"))](Tensors& t) -> Status {
    Array index;
    FOOTHILL_TRY(ReadIndices(t["index"], t["self"].count(), Negatives::kFromEnd, index));
    const auto select = [&](const View& table) { return SelectElements(table, index); };
    Apply(t, select, update, Array::Dense(t["source"], t["source"].dtype).Reshaped(index.shape));
    return {};
  });
}

Status PlanIndexPut(ArrayCall& call) {
  Subscripts subscripts;
  FOOTHILL_TRY(subscripts.Resolve(call));
  FOOTHILL_TRY(CheckBroadcastsTo(call["values"], subscripts.shape()));
  if (SaturatedCount(subscripts.shape()) > kMaxViewBytes) {
    return InvalidParam("`indices` must select at most 2^56 elements, but select shape {}",
                        ToString(subscripts.shape()));
  }
  FOOTHILL_TRY(ExpectUpdated(call));
  return call.Then([subscripts, update = AddIf(call.Flag("accumulate"))](Tensors& t) -> Status {
    std::vector<Array> memory;
    std::vector<AxisIndex> indices;
    FOOTHILL_TRY(subscripts.Read(t, memory, indices));
    const auto select = [&](const View& table) { return subscripts.In(table, indices); };
    Apply(t, select, update, t["values"]);
    return {};
  });
}

Status PlanMaskedScatter(ArrayCall& call) {
  FOOTHILL_TRY(CheckBroadcastsTo(call["mask"], call["self"].shape));
  FOOTHILL_TRY(ExpectUpdated(call));
  return call.Then([](Tensors& t) -> Status {
    const NamedView& source = t["source"];
    const Array positions = PositionsOf(t["mask"].BroadcastTo(t["self"].shape));
    if (source.count() < positions.count()) {
      return InvalidParam("{} must have at least {} elements, one for each that `mask` selects",
                          source.Describe(), positions.count());
    }
    const auto select = [&](const View& table) { return SelectElements(table, positions); };
    Apply(t, select, Update::kOverwrite,
          Array::Dense(source, source.dtype).Reshaped(positions.shape));
    return {};
  });
}

}  // namespace foothill::ops
