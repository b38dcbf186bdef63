#pragma once

#include <cstdint>
#include <string>

#include "core/dtype.h"
#include "core/elements.h"

namespace foothill {

/// One value with its dtype, held without loss.
class Scalar {
 public:
  /// Copies the element at `value`, which need not be aligned.
  Scalar(const void* value, DType dtype);

  template <class T>
  static Scalar Of(T value) {
    return {&value, DTypeOf<T>()};
  }

  DType dtype() const { return dtype_; }

  /// The value of an integer or bool.
  int64_t integer() const { return integer_; }

  /// The nearest complex double.
  Complex<double> number() const { return number_; }

  /// Whether the value is an integer that INT64 or its own dtype holds.
  bool IsWhole() const;

  /// Writes the value as one element of `dtype`, by the rules of core/convert.h.
  void StoreAs(DType dtype, void* out) const;

 private:
  Complex<double> number_{};
  int64_t integer_ = 0;
  DType dtype_;
};

std::string ToString(const Scalar& scalar);

}  // namespace foothill
