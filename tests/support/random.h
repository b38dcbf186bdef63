#pragma once

#include <cmath>
#include <random>

#include "support/tensor.h"

namespace foothill::testing {

/// Seeded, and the same with every standard library.
class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  uint64_t Bits() { return engine_(); }
  bool OneIn(int n) { return Bits() % n == 0; }

  /// Both ends included.
  int64_t Between(int64_t low, int64_t high) {
    return low + static_cast<int64_t>(Bits() % (high - low + 1));
  }
  double Uniform(double low, double high) {
    return low + (high - low) * static_cast<double>(Bits() >> 11) * 0x1p-53;
  }

  template <class T>
  T Pick(const std::vector<T>& choices) {
    return choices[Bits() % choices.size()];
  }

  /// `x` times 2 to one of `exponents`, or to one from `low` to `high`. Drawing both factors among
  /// the arguments of one call would leave their order to the compiler.
  double Scaled(double x, const std::vector<int>& exponents) {
    return std::ldexp(x, Pick(exponents));
  }
  double Scaled(double x, int low, int high) { return std::ldexp(x, Between(low, high)); }

  /// Any value of `dtype`, with special ones far more often than their share.
  Value AnyValue(aclDataType dtype);

  /// One whose products, and their rounding errors, neither overflow nor underflow.
  Value ModerateValue(aclDataType dtype);

  /// A shape of up to `max_rank` axes and about `count` elements.
  Shape AnyShape(int max_rank, int64_t count);

  /// A tensor that may be transposed, reversed, spaced out and misaligned. It repeats itself along
  /// some axes if `may_repeat`, but never along `solid_axis`.
  Tensor AnyView(aclDataType dtype, const Shape& shape, bool may_repeat, int solid_axis = -1);

  /// A contiguous FLOAT or DOUBLE tensor of values in [-1, 1), made quickly.
  Tensor Noise(aclDataType dtype, const Shape& shape) {
    Tensor noise(dtype, shape);
    for (int64_t i = 0, count = Count(shape); i < count; ++i) {
      const double x = Uniform(-1, 1);
      if (dtype == ACL_FLOAT) noise.data<float>()[i] = static_cast<float>(x);
      if (dtype == ACL_DOUBLE) noise.data<double>()[i] = x;
    }
    return noise;
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace foothill::testing
