#include "simd/huge_angle.h"

#include <bit>
#include <cmath>

#include "simd/half_pi.h"

namespace foothill {
namespace {

__extension__ using Int128 = __int128;
__extension__ using UInt128 = unsigned __int128;

// 2/pi in binary, with the point after the first word; see tools/fit/sincos.sollya.
constexpr uint64_t kTwoOverPi[] = {
    0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041,
    0xfe5163abdebbc561, 0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e,
    0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b,
    0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};
constexpr double kHalfPiHigh = HalfPi<double>::kTerms[0];
constexpr double kHalfPiLow = HalfPi<double>::kTerms[1];

/// The 64 bits of 2/pi whose first has the weight 2^`exponent`.
uint64_t BitsFrom(int exponent) {
  const int position = 63 - exponent;
  const UInt128 pair = UInt128{kTwoOverPi[position / 64]} << 64 | kTwoOverPi[position / 64 + 1];
  return static_cast<uint64_t>(pair >> (64 - position % 64));
}

}  // namespace

ReducedDouble ReduceHugeAngle(double angle) {
  if (!std::isfinite(angle)) return {angle - angle, 0, 0};
  const auto bits = std::bit_cast<uint64_t>(angle);
  const UInt128 mantissa = (bits & ((uint64_t{1} << 52) - 1)) | uint64_t{1} << 52;
  const int exponent = static_cast<int>(bits >> 52) - 1075;

  // Earlier bits of 2/pi only add whole turns. The product counts right angles modulo 4, with 126
  // bits of fraction, and no double is within 2^-62 of a whole number of them.
  const int first = 1 - exponent;
  const UInt128 product = (mantissa * BitsFrom(first) << 64) + mantissa * BitsFrom(first - 64) +
                          (mantissa * BitsFrom(first - 128) >> 64);
  const UInt128 quadrant = (product + (UInt128{1} << 125)) >> 126;
  const auto fraction = static_cast<Int128>(product - (quadrant << 126));

  const auto head = static_cast<double>(fraction);
  const auto tail = static_cast<double>(fraction - static_cast<Int128>(head));
  const double high = head * kHalfPiHigh;
  const double low = std::fma(head, kHalfPiHigh, -high) + (head * kHalfPiLow + tail * kHalfPiHigh);
  return {high * 0x1p-126, low * 0x1p-126, static_cast<int>(quadrant)};
}

}  // namespace foothill
