// The operators that give `self` with selected elements updated. Indices are checked first, so
// that an error leaves `out` as it was.
#include "ops/index/combine.h"
#include "ops/index/declarations.h"
#include "ops/index/index_rules.h"
#include "ops/index/subscripts.h"

namespace foothill::ops {
namespace {

Status ExpectUpdated(ArrayCall& call) {
  call.AllowInPlace();
  call.RunEvenIfEmpty();
  return call.Expect(call["out"], call["self"].shape, call["self"].dtype, Layout::kAnyStrides);
}

/// Makes `out` equal to `self`, and returns it. Nothing may be refused after this.
const View& StartFromSelf(const Tensors& t) {
  CopyView(t["self"], t["out"]);
  return t["out"];
}

Status PlanScatterBy(ArrayCall& call, Update update, bool includes_self) {
  const NamedView& src = call["src"];
  int axis = 0;
  FOOTHILL_TRY(ResolveDim(call, axis));
  FOOTHILL_TRY(CheckIndexFits(call["index"], call["self"], axis));
  if (src.rank() > 0) FOOTHILL_TRY(CheckIndexFits(call["index"], src));
  FOOTHILL_TRY(ExpectUpdated(call));
  return call.Then([=](Tensors& t) -> Status {
    CheckedIndex index;
    FOOTHILL_TRY(
        CheckIndex(t["index"], t["self"].AtLeast1D().shape[axis], Negatives::kRefused, index));
    const View table = StartFromSelf(t).AtLeast1D();
    if (index.count() == 0) return {};
    index = index.Shown(index.AtLeast1D());
    View values = t["src"];
    if (values.rank() > 0) values.shape = index.shape;
    Combine(SelectAlong(table, axis, index), {update, includes_self}, values);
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
    CheckedIndex index;
    FOOTHILL_TRY(CheckIndex(t["index"], self.shape[axis], Negatives::kRefused, index));
    Combine(SelectSlices(StartFromSelf(t).AtLeast1D(), axis, index.Shown(index.AtLeast1D())),
            {.update = update, .factor = alpha}, t["source"]);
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
  const std::span<const int64_t> given = call.Integers("index");
  const auto values = std::make_shared<Array>(DType::kInt64, Dims{std::ssize(given)});
  std::ranges::copy(given, values->As<int64_t>());
  NamedView listed("index", "index");
  static_cast<View&>(listed) = *values;
  CheckedIndex index;
  FOOTHILL_TRY(
      CheckIndex(listed, call["self"].AtLeast1D().shape[axis], Negatives::kFromEnd, index));
  FOOTHILL_TRY(ExpectUpdated(call));
  return call.Then([=](Tensors& t) {
    Combine(SelectSlices(StartFromSelf(t).AtLeast1D(), axis, index.Shown(*values)), {}, t["value"]);
  });
}

Status PlanPut(ArrayCall& call) {
  if (call["source"].count() != call["index"].count()) {
    return InvalidParam("{} must have as many elements as {}", call["source"].Describe(),
                        call["index"].Describe());
  }
  FOOTHILL_TRY(ExpectUpdated(call));
  return call.Then([update = AddIf(call.Flag("accumulate"))](Tensors& t) -> Status {
    CheckedIndex index;
    FOOTHILL_TRY(CheckIndex(t["index"], t["self"].count(), Negatives::kFromEnd, index));
    View values = t["source"];
    Array packed;
    if (values.shape != index.shape) {
      packed = Array::Dense(values, values.dtype);
      values = packed.Reshaped(index.shape);
    }
    Combine(SelectElements(StartFromSelf(t), index), {update}, values);
    return {};
  });
}

Status PlanIndexPut(ArrayCall& call) {
  Subscripts subscripts;
  FOOTHILL_TRY(subscripts.Resolve(call));
  FOOTHILL_TRY(CheckBroadcastsTo(call["values"], subscripts.ShapeLike(call["values"].shape)));
  if (SaturatedCount(subscripts.shape()) > kMaxViewBytes) {
    return InvalidParam("`indices` must select at most 2^56 elements, but select shape {}",
                        ToString(subscripts.shape()));
  }
  FOOTHILL_TRY(ExpectUpdated(call));
  return call.Then([subscripts, update = AddIf(call.Flag("accumulate"))](Tensors& t) -> Status {
    Subscripted found;
    FOOTHILL_TRY(subscripts.Read(t, found));
    FOOTHILL_TRY(CheckBroadcastsTo(t["values"], found.shape()));
    // A sum of half types may store elements again that it does not change, so its parts take
    // turns.
    const bool in_parallel = update == Update::kOverwrite;
    found.ForEachPart(
        StartFromSelf(t), t["values"], in_parallel,
        [&](const Selection& part, const View& values) { Combine(part, {update}, values); });
    return {};
  });
}

Status PlanMaskedScatter(ArrayCall& call) {
  FOOTHILL_TRY(CheckBroadcastsTo(call["mask"], call["self"].shape));
  FOOTHILL_TRY(ExpectUpdated(call));
  return call.Then([](Tensors& t) -> Status {
    const NamedView& source = t["source"];
    const Hits hits(t["mask"].BroadcastTo(t["self"].shape));
    if (source.count() < hits.count()) {
      return InvalidParam("{} must have at least {} elements, one for each that `mask` selects",
                          source.Describe(), hits.count());
    }
    const View& table = StartFromSelf(t);
    hits.ForEachBlock([&](const CheckedIndex& positions, int64_t first) {
      Combine(SelectElements(table, positions), {},
              DenseRange(source, first, positions.count(), table.dtype));
    });
    return {};
  });
}

}  // namespace foothill::ops
