// Values are sorted as unsigned keys, each joined to its index. That gives NaN a place, and keeps
// equal values in their order.
#pragma once

#include <hwy/base.h>

#include <cstdint>
#include <limits>
#include <type_traits>

#include "core/dtype.h"

namespace foothill::ops {

/// The dtype of 32 bits, or of 64, as which values of `dtype` are compared.
constexpr DType CarrierOf(DType dtype, bool wide = false) {
  wide = wide || SizeOf(dtype) == 8;
  if (!IsIntegral(dtype)) return wide ? DType::kDouble : DType::kFloat;
  if (IsSigned(dtype)) return wide ? DType::kInt64 : DType::kInt32;
  return wide ? DType::kUInt64 : DType::kUInt32;
}

/// Maps the bits of a dtype to keys. All NaNs share the last key, and both zeros share one.
template <class Bits>
class Keys {
 public:
  using Entry = std::conditional_t<sizeof(Bits) == 4, uint64_t, hwy::uint128_t>;

  Keys(DType dtype, bool descending)
      : floating_(!IsIntegral(dtype)),
        is_bfloat_(dtype == DType::kBFloat16),
        flip_((descending ? kNan : 0) ^ (IsSigned(dtype) ? kSign : 0)) {}

  Bits Of(Bits bits) const {
    const Bits magnitude = bits & ~kSign;
    const Bits of_number = bits >= kSign ? kSign - magnitude : kSign + magnitude;
    const Bits of_float = magnitude > Infinity() ? kNan : of_number;
    return (floating_ ? of_float : bits) ^ flip_;
  }

  bool IsNan(Bits key) const { return floating_ && (key ^ flip_) == kNan; }

  /// Whether several values have this key.
  bool IsShared(Bits key) const {
    return floating_ & (((key ^ flip_) == kNan) | ((key ^ flip_) == kSign));
  }

  /// For a key that is not shared.
  Bits ValueOf(Bits key) const {
    key ^= flip_;
    const Bits of_float = key >= kSign ? key - kSign : (kSign - key) | kSign;
    return floating_ ? of_float : key;
  }

  static Entry Join(Bits key, int64_t index) {
    if constexpr (sizeof(Bits) == 4) {
      return uint64_t{key} << 32 | static_cast<uint64_t>(index);
    } else {
      return {.lo = static_cast<uint64_t>(index), .hi = key};
    }
  }

  static Bits KeyOf(uint64_t entry) { return entry >> 32; }
  static Bits KeyOf(const hwy::uint128_t& entry) { return entry.hi; }
  static int64_t IndexOf(uint64_t entry) { return static_cast<uint32_t>(entry); }
  static int64_t IndexOf(const hwy::uint128_t& entry) { return static_cast<int64_t>(entry.lo); }

 private:
  static constexpr Bits kNan = std::numeric_limits<Bits>::max();
  static constexpr Bits kSign = kNan / 2 + 1;

  Bits Infinity() const {
    if constexpr (sizeof(Bits) == 2) return is_bfloat_ ? 0x7f80 : 0x7c00;
    return static_cast<Bits>(sizeof(Bits) == 4 ? 0x7f800000 : 0x7ff0000000000000);
  }

  bool floating_;
  bool is_bfloat_;
  Bits flip_;
};

inline constexpr int64_t kKeyBlock = 32;

template <class Bits>
struct KeyKernels {
  using Entry = typename Keys<Bits>::Entry;

  /// Makes the entries of values [begin, end), from `entries[0]` on.
  void (*encode)(Keys<Bits> keys, const Bits* values, int64_t begin, int64_t end, Entry* entries);

  /// Gives `count` entries' values and indices. Either may be null.
  void (*decode)(Keys<Bits> keys, const Bits* given, const Entry* entries, int64_t count,
                 Bits* values, int64_t* indices);

  /// A key that at least `needed` of the values do not exceed, and few more. It is the last key of
  /// all if `needed` is over kKeyBlock.
  Bits (*bound)(Keys<Bits> keys, const Bits* values, int64_t count, int64_t needed);

  /// Appends to `next` the entries of values from `begin` on whose keys do not exceed `last`. It
  /// stops at `end`, or when another block might pass `full`, and returns where.
  int64_t (*collect)(Keys<Bits> keys, const Bits* values, int64_t begin, int64_t end, Bits last,
                     Entry*& next, const Entry* full);
};

/// For the instruction set in use.
template <class Bits>
const KeyKernels<Bits>& KeyKernelsOf();

/// The number of leading places in [0, count) that `holds` for, by a search with no branches.
template <class Predicate>
int64_t CountLeading(int64_t count, const Predicate& holds) {
  if (count == 0) return 0;
  int64_t first = 0;
  for (; count > 1; count -= count / 2) first += holds(first + count / 2 - 1) * (count / 2);
  return first + holds(first);
}

}  // namespace foothill::ops
