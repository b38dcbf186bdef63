// Python's objects as arguments of the library.
#pragma once

#include <span>

#include "native/layout.h"

namespace foothill::python {

enum class Kind : uint8_t {
  kOther,     // Python code must convert it, or deal with it.
  kConstant,  // None, a bool or a dtype, which is known by its address.
  kText,
  kInt,
  kFloat,
  kComplex,
  kNumPy,
  kTorch,
};

/// It borrows `object`.
struct Operand : Layout {
  explicit Operand(nb::handle given);

  /// Of an array: its memory does not hold its values as they are.
  bool is_lazy() const { return conjugate || negative; }
  bool is_array() const { return kind >= Kind::kNumPy; }

  nb::handle object;
  Kind kind = Kind::kOther;
  bool writable = true;
  bool conjugate = false;
  bool negative = false;
};

/// A new array of kind kNumPy or kTorch and of the dtype and shape in `layout`, whose data and
/// strides it sets. The axes lie in memory as those of the first of `models` with that shape.
nb::object NewArray(Kind kind, Layout& layout, std::span<const Operand> models);

}  // namespace foothill::python
