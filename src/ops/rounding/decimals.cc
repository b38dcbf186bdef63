#include "ops/rounding/decimals.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

namespace foothill::ops {

template <class T>
T RoundAsText(T x, int64_t decimals) {
  if (x == 0 || !std::isfinite(x)) return x;
  char text[48];
  const auto print = [&](int places) {
    return std::to_chars(text, std::end(text), std::abs(x), std::chars_format::scientific, places)
        .ptr;
  };

  // With so many digits, no value is rounded to a power of ten, or to 5 times one.
  constexpr int kEnough = 30;
  const char* const end = print(kEnough);
  const char* const letter = text + 2 + kEnough;
  int exponent = 0;
  std::from_chars(letter + (letter[1] == '+' ? 2 : 1), end, exponent);

  const int digits = 1 + exponent + static_cast<int>(std::clamp<int64_t>(decimals, -400, 400));
  if (digits >= std::numeric_limits<T>::max_digits10) return x;
  const char* stop = text + 1;
  if (digits > 0) {
    stop = print(digits - 1);
  } else if (digits == 0 && text[0] >= '5') {  // A tie would need an exact power of ten.
    text[0] = '1';
    text[1] = 'e';
    stop = std::to_chars(text + 2, std::end(text), exponent + 1).ptr;
  } else {
    text[0] = '0';
  }
  T rounded = std::numeric_limits<T>::infinity();  // It stays if the text is out of range.
  std::from_chars(text, stop, rounded);
  return std::copysign(rounded, x);
}

template float RoundAsText(float, int64_t);
template double RoundAsText(double, int64_t);

WideInteger RoundInteger(WideInteger x, int64_t decimals) {
  if (x < 0) return -RoundInteger(-x, decimals);
  WideInteger power = 1;
  for (decimals = std::max<int64_t>(decimals, -20); decimals < 0; ++decimals) power *= 10;
  const WideInteger count = x / power;
  const WideInteger rest = x - count * power;
  return (count + (2 * rest + (count & 1) > power ? 1 : 0)) * power;
}

Status CheckRoundDecimals(Call& call) {
  FOOTHILL_TRY(CheckElementwise(call));
  const int64_t decimals = call.attributes[0].value.integer();
  if (IsIntegral(call.dtype) && decimals >= 0) {
    call.op = &kRound;
    call.attributes.erase(0);
    return {};
  }
  const int last_exact = call.dtype == DType::kDouble ? 22 : 10;
  if (IsIntegral(call.dtype) || decimals < -last_exact || decimals > last_exact) {
    call.op = &kRoundFarDecimals;
    call.attributes[0].held_as = DType::kInt64;
    return {};
  }
  double power = 1;
  for (int i = 0; i < std::abs(decimals); ++i) power *= 10;
  call.attributes.push_back({"power", Scalar::Of(power)});
  return {};
}

}  // namespace foothill::ops
