#pragma once

#include <bit>
#include <cstdint>

#include "core/elements.h"

namespace foothill {

/// By its sign bit, so that the compiler does not take the sum that follows for a difference.
[[gnu::always_inline]] inline double Negated(double x) {
  return std::bit_cast<double>(std::bit_cast<uint64_t>(x) ^ uint64_t{1} << 63);
}

/// For plain loops. GCC 12 fuses the usual formula when it vectorises it, even with contraction
/// off, which would give other bits in other layouts and on other instruction sets.
template <class Part>
[[gnu::always_inline]] inline Complex<Part> ComplexProduct(Complex<Part> a, Complex<Part> b) {
  return {a.re * b.re + a.im * Negated(b.im), a.re * b.im + a.im * b.re};
}

}  // namespace foothill
