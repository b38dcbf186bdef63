#pragma once

#include <utility>
#include <vector>

#include "types.h"

namespace ge {

/// What the tiling functions of library routines take.
class Shape {
 public:
  Shape() = default;
  explicit Shape(std::vector<int64_t> dims) : dims_(std::move(dims)) {}

  size_t GetDimNum() const { return dims_.size(); }
  int64_t GetDim(size_t axis) const { return axis < dims_.size() ? dims_[axis] : 0; }
  std::vector<int64_t> GetDims() const { return dims_; }

  int64_t GetShapeSize() const {
    uint64_t count = 1;
    for (const int64_t size : dims_) count *= static_cast<uint64_t>(size);
    return static_cast<int64_t>(count);
  }

 private:
  std::vector<int64_t> dims_;
};

}  // namespace ge
