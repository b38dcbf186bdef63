// The notation in which a composite operator on real tensors reads as its formula.
#pragma once

#include <cmath>

#include "ops/arithmetic/operators.h"
#include "ops/copy/dtypes.h"

namespace foothill::ops {

/// A tensor, or a number that takes the dtype of the tensors beside it.
struct TensorOrNumber {
  TensorOrNumber(const Operand& given) : tensor(&given) {}
  TensorOrNumber(double given) : number(given) {}

  const Operand& In(Planner& plan) const;

  const Operand* tensor = nullptr;
  double number = 0;
};

// One of each pair is a tensor.
Operand operator+(TensorOrNumber a, TensorOrNumber b);
Operand operator-(TensorOrNumber a, TensorOrNumber b);
Operand operator*(TensorOrNumber a, TensorOrNumber b);
Operand operator/(TensorOrNumber a, TensorOrNumber b);

Operand operator<=(const Operand& a, double b);
Operand operator>=(const Operand& a, double b);
Operand operator>(const Operand& a, double b);
Operand operator&(const Operand& a, const Operand& b);
Operand operator|(const Operand& a, const Operand& b);

Operand Where(const Operand& condition, TensorOrNumber a, TensorOrNumber b);
Operand Clamped(const Operand& x, double lowest, double highest = HUGE_VAL);

/// The axes stay, with size 1. With none, it is `x`.
Operand SumOver(const Operand& x, AxisSet axes);

/// Axes [begin, end).
inline AxisSet AxesBetween(int begin, int end) { return (1U << end) - (1U << begin); }

/// `x` in another shape, and under its own name. It is copied only if it must be.
Operand InShape(const Operand& x, const Dims& shape);

/// `x`, whose elements belong to the channels of a tensor of `rank`, so that it broadcasts to that.
Operand AlongChannels(const Operand& x, int rank);

/// It takes no memory.
Operand Repeating(Planner& plan, double value, DType dtype, const Dims& shape);

/// The dtype of a formula's result. Half types are worked on in FLOAT, and rounded once.
struct Precision {
  Operand operator()(const Operand& x) const { return InDType(x, Widened(dtype)); }

  /// `x` times `factor`, if there is one.
  Operand Times(const Operand& x, const Operand* factor) const;

  /// Does nothing if `out` is null.
  Status Store(const Operand& result, Output* out) const;

  DType dtype;
};

}  // namespace foothill::ops
