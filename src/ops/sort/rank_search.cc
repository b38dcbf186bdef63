// The wanted key is found a digit at a time, by counting the next digits of the keys that agree
// with it so far.
#include "ops/sort/rank_search.h"

#include "engine/array/array.h"
#include "engine/array/blocks.h"
#include "engine/array/parallel.h"
#include "ops/sort/keys.h"

namespace foothill::ops {
namespace {

template <class Bits>
class RankFinder {
 public:
  RankFinder(const View& view, DType dtype, const Ranks& ranks)
      : view_(view),
        dtype_(dtype),
        ranks_(ranks),
        keys_(dtype, ranks.descending),
        slabs_(view.shape),
        parts_(static_cast<int>(std::clamp<int64_t>(view.count() / (4 * kDigits), 1,
                                                    ThreadsForElements(view.count(), 32)))),
        counts_(parts_ * kDigits) {}

  RankedElement Run() {
    Bits key = 0;
    Bits known = 0;
    int64_t rank = 0;  // Among the keys that agree.
    for (int shift = kBits - kDigitBits; shift >= 0; shift -= kDigitBits) {
      CountDigits(key, known, shift);
      // No number's key starts as NaN's does, unless the carrier is an integer.
      if (known == 0) rank = ranks_.FirstPlace(view_.count(), HasNans() ? Total(kDigits - 1) : 0);
      int64_t digit = 0;
      for (; digit + 1 < kDigits && rank >= Total(digit); ++digit) rank -= Total(digit);
      key |= static_cast<Bits>(digit) << shift;
      known |= static_cast<Bits>(kDigits - 1) << shift;
    }
    return Occurrence(key, rank);
  }

 private:
  static constexpr int kBits = 8 * sizeof(Bits);
  static constexpr int kDigitBits = std::min(kBits, 16);
  static constexpr int64_t kDigits = int64_t{1} << kDigitBits;

  bool HasNans() const { return !IsIntegral(dtype_); }

  int64_t Total(int64_t digit) const {
    int64_t total = 0;
    for (int part = 0; part < parts_; ++part) total += counts_[part * kDigits + digit];
    return total;
  }

  /// The element with `key` that `skipped` others come before.
  RankedElement Occurrence(Bits key, int64_t skipped) const {
    for (int64_t slab = 0, first = 0;; ++slab) {
      View part = slabs_.Of(view_, slab);
      const Array values = Array::Dense(part, dtype_);
      const int64_t count = values.count();
      for (int64_t i = 0; i < count; ++i) {
        skipped -= keys_.Of(values.As<Bits>()[i]) == key ? 1 : 0;
        if (skipped >= 0) continue;
        for (int axis = 0; axis < values.rank(); ++axis) {
          part = part.At(0, i / values.strides[axis] % values.shape[axis]);
        }
        return {part, first + i};
      }
      first += count;
      // Only if another thread has changed the values meanwhile.
      if (slab + 1 == slabs_.count()) return {{part.data, part.dtype, {}, {}}, first - count};
    }
  }

  void CountDigits(Bits key, Bits known, int shift) {
    ParallelForEach(parts_, parts_, [&](int64_t part) {
      const Keys<Bits> keys = keys_;  // No store can change a copy.
      int64_t* counts = &counts_[part * kDigits];
      std::fill_n(counts, kDigits, 0);
      for (int64_t slab = part; slab < slabs_.count(); slab += parts_) {
        const Array values = Array::Dense(slabs_.Of(view_, slab), dtype_);
        for (const Bits bits : std::span(values.As<Bits>(), values.count())) {
          const Bits own = keys.Of(bits);
          if ((own & known) == key) ++counts[own >> shift & (kDigits - 1)];
        }
      }
    });
  }

  const View& view_;
  DType dtype_;
  const Ranks& ranks_;
  Keys<Bits> keys_;
  Slabs slabs_;
  int parts_;
  std::vector<int64_t> counts_;  // Of each digit in each thread's part.
};

}  // namespace

RankedElement FindRank(const View& view, const Ranks& ranks) {
  const DType dtype = view.dtype == DType::kBool ? DType::kUInt8 : view.dtype;
  switch (SizeOf(dtype)) {
    case 1:
      return RankFinder<uint8_t>(view, dtype, ranks).Run();
    case 2:
      return RankFinder<uint16_t>(view, dtype, ranks).Run();
    case 4:
      return RankFinder<uint32_t>(view, dtype, ranks).Run();
    default:
      return RankFinder<uint64_t>(view, dtype, ranks).Run();
  }
}

}  // namespace foothill::ops
