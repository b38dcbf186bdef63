#define HWY_TARGET_INCLUDE "ops/logical/kernels.cc"
#include <hwy/foreach_target.h>

#include "engine/elementwise.h"
#include "engine/map-inl.h"
#include "ops/logical/internal.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {
namespace {

struct Both {
  static HWY_INLINE auto Apply(auto /*d*/, auto a, auto b) { return hn::And(a, b); }
};

struct Either {
  static HWY_INLINE auto Apply(auto /*d*/, auto a, auto b) { return hn::Or(a, b); }
};

struct JustOne {
  static HWY_INLINE auto Apply(auto /*d*/, auto a, auto b) { return hn::Xor(a, b); }
};

struct Complement {
  static HWY_INLINE auto Apply(auto /*d*/, auto x) { return hn::Not(x); }
};

struct Opposite {
  static HWY_INLINE auto Apply(auto d, auto x) { return hn::Xor(x, hn::Set(d, 1)); }
};

// Highway cannot shift 8-bit lanes by a vector, and a count that is too large gives other results
// from one target to the next. Read as unsigned, a negative count is too large as well.

struct Left {
  template <class T>
  static HWY_INLINE T Apply(auto /*d*/, T x, T count) {
    constexpr T kBits = 8 * sizeof(T);
    const auto shifted = static_cast<T>(x << (count & (kBits - 1)));
    return count < kBits ? shifted : 0;
  }
};

struct Right {
  template <class T>
  static HWY_INLINE T Apply(auto /*d*/, T x, T count) {
    // As a shift of unsigned bits, this is vectorised for narrow signed types too.
    using Bits = std::make_unsigned_t<T>;
    constexpr Bits kBits = 8 * sizeof(T);
    const Bits sign = std::is_signed_v<T> ? x >> (kBits - 1) : 0;
    const Bits places = count;
    const Bits shifted = static_cast<Bits>(x ^ sign) >> (places & (kBits - 1));
    return (places < kBits ? shifted : Bits{0}) ^ sign;
  }
};

/// A shift in a dtype narrower than its count's. The attributes are the ends of its range.
template <class Shift, class T>
struct Narrow {
  static HWY_INLINE uint64_t Apply(auto d, const Attributes& attributes, uint64_t x,
                                   uint64_t count) {
    const auto lowest = attributes.Get<uint64_t>(0);
    const uint64_t bits = attributes.Get<uint64_t>(1) - lowest;
    const auto wrapped = [&](uint64_t value) { return ((value - lowest) & bits) + lowest; };
    return wrapped(Shift::Apply(d, static_cast<T>(wrapped(x)), static_cast<T>(count)));
  }
};

template <class Formula>
constexpr KernelTable kBitwise =
    kBinary<Formula, Bool, uint8_t, uint16_t, uint32_t, uint64_t>.IgnoringSign();

constexpr KernelTable kAnd = kBitwise<Both>;
constexpr KernelTable kOr = kBitwise<Either>;
constexpr KernelTable kXor = kBitwise<JustOne>;
constexpr KernelTable kNot =
    kUnary<Opposite, Bool> +
    kUnary<Complement, uint8_t, uint16_t, uint32_t, uint64_t>.IgnoringSign();
constexpr KernelTable kLeft =
    kElementBinary<Left, uint8_t, uint16_t, uint32_t, uint64_t>.IgnoringSign();
constexpr KernelTable kRight =
    kElementBinary<Right, int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t>;
constexpr KernelTable kNarrowLeft = kElementBinary<Narrow<Left, uint64_t>, uint64_t>.IgnoringSign();
constexpr KernelTable kNarrowRight =
    kElementBinary<Narrow<Right, int64_t>, uint64_t>.IgnoringSign();

}  // namespace
}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::ops {

FOOTHILL_REGISTER_ELEMENTWISE(kLogicalAnd, kAnd);
FOOTHILL_REGISTER_ELEMENTWISE(kLogicalOr, kOr);
FOOTHILL_REGISTER_ELEMENTWISE(kLogicalXor, kXor);
FOOTHILL_REGISTER_ELEMENTWISE(kLogicalNot, kNot);
FOOTHILL_REGISTER_ELEMENTWISE(kBitwiseAndTensor, kAnd);
FOOTHILL_REGISTER_ELEMENTWISE(kBitwiseOrTensor, kOr);
FOOTHILL_REGISTER_ELEMENTWISE(kBitwiseXorTensor, kXor);
FOOTHILL_REGISTER_ELEMENTWISE(kBitwiseNot, kNot);
FOOTHILL_REGISTER_ELEMENTWISE(kLeftShift, kLeft);
FOOTHILL_REGISTER_ELEMENTWISE(kRightShift, kRight);
FOOTHILL_REGISTER_ELEMENTWISE(kWideLeftShift, kNarrowLeft);
FOOTHILL_REGISTER_ELEMENTWISE(kWideRightShift, kNarrowRight);

}  // namespace foothill::ops
#endif
