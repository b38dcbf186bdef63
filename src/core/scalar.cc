#include "core/scalar.h"

#include <fmt/core.h>

#include <cmath>
#include <cstring>

#include "core/convert.h"

namespace foothill {

Scalar::Scalar(const void* value, DType dtype) : dtype_(dtype) {
  VisitElement(dtype, [&]<class T>(std::type_identity<T>) {
    T element;
    std::memcpy(&element, value, sizeof element);
    number_ = Convert<Complex<double>>(element);
    if constexpr (IsIntegral(DTypeOf<T>())) integer_ = Convert<int64_t>(element);
  });
}

bool Scalar::IsWhole() const {
  const auto [re, im] = number_;
  return IsIntegral(dtype_) ||
         (im == 0 && std::abs(re) < 0x1p63 && re == static_cast<double>(static_cast<int64_t>(re)));
}

void Scalar::StoreAs(DType dtype, void* out) const {
  VisitElement(dtype, [&]<class T>(std::type_identity<T>) {
    const T element = !IsIntegral(dtype_)  ? Convert<T>(number_)
                      : IsUnsigned(dtype_) ? Convert<T>(static_cast<uint64_t>(integer_))
                                           : Convert<T>(integer_);
    std::memcpy(out, &element, sizeof element);
  });
}

std::string ToString(const Scalar& scalar) {
  const auto [re, im] = scalar.number();
  if (IsComplex(scalar.dtype())) return fmt::format("{}{:+}i", re, im);
  if (!IsIntegral(scalar.dtype())) return fmt::format("{}", re);
  if (IsUnsigned(scalar.dtype())) return std::to_string(static_cast<uint64_t>(scalar.integer()));
  return std::to_string(scalar.integer());
}

}  // namespace foothill
