#include "core/promotion.h"
#include "engine/array/indices.h"
#include "engine/array/parallel.h"
#include "ops/sort/declarations.h"
#include "ops/sort/keys.h"

namespace foothill::ops {
namespace {

/// All are dense. `order` is null if the sequences are in order.
template <class Bits>
void Search(const View& sequences, const int64_t* order, const View& needles, bool right,
            int64_t* places) {
  const Keys<Bits> keys(sequences.dtype, false);
  const int64_t length = sequences.shape.back();
  const int64_t per_sequence = sequences.rank() == 1 ? needles.count() : needles.shape.back();
  const auto run = [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      const int64_t start = i / per_sequence * length;
      const Bits needle = keys.Of(needles.As<Bits>()[i]);
      places[i] = CountLeading(length, [&](int64_t place) {
        const int64_t index = order != nullptr ? order[start + place] : place;
        const Bits key = keys.Of(sequences.As<Bits>()[start + index]);
        return right ? key <= needle : key < needle;
      });
    }
  };
  ParallelFor(needles.count(), ThreadsForElements(needles.count(), 500), run);
}

Status PlanSearch(ArrayCall& call, const char* key) {
  const NamedView& sequences = call[key];
  const NamedView& self = call["self"];
  const int last = sequences.rank() - 1;
  if (last > 0 && (self.rank() != sequences.rank() ||
                   Part(self.shape, 0, last) != Part(sequences.shape, 0, last))) {
    return InvalidParam("{} must match {} on all axes but the last", self.Describe(),
                        sequences.Describe());
  }
  if (const NamedView* sorter = call.tensors.Find("sorter");
      sorter != nullptr && sorter->shape != sequences.shape) {
    return InvalidParam("{} must have the shape of {}", sorter->Describe(), sequences.Describe());
  }
  const int64_t length = sequences.shape.back();
  if (call["out"].is_open && call.Flag("outInt32") && length <= INT32_MAX) {
    FOOTHILL_TRY(call.Expect(call["out"], self.shape, DType::kInt32));
  } else {
    FOOTHILL_TRY(ExpectIndices(call, call["out"], self.shape, SaturatedSum(length, 1)));
  }
  // One number counts with its value among integers, as in a comparison.
  const bool is_among_integers = self.rank() == 0 && IsIntegral(sequences.dtype);
  const DType common =
      is_among_integers ? Promote(sequences.dtype, self.dtype) : CommonDType(sequences, self);
  const bool right = call.Flag("right");
  return call.Then([=](Tensors& t) -> Status {
    Array order;
    if (const NamedView* sorter = t.Find("sorter")) {
      CheckedIndex checked;
      FOOTHILL_TRY(CheckIndex(*sorter, length, Negatives::kRefused, checked));
      order = Array::Dense(checked, DType::kInt64);
    }
    const auto carried = [&](const View& view) {
      return view.dtype == common ? Array::Dense(view, CarrierOf(common))
                                  : Array::Copy(view, common, CarrierOf(common));
    };
    const Array places = Array::StandIn(t["out"], DType::kInt64);
    const auto search = SizeOf(CarrierOf(common)) == 4 ? Search<uint32_t> : Search<uint64_t>;
    search(carried(t[key]), order.As<int64_t>(), carried(t["self"]), right, places.As<int64_t>());
    CopyView(places, t["out"]);
    return {};
  });
}

}  // namespace

Status PlanSearchSorted(ArrayCall& call) {
  FOOTHILL_TRY(CheckRank(call["sortedSequence"], 1, kMaxRank));
  return PlanSearch(call, "sortedSequence");
}

Status PlanBucketize(ArrayCall& call) {
  FOOTHILL_TRY(CheckRank(call["boundaries"], 1, 1));
  return PlanSearch(call, "boundaries");
}

}  // namespace foothill::ops
