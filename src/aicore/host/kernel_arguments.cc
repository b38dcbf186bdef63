#include "aicore/host/kernel_arguments.h"

#include <algorithm>
#include <cstring>

#include "engine/loop.h"

namespace foothill::aicore {
namespace {

void Fill(const gert::Tensor& tensor, double value) {
  const auto* facts =
      std::ranges::find(model::kDataTypes, tensor.GetDataType(), &model::DataTypeFacts::type);
  if (facts == std::end(model::kDataTypes) || facts->bytes < 0 || tensor.GetSize() == 0) return;
  const auto dtype = static_cast<DType>(facts - model::kDataTypes);
  ConvertView(View::Contiguous(&value, DType::kDouble, {}), dtype,
              View::Contiguous(tensor.GetAddr(), dtype, {tensor.GetShapeSize()}));
}

/// See model/tensor_list.h.
std::vector<uint64_t> DescribeList(const std::vector<gert::Tensor>& list) {
  std::vector<uint64_t> words(1);
  for (size_t index = 0; index < list.size(); ++index) {
    const gert::Shape& shape = list[index].GetStorageShape();
    words.push_back(shape.GetDimNum() | index << 32);
    for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) words.push_back(shape[axis]);
  }
  words[0] = words.size() * sizeof(uint64_t);
  for (const gert::Tensor& tensor : list)
    words.push_back(reinterpret_cast<uintptr_t>(tensor.GetAddr()));
  return words;
}

}  // namespace

void InitializeOutputs(const Parameters& parameters, const model::Tensors& tensors) {
  for (size_t i = 0; i < parameters.size(); ++i) {
    if (const std::optional<double> value = parameters[i].initial) {
      for (const gert::Tensor& tensor : tensors[i]) Fill(tensor, *value);
    }
  }
}

void KernelArguments::AddParameters(const Parameters& parameters, const model::Tensors& tensors,
                                    bool are_outputs) {
  for (size_t i = 0; i < parameters.size(); ++i) {
    for (const gert::Tensor& tensor : tensors[i]) {
      // An output with an initial value need not be written.
      AddRegion(parameters[i].name, tensor.GetAddr(), tensor.GetSize(),
                are_outputs && !parameters[i].initial);
    }
    if (parameters[i].option == DYNAMIC) {
      const std::vector<uint64_t> words = DescribeList(tensors[i]);
      AddBytes(parameters[i].name + " (the list)", words.size() * sizeof(uint64_t), words.data());
    } else {
      addresses.push_back(tensors[i].empty() ? nullptr
                                             : static_cast<uint8_t*>(tensors[i][0].GetAddr()));
    }
  }
}

uint8_t* KernelArguments::AddBytes(std::string name, size_t size, const void* contents) {
  auto* data = reinterpret_cast<uint8_t*>(memory_.emplace_back(size).data());
  if (contents != nullptr) std::memcpy(data, contents, size);
  AddRegion(std::move(name), data, size, false);
  return addresses.emplace_back(data);
}

void KernelArguments::RememberOutputs() {
  for (Region& region : regions) {
    if (!region.is_output || region.bytes.empty()) continue;
    std::byte* copy = memory_.emplace_back(region.bytes.size()).data();
    // NOLINTNEXTLINE(performance-no-int-to-ptr): ranges of global memory are addresses.
    std::memcpy(copy, reinterpret_cast<const void*>(region.bytes.begin), region.bytes.size());
    region.before = copy;
  }
}

void KernelArguments::AddRegion(std::string name, const void* data, size_t size, bool is_output) {
  regions.push_back({std::move(name),
                     Range::Sized(reinterpret_cast<intptr_t>(data), static_cast<int64_t>(size)),
                     is_output});
}

}  // namespace foothill::aicore
