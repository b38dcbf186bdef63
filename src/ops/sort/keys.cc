// Plain loops, which the compiler vectorises for each target.
#define HWY_TARGET_INCLUDE "ops/sort/keys.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "ops/sort/keys.h"
#include "runtime/settings.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {
namespace {

using ops::Keys;

template <class Bits>
HWY_FLATTEN void Encode(Keys<Bits> keys, const Bits* values, int64_t begin, int64_t end,
                        typename Keys<Bits>::Entry* __restrict entries) {
  for (int64_t i = begin; i < end; ++i) entries[i - begin] = keys.Join(keys.Of(values[i]), i);
}

template <class Bits>
HWY_FLATTEN int64_t Skip(Keys<Bits> keys, const Bits* values, int64_t begin, int64_t end,
                         Bits limit) {
  for (; begin + ops::kKeyBlock <= end; begin += ops::kKeyBlock) {
    Bits least = limit;
    for (int i = 0; i < ops::kKeyBlock; ++i) least = std::min(least, keys.Of(values[begin + i]));
    if (least < limit) break;
  }
  return begin;
}

template <class Bits>
constexpr ops::KeyKernels<Bits> kKeyKernels{Encode<Bits>, Skip<Bits>};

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
