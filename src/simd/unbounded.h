// Doubles whose exponent has no limit. Sums and products round as a double's do, so they have a
// double's bits wherever that neither overflows nor underflows. Loops over products vectorise.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

namespace foothill {

class Unbounded {
 public:
  Unbounded() = default;

  [[gnu::always_inline]] constexpr Unbounded(double x) {
    const bool is_subnormal = FieldOf(BitsOf(x)) == 0;
    const uint64_t bits = BitsOf(is_subnormal ? x * 0x1p64 : x);
    const int64_t field = FieldOf(bits);
    const int64_t shift = field == 0 || field == kTopField ? 0 : field - kBias;
    mantissa_ = bits - (static_cast<uint64_t>(shift) << kFractionBits);
    exponent_ = shift - (is_subnormal ? 64 : 0);
  }

  /// The nearest double.
  [[gnu::always_inline]] explicit operator double() const {
    // A product that underflows is slow, so a result that is surely 0 avoids one.
    const bool vanishes = exponent_ < -1076 && FieldOf(mantissa_) != kTopField;
    const int64_t first = Within(exponent_, 1000);
    return mantissa() * PowerOfTwo(first) *
           PowerOfTwo(vanishes ? -kBias : Within(exponent_ - first, 100));
  }

  [[gnu::always_inline]] friend Unbounded operator*(Unbounded a, Unbounded b) {
    const uint64_t product = BitsOf(a.mantissa() * b.mantissa());
    const uint64_t carry = (product & ~(product << 1)) >> 62 & 1;  // Only [2, 4) has these bits.
    return {product - (carry << kFractionBits),
            a.exponent_ + b.exponent_ + static_cast<int64_t>(carry)};
  }

  [[gnu::always_inline]] friend Unbounded operator+(Unbounded a, Unbounded b) {
    // The exponent of a zero means nothing.
    const int64_t top = std::max(a.mantissa() != 0 ? a.exponent_ : b.exponent_,
                                 b.mantissa() != 0 ? b.exponent_ : a.exponent_);
    // A term that is further below the other cannot change the sum.
    Unbounded sum = a.mantissa() * PowerOfTwo(Within(a.exponent_ - top, 100)) +
                    b.mantissa() * PowerOfTwo(Within(b.exponent_ - top, 100));
    sum.exponent_ += top;
    return sum;
  }

  [[gnu::always_inline]] friend Unbounded Negated(Unbounded x) {
    return {BitsOf(-x.mantissa()), x.exponent_};
  }

 private:
  static constexpr int kFractionBits = 52;
  static constexpr int64_t kBias = 1023;
  static constexpr int64_t kTopField = 0x7ff;

  constexpr Unbounded(uint64_t mantissa, int64_t exponent)
      : mantissa_(mantissa), exponent_(exponent) {}

  static constexpr uint64_t BitsOf(double x) { return std::bit_cast<uint64_t>(x); }
  static constexpr int64_t FieldOf(uint64_t bits) {
    return static_cast<int64_t>(bits >> kFractionBits) & kTopField;
  }
  static constexpr int64_t Within(int64_t n, int64_t limit) {
    return std::min(std::max(n, -limit), limit);
  }

  /// For n in [-1022, 1023]. It is 0 for the one below.
  static double PowerOfTwo(int64_t n) {
    return std::bit_cast<double>((n + kBias) << kFractionBits);
  }

  double mantissa() const { return std::bit_cast<double>(mantissa_); }

  uint64_t mantissa_;  // The bits of a double in ±[1, 2), or of one that is zero or not finite.
  int64_t exponent_;
};

}  // namespace foothill
