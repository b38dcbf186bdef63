// Puts an operator's Ascend C kernel behind its aclnn calls. The kernel gets contiguous tensors of
// one dtype; other views and dtypes are copied first, on the CPU, and the result is copied back.
#pragma once

#include "engine/registry.h"
#include "model/operator_record.h"

namespace foothill::aicore {

struct KernelBinding {
  model::KernelEntry kernel;

  /// Whether the kernel can broadcast an input that is smaller than the output. If not, that input
  /// is expanded first.
  bool (*broadcasts)(const gert::Tensor& input) = nullptr;

  /// The definition's attributes.
  std::vector<model::Attribute> (*attributes)(const Call& call) = nullptr;
};

/// The operator's definition has its name, and lists the dtypes that the kernel serves. Its blocks
/// must be independent. Returns true.
bool RegisterKernel(const Operator& op, const KernelBinding& binding);

ge::DataType ToGraphType(DType dtype);
gert::Shape ToShape(std::span<const int64_t> sizes);
gert::Tensor ToTensor(const Dims& shape, DType dtype, void* data = nullptr);

/// An attribute of the call as a T.
template <class T>
T AttributeAs(const Call& call, int index) {
  T value;
  call.attributes[index].value.StoreAs(DTypeOf<T>(), &value);
  return value;
}

}  // namespace foothill::aicore
