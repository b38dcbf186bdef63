// A built-in operator's host functions and kernel, below the aclnn layer.
#pragma once

#include <cstring>
#include <stdexcept>

#include "model/operator_record.h"
#include "support/invoke.h"

namespace foothill::testing {

class Planned {
 public:
  /// Infers and tiles. The last of `shapes` serves the inputs that remain. An attribute `Tout`
  /// that is not given is the dtype of `dtype`'s parts.
  Planned(const std::string& op, aclDataType dtype, const std::vector<Shape>& shapes,
          std::vector<model::Attribute> attributes = {});

  bool ok() const { return status_ == ACLNN_SUCCESS; }
  Shape out_shape() const;
  aclDataType out_dtype() const {
    return static_cast<aclDataType>(node_.outputs[0][0].GetDataType());
  }

  /// The start of the tiling data.
  template <class T>
  T& As() {
    if (tiling.data.size() < sizeof(T)) throw std::runtime_error(aclGetRecentErrMsg());
    return *reinterpret_cast<T*>(tiling.data.data());
  }

  /// Launches the kernel on contiguous tensors. Throws on any report.
  foothillKernelStats Run(const std::vector<Tensor>& inputs, const Tensor& out);

  model::Tiling tiling;

 private:
  const model::OperatorRecord* record_;
  model::Node node_;
  int status_;
};

}  // namespace foothill::testing
