#include "op_api/l0_layout.h"

#include "aicore/host/kernel_solution.h"
#include "api/data_types.h"
#include "api/op_api/l0.h"
#include "op_api/l0_math.h"

namespace foothill::api {
namespace {

using Sizes = std::vector<int64_t>;

Status ReadSizes(const aclIntArray* array, const char* name, Sizes& sizes) {
  IntArray* found = nullptr;
  FOOTHILL_TRY(Lookup(array, name, found));
  sizes = found->items;
  return {};
}

Status ReadSizes(const aclTensor* tensor, const char* name, Sizes& sizes) {
  return ReadIntegers(tensor, name, sizes);
}

template <class Given>
Status ReadDims(const Given* given, const char* name, std::optional<int> rank, Dims& dims) {
  Sizes sizes;
  FOOTHILL_TRY(ReadSizes(given, name, sizes));
  if (rank ? std::ssize(sizes) != *rank : sizes.size() > kMaxRank) {
    return InvalidParam("`{}` must have {}{} items, but is {}", name, rank ? "" : "at most ",
                        rank.value_or(kMaxRank), ToString(sizes));
  }
  for (const int64_t size : sizes) dims.push_back(size);
  return {};
}

Status CopyInto(Draft& draft, const Snapshot& from, const aclTensor* y, const aclTensor*& result) {
  Snapshot to;
  FOOTHILL_TRY(TakeSnapshot(y, "y", to));
  const bool is_one = from.view.count() == 1 && to.view.count() == 1;
  if (from.view.dtype != to.view.dtype || (from.view.shape != to.view.shape && !is_one)) {
    return InvalidParam("`y` must be {} of shape {}, as its source is, but is {} of shape {}",
                        NameOf(from.view.dtype), ToString(from.view.shape), NameOf(to.view.dtype),
                        ToString(to.view.shape));
  }
  result = y;
  Snapshot source = from;
  if (is_one) source.view = source.view.Reshaped(to.view.shape);
  return QueueCopy(draft, source, to);
}

/// `y` may be null, for a new result.
Status Deliver(Draft& draft, const Snapshot& from, const aclTensor* x, const aclTensor* y,
               const aclTensor*& result) {
  if (y != nullptr) return CopyInto(draft, from, y, result);
  return CopyToNew(draft, from, from.view.shape, from.view.dtype, x->GetViewFormat(), result);
}

template <class Given>
const aclTensor* Transposed(const aclTensor* x, const aclTensor* y, const Given* perm,
                            aclOpExecutor* executor) {
  return TensorCall("l0op::Transpose", executor, [&](Draft& draft, const aclTensor*& result) {
    Snapshot from;
    Dims order;
    FOOTHILL_TRY(TakeDense(x, from));
    const int rank = from.view.rank();
    FOOTHILL_TRY(ReadDims(perm, "perm", rank, order));
    AxisSet seen;
    for (int64_t& axis : order) {
      axis += axis < 0 ? rank : 0;
      if (axis < 0 || axis >= rank || seen[axis])
        return InvalidParam("`perm` must name each axis once, but is {}", ToString(order));
      seen.set(axis);
    }
    from.view = from.view.Permuted(order);
    return Deliver(draft, from, x, y, result);
  });
}

/// `sizes` indices of each axis, from `offsets` on.
void Narrow(Snapshot& tensor, const Dims& offsets, const Dims& sizes) {
  for (int axis = 0; axis < sizes.size() && ElementCount(sizes) > 0; ++axis) {
    tensor.offset_bytes += offsets[axis] * tensor.view.strides[axis] * SizeOf(tensor.view.dtype);
  }
  tensor.view.shape = sizes;
}

template <class Given>
const aclTensor* Sliced(const aclTensor* x, const aclTensor* y, const Given* offsets,
                        const Given* sizes, aclOpExecutor* executor) {
  return TensorCall("l0op::Slice", executor, [&](Draft& draft, const aclTensor*& result) {
    Snapshot from;
    Dims first;
    Dims count;
    FOOTHILL_TRY(TakeDense(x, from));
    FOOTHILL_TRY(ReadDims(offsets, "offsets", from.view.rank(), first));
    FOOTHILL_TRY(ReadDims(sizes, "sizes", from.view.rank(), count));
    for (int axis = 0; const int64_t size : from.view.shape) {
      if (count[axis] == -1 && first[axis] >= 0) count[axis] = size - first[axis];
      if (first[axis] < 0 || count[axis] < 0 || count[axis] > size - first[axis]) {
        return InvalidParam("`offsets` and `sizes` must stay within shape {}, but are {} and {}",
                            ToString(from.view.shape), ToString(first), ToString(count));
      }
      ++axis;
    }
    Narrow(from, first, count);
    return Deliver(draft, from, x, y, result);
  });
}

const aclTensor* Broadcasted(const char* function, const aclTensor* x, const aclIntArray* shape,
                             aclOpExecutor* executor) {
  return TensorCall(function, executor, [&](Draft& draft, const aclTensor*& result) {
    Snapshot from;
    Dims wanted;
    FOOTHILL_TRY(TakeDense(x, from));
    FOOTHILL_TRY(ReadDims(shape, "shape", {}, wanted));
    if (from.view.count() == 1) from.view = from.view.Reshaped({});
    if (Broadcast(from.view.shape, wanted) != wanted) {
      return InvalidParam("`shape` must be one that {} broadcasts to, but is {}",
                          ToString(from.view.shape), ToString(wanted));
    }
    return CopyToNew(draft, from, wanted, from.view.dtype, x->GetViewFormat(), result);
  });
}

}  // namespace
}  // namespace foothill::api

