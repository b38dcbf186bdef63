#pragma once

#include "shape.h"

namespace gert {

class Tensor {
 public:
  Tensor() = default;
  Tensor(const Shape& shape, ge::DataType type, void* data = nullptr)
      : shape_(shape), type_(type), data_(data) {}

  const StorageShape& GetShape() const { return shape_; }
  const Shape& GetOriginShape() const { return shape_.GetShape(); }
  const Shape& GetStorageShape() const { return shape_.GetShape(); }
  Shape& MutableShape() { return shape_.MutableShape(); }
  int64_t GetShapeSize() const { return GetStorageShape().GetShapeSize(); }

  /// In bytes.
  size_t GetSize() const { return GetShapeSize() * std::max(ge::GetSizeByDataType(type_), 0); }

  ge::DataType GetDataType() const { return type_; }
  void SetDataType(ge::DataType type) { type_ = type; }
  ge::Format GetOriginFormat() const { return ge::FORMAT_ND; }
  ge::Format GetStorageFormat() const { return ge::FORMAT_ND; }

  void* GetAddr() const { return data_; }
  void SetAddr(void* data) { data_ = data; }

  template <class T>
  const T* GetData() const {
    return static_cast<const T*>(data_);
  }

 private:
  StorageShape shape_;
  ge::DataType type_ = ge::DT_UNDEFINED;
  void* data_ = nullptr;
};

using CompileTimeTensorDesc = Tensor;

}  // namespace gert
