// Runs of equal values. Unique finds them after sorting.
#include "engine/array/compare.h"
#include "ops/sort/declarations.h"
#include "ops/sort/lines.h"

namespace foothill::ops {
namespace {

constexpr int64_t kFlattened = 1000;  // UniqueConsecutive's `dim` for no axis.

struct WantedRuns {
  bool inverse;
  bool counts;
};

Status ExpectRuns(ArrayCall& call, const Dims& values, const Dims& inverse, WantedRuns& wanted) {
  wanted = {call.Flag("returnInverse"), call.Flag("returnCounts")};
  const int64_t length = ElementCount(inverse);
  const auto expect = [&](const char* key, const Dims& shape, int64_t size) {
    const NamedView* output = call.tensors.Find(key);
    FOOTHILL_TRY(CheckNotNull(output, key));
    return ExpectIndices(call, *output, shape, size, Layout::kDelivered);
  };
  FOOTHILL_TRY(call.Expect(call["valuesOut"], values, call["self"].dtype, Layout::kDelivered));
  if (wanted.inverse) FOOTHILL_TRY(expect("inverseOut", inverse, length));
  return wanted.counts ? expect("countsOut", {length}, SaturatedSum(length, 1)) : Status();
}

/// Keeps the first of each run of equal slices along axis 0 of `slices`, which it owns, and
/// delivers the rest of the results. Slice i is element `origins[i]` of the inverse, or else i.
void KeepRuns(Array& slices, const int64_t* origins, const Dims& inverse_shape, WantedRuns wanted,
              Tensors& t) {
  const int64_t length = slices.shape[0];
  const int64_t width = length > 0 ? slices.count() / length : 0;
  const int64_t bytes = width * SizeOf(slices.dtype);
  const Equality equal = EqualityOf(slices.dtype);
  Array inverse(DType::kInt64, wanted.inverse ? inverse_shape : Dims());
  Array counts(DType::kInt64, {wanted.counts ? length : 0});
  int64_t runs = 0;
  for (int64_t i = 0; i < length; ++i) {
    const std::byte* slice = slices.data + i * bytes;
    if (runs == 0 || !equal(slice, slices.data + (runs - 1) * bytes, width)) {
      std::memmove(slices.data + runs * bytes, slice, bytes);
      if (wanted.counts) counts.As<int64_t>()[runs] = 0;
      ++runs;
    }
    if (wanted.counts) ++counts.As<int64_t>()[runs - 1];
    if (wanted.inverse) inverse.As<int64_t>()[origins != nullptr ? origins[i] : i] = runs - 1;
  }
  slices.shape[0] = counts.shape[0] = runs;
  if (wanted.inverse) t.Deliver("inverseOut", std::move(inverse));
  if (wanted.counts) t.Deliver("countsOut", std::move(counts));
}

}  // namespace

Status PlanUnique(ArrayCall& call) {
  WantedRuns wanted{};
  FOOTHILL_TRY(ExpectRuns(call, {call["self"].count()}, call["self"].shape, wanted));
  return call.Then([=](Tensors& t) {
    const View& self = t["self"];
    Array sorted(self.dtype, {self.count()});
    const Array origins(DType::kInt64, {wanted.inverse ? self.count() : 0});
    SortLines(Array::Dense(self, self.dtype).Flat(), {.count = self.count()}, &sorted,
              wanted.inverse ? &origins : nullptr);
    KeepRuns(sorted, origins.As<int64_t>(), self.shape, wanted, t);
    t.Deliver("valuesOut", std::move(sorted));
  });
}

Status PlanUniqueConsecutive(ArrayCall& call) {
  const NamedView& self = call["self"];
  int axis = 0;
  if (call.Integer("dim") != kFlattened) FOOTHILL_TRY(ResolveDim(call, axis));
  const bool flat = call.Integer("dim") == kFlattened || self.rank() == 0;
  if (!flat && self.count() == 0 && self.shape[axis] > 0) {
    return InvalidParam("{} must have slices that are not empty along `dim`, which is {}",
                        self.Describe(), call.Integer("dim"));
  }
  const Dims inverse = flat ? self.shape : Dims{self.shape[axis]};
  WantedRuns wanted{};
  FOOTHILL_TRY(ExpectRuns(call, flat ? Dims{self.count()} : self.shape, inverse, wanted));
  return call.Then([=](Tensors& t) {
    Array slices = Array::Copy(t["self"].AtLeast1D().Moved(axis, 0), t["self"].dtype);
    if (flat) slices.Show(slices.Flat());
    KeepRuns(slices, nullptr, inverse, wanted, t);
    slices.Show(slices.Moved(0, axis));
    t.Deliver("valuesOut", std::move(slices));
  });
}

}  // namespace foothill::ops