namespace l0op {

using namespace foothill;
using namespace foothill::api;

const aclTensor* Contiguous(const aclTensor* x, aclOpExecutor* executor) {
  return TensorCall("l0op::Contiguous", executor, [&](Draft& draft, const aclTensor*& result) {
    Snapshot from;
    FOOTHILL_TRY(TakeSnapshot(x, "x", from, true));
    result = x;
    return op::IsContiguous(x) ? Status() : Deliver(draft, from, x, nullptr, result);
  });
}

const aclTensor* ViewCopy(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor) {
  return TensorCall("l0op::ViewCopy", executor, [&](Draft& draft, const aclTensor*& result) {
    Snapshot from;
    FOOTHILL_TRY(TakeSnapshot(x, "x", from, x == y));
    result = y;
    return x == y ? Status() : CopyInto(draft, from, y, result);
  });
}

const aclTensor* Cast(const aclTensor* x, op::DataType type, aclOpExecutor* executor) {
  return TensorCall("l0op::Cast", executor, [&](Draft& draft, const aclTensor*& result) {
    FOOTHILL_TRY(CheckAlive<Tensor>(x, "x"));
    if (x->GetDataType() == type) return result = x, Status();
    Snapshot from;
    FOOTHILL_TRY(TakeDense(x, from));
    const std::optional<DType> dtype = ToDType(type);
    if (!dtype) return UnsupportedDataType("type", op::ToAclDataType(type));
    return CopyToNew(draft, from, from.view.shape, *dtype, x->GetViewFormat(), result);
  });
}

const aclTensor* Reshape(const aclTensor* x, const op::Shape& shape, aclOpExecutor* executor) {
  return TensorCall("l0op::Reshape", executor, [&](Draft& draft, const aclTensor*& result) {
    Snapshot from;
    FOOTHILL_TRY(TakeDense(x, from));
    op::Shape wanted = shape;
    for (size_t axis = 0; axis < wanted.GetDimNum(); ++axis) {
      if (wanted[axis] == -1 && wanted.GetShapeSize() < 0)
        wanted[axis] = x->Numel() / -std::max(wanted.GetShapeSize(), -INT64_MAX);
    }
    if (wanted.GetShapeSize() != x->Numel()) {
      return InvalidParam("`shape` must have the {} elements of `x`, but is {}", x->Numel(),
                          ToString(op::ToShapeVector(shape)));
    }
    model::TensorFacts facts = model::DenseFacts(wanted, x->GetDataType(), x->GetViewFormat());
    facts.offset = x->GetViewOffset();
    return draft.AddTensor(facts, from.store, result);
  });
}

const aclTensor* Reshape(const aclTensor* x, const aclIntArray* shape, aclOpExecutor* executor) {
  Dims sizes;
  const aclnnStatus status = DraftCall("l0op::Reshape", executor,
                                       [&](Draft&) { return ReadDims(shape, "shape", {}, sizes); });
  return status == ACLNN_SUCCESS ? Reshape(x, aicore::ToShape(sizes), executor) : nullptr;
}

const aclTensor* Transpose(const aclTensor* x, const aclIntArray* perm, aclOpExecutor* executor) {
  return Transposed(x, nullptr, perm, executor);
}

const aclTensor* Transpose(const aclTensor* x, const aclTensor* y, const aclTensor* perm,
                           aclOpExecutor* executor) {
  return Transposed(x, y, perm, executor);
}

const aclTensor* Slice(const aclTensor* x, const aclIntArray* offsets, const aclIntArray* sizes,
                       aclOpExecutor* executor) {
  return Sliced(x, nullptr, offsets, sizes, executor);
}

const aclTensor* Slice(const aclTensor* x, const aclTensor* y, const aclTensor* offsets,
                       const aclTensor* sizes, aclOpExecutor* executor) {
  return Sliced(x, y, offsets, sizes, executor);
}

const aclTensor* Pad(const aclTensor* x, const aclTensor* paddings, aclOpExecutor* executor) {
  return TensorCall("l0op::Pad", executor, [&](Draft& draft, const aclTensor*& result) {
    Snapshot from;
    Sizes counts;
    FOOTHILL_TRY(TakeDense(x, from));
    FOOTHILL_TRY(ReadSizes(paddings, "paddings", counts));
    Dims shape = from.view.shape;
    if (std::ssize(counts) != int64_t{2} * shape.size() ||
        std::ranges::any_of(counts, [](int64_t n) { return n < 0; })) {
      return InvalidParam("`paddings` must have two counts for each axis of {}, but is {}",
                          ToString(shape), ToString(counts));
    }
    Dims before;
    for (size_t i = 0; int64_t & size : shape) {
      before.push_back(counts[i]);
      size = SaturatedSum(size, SaturatedSum(counts[i], counts[i + 1]));
      i += 2;
    }
    const Snapshot zero = {std::make_shared<Store>(Store{Store::Owner::kHost, nullptr}),
                           View::Contiguous(nullptr, DType::kUInt8, {}),
                           0,
                           nullptr,
                           {std::byte{0}}};
    Snapshot inner;
    FOOTHILL_TRY(CopyToNew(draft, zero, shape, from.view.dtype, x->GetViewFormat(), result));
    FOOTHILL_TRY(TakeSnapshot(result, "the result", inner));
    Narrow(inner, before, from.view.shape);
    return QueueCopy(draft, from, inner);
  });
}

const aclTensor* ReFormat(const aclTensor* x, op::Format format, aclOpExecutor* executor) {
  if (x == nullptr || op::IsPrivateFormat(format) || op::IsPrivateFormat(x->GetStorageFormat())) {
    LogError("`x` must be a tensor, and both formats must be ND or only label axes, but are not");
    return nullptr;
  }
  model::TensorFacts facts = model::FactsOfTensor(x);
  facts.view_format = facts.storage_format = facts.original_format = format;
  if (executor != nullptr) return model::NewView(executor, x, facts);
  model::SetFactsOfTensor(x, facts);
  return x;
}

const aclTensor* TransData(const aclTensor* x, op::Format format, int64_t /*groups*/,
                           aclOpExecutor* executor) {
  const op::Format own = x != nullptr ? x->GetStorageFormat() : format;
  if (own == format) return x;
  if (own == op::FORMAT_ND || format == op::FORMAT_ND) return ReFormat(x, format, executor);
  LogError("l0op::TransData: one of the formats must be ND, since Foothill reorders no axes here");
  return nullptr;
}

const aclTensor* BroadcastTo(const aclTensor* x, const aclIntArray* shape,
                             aclOpExecutor* executor) {
  return Broadcasted("l0op::BroadcastTo", x, shape, executor);
}

const aclTensor* Fill(const aclTensor* /*dims*/, const aclTensor* value, const aclIntArray* shape,
                      aclOpExecutor* executor) {
  return Broadcasted("l0op::Fill", value, shape, executor);
}

}  // namespace l0op
