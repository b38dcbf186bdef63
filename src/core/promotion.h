// PyTorch's type promotion.
#pragma once

#include <optional>

#include "core/dtype.h"

namespace foothill {

/// The dtype in which two tensors meet. PyTorch leaves wide unsigned integers against other
/// integers undefined; there the answer is NumPy's.
DType Promote(DType a, DType b);

/// Finds the common dtype of several operands. A rank-0 tensor counts only when it is of a higher
/// kind than every other tensor, and a scalar only when it is of a higher kind than every tensor.
class Promotion {
 public:
  void AddTensor(DType dtype, int rank) { Add(rank > 0 ? tensors_ : rank_zero_, dtype); }

  /// Only a scalar's kind matters: it stands for BOOL, INT64, FLOAT or COMPLEX64.
  void AddScalar(DType dtype);

  /// Needs at least one operand.
  DType Result() const;

 private:
  static void Add(std::optional<DType>& group, DType dtype) {
    group = group && *group != dtype ? Promote(*group, dtype) : dtype;
  }

  std::optional<DType> tensors_;
  std::optional<DType> rank_zero_;
  std::optional<DType> scalars_;
};

}  // namespace foothill
