// Runs of equal values. Unique finds them after sorting.
#include "engine/array/blocks.h"
#include "engine/array/compare.h"
#include "ops/sort/declarations.h"
#include "ops/sort/lines.h"
#include "ops/sort/narrow.h"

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

/// `kept` has the elements of `given` as slices along axis 0, or room for them. It is left with the
/// first of each run of equal ones, and the rest of the results are delivered. Slice i is element
/// `origins[i]` of the inverse, or else i.
void KeepRuns(const View& given, Array& kept, const int64_t* origins, const Dims& inverse_shape,
              WantedRuns wanted, Tensors& t) {
  const int64_t length = kept.shape[0];
  const int64_t width = length > 0 ? kept.count() / length : 0;
  const int64_t bytes = width * SizeOf(kept.dtype);
  const Equality equal = EqualityOf(kept.dtype);
  Array inverse(DType::kInt64, wanted.inverse ? inverse_shape : Dims());
  Array counts(DType::kInt64, {wanted.counts ? length : 0});
  int64_t runs = 0;
  const Slabs slabs(given.shape, std::max(kSlabElements, width));
  for (int64_t slab = 0, i = 0; slab < slabs.count(); ++slab) {
    const Array slices = Array::Dense(slabs.Of(given, slab), given.dtype);
    const std::byte* const end = slices.data + slices.count() * SizeOf(slices.dtype);
    for (const std::byte* slice = slices.data; slice != end; slice += bytes, ++i) {
      if (runs == 0 || !equal(slice, kept.data + (runs - 1) * bytes, width)) {
        std::memmove(kept.data + runs * bytes, slice, bytes);
        if (wanted.counts) counts.As<int64_t>()[runs] = 0;
        ++runs;
      }
      if (wanted.counts) ++counts.As<int64_t>()[runs - 1];
      if (wanted.inverse) inverse.As<int64_t>()[origins != nullptr ? origins[i] : i] = runs - 1;
    }
  }
  kept.shape[0] = counts.shape[0] = runs;
  if (wanted.inverse) t.Deliver("inverseOut", std::move(inverse));
  if (wanted.counts) t.Deliver("countsOut", std::move(counts));
}

void DeliverTally(const View& self, WantedRuns wanted, Tensors& t) {
  Array inverse(DType::kInt64, wanted.inverse ? self.shape : Dims());
  Tally tally = TallyOf(self, wanted.inverse ? inverse.As<int64_t>() : nullptr);
  if (wanted.inverse) t.Deliver("inverseOut", std::move(inverse));
  if (wanted.counts) t.Deliver("countsOut", std::move(tally.counts));
  t.Deliver("valuesOut", std::move(tally.values));
}

}  // namespace

Status PlanUnique(ArrayCall& call) {
  WantedRuns wanted{};
  FOOTHILL_TRY(ExpectRuns(call, {call["self"].count()}, call["self"].shape, wanted));
  return call.Then([=](Tensors& t) {
    const View& self = t["self"];
    if (IsCounted(self.dtype, self.count())) return DeliverTally(self, wanted, t);
    Array sorted(self.dtype, {self.count()});
    const Array origins(DType::kInt64, {wanted.inverse ? self.count() : 0});
    SortLines(Array::Dense(self, self.dtype).Flat(), {.count = self.count()}, &sorted,
              wanted.inverse ? &origins : nullptr);
    KeepRuns(sorted, sorted, origins.As<int64_t>(), self.shape, wanted, t);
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
    const View given = t["self"].AtLeast1D().Moved(axis, 0);
    Array slices(given.dtype, flat ? Dims{given.count()} : given.shape);
    KeepRuns(given, slices, nullptr, inverse, wanted, t);
    slices.Show(slices.Moved(0, axis));
    t.Deliver("valuesOut", std::move(slices));
  });
}

}  // namespace foothill::ops
