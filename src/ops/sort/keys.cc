// Plain loops, which the compiler vectorises for each target.
#define HWY_TARGET_INCLUDE "ops/sort/keys.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <algorithm>
#include <bit>

#include "ops/sort/keys.h"
#include "runtime/settings.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {
namespace {

using ops::Keys;
using ops::kKeyBlock;

template <class Bits>
constexpr auto kBitOfLane = [] {
  std::array<Bits, kKeyBlock> bits{};
  for (int i = 0; i < kKeyBlock; ++i) bits[i] = Bits{1} << i;
  return bits;
}();

template <class Bits>
HWY_FLATTEN void Encode(Keys<Bits> keys, const Bits* values, int64_t begin, int64_t end,
                        typename Keys<Bits>::Entry* __restrict entries) {
  for (int64_t i = begin; i < end; ++i) entries[i - begin] = keys.Join(keys.Of(values[i]), i);
}

template <class Bits>
HWY_FLATTEN void Decode(Keys<Bits> keys, const Bits* given,
                        const typename Keys<Bits>::Entry* entries, int64_t count,
                        Bits* __restrict values, int64_t* __restrict indices) {
  if (indices != nullptr) {
    for (int64_t i = 0; i < count; ++i) indices[i] = keys.IndexOf(entries[i]);
  }
  if (values == nullptr) return;
  Bits shared = 0;
  for (int64_t i = 0; i < count; ++i) {
    values[i] = keys.ValueOf(keys.KeyOf(entries[i]));
    shared |= keys.IsShared(keys.KeyOf(entries[i]));
  }
  for (int64_t i = 0; shared != 0 && i < count;
       ++i) {  // Only these need the slow, scattered reads.
    if (keys.IsShared(keys.KeyOf(entries[i]))) values[i] = given[keys.IndexOf(entries[i])];
  }
}

/// Each of kKeyBlock lanes has a least key. The one with `needed` of those at or below it will do.
template <class Bits>
HWY_FLATTEN Bits Bound(Keys<Bits> keys, const Bits* values, int64_t count, int64_t needed) {
  Bits least[kKeyBlock];
  std::fill_n(least, kKeyBlock, ~Bits{0});
  for (; count >= kKeyBlock; count -= kKeyBlock, values += kKeyBlock) {
    for (int i = 0; i < kKeyBlock; ++i) least[i] = std::min(least[i], keys.Of(values[i]));
  }
  Bits ranks[kKeyBlock] = {};
#pragma GCC unroll 1
  for (const Bits other : least) {
    for (int i = 0; i < kKeyBlock; ++i) ranks[i] += other <= least[i] ? 1 : 0;
  }
  Bits bound = ~Bits{0};
  for (int i = 0; i < kKeyBlock; ++i) {
    bound = std::min(bound, ranks[i] >= static_cast<Bits>(needed) ? least[i] : ~Bits{0});
  }
  return bound;
}

template <class Bits>
HWY_FLATTEN int64_t Collect(Keys<Bits> keys, const Bits* values, int64_t begin, int64_t end,
                            Bits last, typename Keys<Bits>::Entry*& next,
                            const typename Keys<Bits>::Entry* full) {
  auto* to = next;
  for (; begin + kKeyBlock <= end && full - to >= kKeyBlock; begin += kKeyBlock) {
    Bits own[kKeyBlock];
    Bits hits = 0;
#pragma GCC unroll 1
    for (int i = 0; i < kKeyBlock; ++i) {
      own[i] = keys.Of(values[begin + i]);
      hits |= own[i] <= last ? kBitOfLane<Bits>[i] : 0;
    }
    for (; hits != 0; hits &= hits - 1) {
      const int i = std::countr_zero(hits);
      *to++ = keys.Join(own[i], begin + i);
    }
  }
  for (; begin < end && end - begin < kKeyBlock && to < full; ++begin) {
    if (const Bits key = keys.Of(values[begin]); key <= last) *to++ = keys.Join(key, begin);
  }
  next = to;
  return begin;
}

template <class Bits>
constexpr ops::KeyKernels<Bits> kKeyKernels{Encode<Bits>, Decode<Bits>, Bound<Bits>, Collect<Bits>};

}  // namespace
}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::ops {

template <class Bits>
const KeyKernels<Bits>& KeyKernelsOf() {
  constexpr PerTarget<KeyKernels<Bits>> kAll = FOOTHILL_PER_TARGET(kKeyKernels<Bits>);
  return kAll[Settings::Get().simd_target()];
}

template const KeyKernels<uint32_t>& KeyKernelsOf();
template const KeyKernels<uint64_t>& KeyKernelsOf();

}  // namespace foothill::ops
#endif
