#pragma once

#include <array>

namespace foothill {

/// pi/2 to more than the precision of T; see tools/fit/sincos.sollya and asin.sollya.
template <class T>
struct HalfPi;

template <>
struct HalfPi<float> {
  static constexpr std::array kTerms = {0x1.921fb6p0F, -0x1.777a5cp-25F, -0x1.ee59dap-50F};
  static constexpr std::array kFactors = {0x1.0003fp0F, 0x1.921986p0F};  // For an FMA to multiply.
};

template <>
struct HalfPi<double> {
  static constexpr std::array kTerms = {0x1.921fb54442d18p0, 0x1.1a62633145c07p-54,
                                        -0x1.f1976b7ed8fbcp-110};
  static constexpr std::array kFactors = {0x1.0000000004a33p0, 0x1.921fb5443b88bp0};
};

}  // namespace foothill
