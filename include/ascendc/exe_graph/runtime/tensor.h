#pragma once

#include "shape.h"

namespace gert {

class Tensor {
 public:
  Tensor() = default;
  Tensor(const Shape& shape, ge::DataType type, void* data = nullptr)
      : shape_(shape), type_(type), data_(data) {}
  Tensor(const StorageShape& shape, ge::Format format, ge::DataType type)
      : shape_(shape), type_(type), format_(format) {}

  const StorageShape& GetShape() const { return shape_; }
  const Shape& GetOriginShape() const { return shape_.GetShape(); }
  const Shape& GetStorageShape() const { return shape_.GetStorageShape(); }
  Shape& MutableShape() { return shape_.MutableShape(); }
  int64_t GetShapeSize() const { return GetStorageShape().GetShapeSize(); }

  /// In bytes.
  size_t GetSize() const { return GetShapeSize() * std::max(ge::GetSizeByDataType(type_), 0); }

  ge::DataType GetDataType() const { return type_; }
  void SetDataType(ge::DataType type) { type_ = type; }
  ge::Format GetOriginFormat() const { return foothill::model::FactsOf(format_).origin; }
  ge::Format GetStorageFormat() const { return format_; }
  void SetStorageFormat(ge::Format format) { format_ = format; }

  void* GetAddr() const { return data_; }
  void SetAddr(void* data) { data_ = data; }

  template <class T>
  const T* GetData() const {
    return static_cast<const T*>(data_);
  }

 private:
  StorageShape shape_;
  ge::DataType type_ = ge::DT_UNDEFINED;
  ge::Format format_ = ge::FORMAT_ND;
  void* data_ = nullptr;
};

using CompileTimeTensorDesc = Tensor;

}  // namespace gert
