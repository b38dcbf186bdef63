#pragma once

#include <span>
#include <vector>

#include "native/element.h"
#include "native/operand.h"
#include "native/phases.h"

namespace foothill::python {

/// A foothillExpression over Python's objects.
class Expression {
 public:
  Expression();

  /// Its values, also if it is lazy.
  foothillValue AddArray(const Operand& array);
  foothillValue AddTensor(const Layout& layout);

  /// As a scalar, or as a tensor of rank 0.
  foothillValue AddNumber(Element number, bool as_tensor);

  foothillValue Apply(const char* op, std::span<const foothillValue> arguments);

  /// The dtype and the shape.
  Layout Describe(foothillValue value) const;

  /// Writes `value` so that `out`, which may be lazy, has its values.
  void WriteArray(foothillValue value, const Operand& out);
  void WriteTensor(foothillValue value, const Layout& out);

  void Run() const;

 private:
  foothillValue Resolve(foothillValue value, const Operand& array);
  aclTensor* Keep(const Layout& layout);

  Owned<foothillExpression> handle_;
  std::vector<Owned<aclTensor>> tensors_;
  std::vector<std::unique_ptr<Element>> elements_;
  int64_t largest_ = 0;
};

}  // namespace foothill::python
