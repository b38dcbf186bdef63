#include "engine/array/compare.h"

#include <algorithm>

#include "core/convert.h"

namespace foothill {
namespace {

template <class T>
bool AreEqual(T a, T b) {
  if constexpr (kIsComplex<T>) {
    return AreEqual(a.re, b.re) && AreEqual(a.im, b.im);
  } else if constexpr (std::is_class_v<T>) {
    return Convert<float>(a) == Convert<float>(b);
  } else {
    return a == b;
  }
}

template <class T>
bool AllEqual(const std::byte* a, const std::byte* b, int64_t count) {
  const T* first = reinterpret_cast<const T*>(a);
  return std::equal(first, first + count, reinterpret_cast<const T*>(b),
                    [](T x, T y) { return AreEqual(x, y); });
}

}  // namespace

Equality EqualityOf(DType dtype) {
  Equality equality = nullptr;
  VisitElement(dtype, [&]<class T>(std::type_identity<T>) { equality = AllEqual<T>; });
  return equality;
}

}  // namespace foothill
