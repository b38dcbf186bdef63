#define HWY_TARGET_INCLUDE "ops/division/kernels.cc"
#include <hwy/foreach_target.h>

#include <bit>

#include "engine/elementwise.h"
#include "ops/division/declarations.h"
#include "ops/division/tables-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {
namespace {

/// Stein's algorithm, which needs no division.
struct CommonDivisor {
  template <class T>
  static HWY_INLINE uint64_t Magnitude(T x) {
    return x > 0 ? x : -static_cast<uint64_t>(x);
  }

  template <class T>
  static HWY_INLINE T Apply(auto /*d*/, T x, T y) {
    uint64_t a = Magnitude(x);
    uint64_t b = Magnitude(y);
    if (a == 0 || b == 0) return static_cast<T>(a | b);
    const int twos = std::countr_zero(a | b);
    a >>= std::countr_zero(a);
    b >>= std::countr_zero(b);
    while (a != b) {
      const uint64_t difference = a - b;
      const uint64_t swaps = -static_cast<uint64_t>(a < b);  // A branch would be unpredictable.
      b += difference & swaps;
      a = ((difference ^ swaps) - swaps) >> std::countr_zero(difference);
    }
    return static_cast<T>(a << twos);
  }
};

constexpr KernelTable kTruncatedRemainders = kDivisions<ops::WholePart::kRestOfTruncated>;
constexpr KernelTable kFlooredRemainders =
    kDivisions<ops::WholePart::kRestOfFloor, ops::WholePart::kRestOfTruncated>;
constexpr KernelTable kCommonDivisors = kIntegerDivisions<CommonDivisor>;

}  // namespace
}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::ops {

FOOTHILL_REGISTER_ELEMENTWISE(kFmodTensor, kTruncatedRemainders);
FOOTHILL_REGISTER_ELEMENTWISE(kRemainderTensorTensor, kFlooredRemainders);
FOOTHILL_REGISTER_ELEMENTWISE(kGcd, kCommonDivisors);

}  // namespace foothill::ops
#endif
