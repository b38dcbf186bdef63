#pragma once

#include <complex>

namespace foothill {

/// A whole power up to this size is formed by products.
inline constexpr double kMostFactors = 64;

/// z to the power w by the rules of complex_pow-inl.h, for every input and on the C library.
std::complex<double> AnyComplexPow(std::complex<double> z, std::complex<double> w);

}  // namespace foothill
