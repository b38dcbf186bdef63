#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "aclnn/acl_meta.h"
#include "support/dtypes.h"

namespace foothill::testing {

using Shape = std::vector<int64_t>;

int64_t Count(const Shape& shape);
Shape RowMajor(const Shape& shape);

/// A descriptor with memory of its own. Every byte around and between its elements is a guard.
class Tensor {
 public:
  /// `misalignment` moves the data by that many bytes.
  Tensor(aclDataType dtype, Shape shape, Shape strides, int misalignment = 0);
  Tensor(aclDataType dtype, const Shape& shape) : Tensor(dtype, shape, RowMajor(shape)) {}

  /// Filled with `values` in row-major order, over and over.
  static Tensor Of(aclDataType dtype, const Shape& shape, const std::vector<Value>& values);

  /// Another view of the same memory, starting `offset` elements after this one.
  Tensor View(Shape shape, Shape strides, int64_t offset = 0) const;
  Tensor Reinterpreted(aclDataType dtype, const Shape& shape) const;

  aclTensor* handle() const { return handle_.get(); }
  aclDataType dtype() const { return dtype_; }
  int element_size() const { return Info(dtype_).size; }
  const Shape& shape() const { return shape_; }
  const Shape& strides() const { return strides_; }

  /// The element `offset` elements after the one at index 0.
  std::byte* at(int64_t offset = 0) const { return origin_ + offset * element_size(); }

  /// What the descriptor has for its data, before its offset.
  void* storage() const {
    void* data = nullptr;
    aclGetRawTensorAddr(handle(), &data);
    return data;
  }

  template <class T>
  T* data() const {
    return reinterpret_cast<T*>(origin_);
  }

  /// The offsets of the elements in row-major order, when the tensor is broadcast to `shape`.
  Shape Offsets(const Shape& shape) const;
  std::vector<Value> Values() const;

  /// Whether every byte that is not one of this view's elements is as it was made.
  bool GuardsIntact() const;

  /// Whether the elements are, too.
  bool Untouched() const;

  std::string Describe() const;

 private:
  void MakeDescriptor();

  aclDataType dtype_;
  Shape shape_;
  Shape strides_;
  std::shared_ptr<std::vector<std::byte>> memory_;
  std::byte* origin_;
  std::shared_ptr<aclTensor> handle_;
};

}  // namespace foothill::testing
