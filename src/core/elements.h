// The C++ type that stores one element of each dtype.
#pragma once

#include <cstdint>
#include <tuple>
#include <type_traits>
#include <utility>

#include "core/dtype.h"

namespace foothill {

/// Not `bool`, because a tensor may hold any byte. Every byte but 0 is true.
struct Bool {
  uint8_t bits;
};

struct Float16 {
  uint16_t bits;
};

struct BFloat16 {
  uint16_t bits;
};

template <class T>
struct Complex {
  T re;
  T im;
};

template <class T>
inline constexpr bool kIsComplex = false;
template <class T>
inline constexpr bool kIsComplex<Complex<T>> = true;

template <class T>
inline constexpr bool kIsHalf = std::is_same_v<T, Float16> || std::is_same_v<T, BFloat16>;

template <DType kDType>
using ElementOf =
    std::tuple_element_t<IndexOf(kDType),
                         std::tuple<Bool, int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t,
                                    uint32_t, uint64_t, Float16, BFloat16, float, double,
                                    Complex<Float16>, Complex<float>, Complex<double>>>;

/// Calls `visit(std::type_identity<Element>())` for the element type of `dtype`.
template <class Visitor>
constexpr void VisitElement(DType dtype, Visitor visit) {
  [&]<int... kIndex>(std::integer_sequence<int, kIndex...>) {
    ((IndexOf(dtype) == kIndex ? visit(std::type_identity<ElementOf<DType{kIndex}>>()) : void()),
     ...);
  }
  (std::make_integer_sequence<int, kDTypeCount>());
}

template <class T, int kIndex = 0>
consteval DType DTypeOf() {
  if constexpr (std::is_same_v<T, ElementOf<DType{kIndex}>>) {
    return DType{kIndex};
  } else {
    return DTypeOf<T, kIndex + 1>();
  }
}

}  // namespace foothill
