#pragma once

#include <cstddef>

#include "native/layout.h"

namespace foothill::python {

/// A Python number as one element of a dtype.
class Element {
 public:
  /// Without `dtype`, it is bool, int64, uint64, float64 or complex128. Refuses an integer that
  /// the dtype cannot hold, by its `name`.
  Element(nb::handle number, const DType* dtype, const char* name);

  /// Of rank 0, and valid while this is.
  Layout layout() {
    Layout layout;
    layout.data = bytes_;
    layout.dtype = dtype_;
    return layout;
  }

  template <class T>
  T As() const {
    T value;
    __builtin_memcpy(&value, bytes_, sizeof value);
    return value;
  }

 private:
  void StoreInteger(nb::handle number, const char* name);
  void StorePart(double value, int index);

  const DType* dtype_ = nullptr;
  alignas(double) std::byte bytes_[2 * sizeof(double)] = {};
};

}  // namespace foothill::python
