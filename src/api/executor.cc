#include "api/executor.h"

#include "api/tensor.h"

namespace foothill::api {

Status Executor::Rebind(size_t index, size_t item, const void* tensor, void* data) {
  FOOTHILL_TRY(CheckNotNull(tensor, "tensor"));
  if (bindings_ == nullptr) {
    auto made = std::make_unique<Bindings>();
    std::vector<Binding> all;
    Visit([&](auto& work) {
      work.AppendBindings(all);
      made->parameters = work.tensor_parameters();
    });
    for (const Binding& binding : all) {
      made->by_descriptor.emplace(binding.use.descriptor, binding);
      made->by_place.emplace(std::pair(binding.use.index, binding.use.item), binding);
    }
    bindings_ = std::move(made);
  }
  if (index >= bindings_->parameters) {
    return InvalidParam("`index` must be below {}, the number of tensors in the call, but is {}",
                        bindings_->parameters, index);
  }
  const auto bind = [&](const auto& range) -> Status {
    for (auto entry = range.first; entry != range.second; ++entry) {
      const Binding& binding = entry->second;
      FOOTHILL_TRY(BindData("tensor", data, binding.use.offset_bytes, *binding.view));
    }
    return {};
  };

  // Programs disagree on how to count optional tensors, so the descriptor decides if it can.
  if (bindings_->by_descriptor.contains(tensor)) {
    FOOTHILL_TRY(bind(bindings_->by_descriptor.equal_range(tensor)));
  } else {
    FOOTHILL_TRY(CheckAlive<Tensor>(tensor, "tensor"));
    if (work_.index() == 0) item = 0;  // One call has no lists.
    if (item > 0 && !bindings_->by_place.contains({index, item})) {
      return InvalidParam("`item` must be within the list that parameter {} was given, but is {}",
                          index, item);
    }
    FOOTHILL_TRY(bind(bindings_->by_place.equal_range({index, item})));
  }
  if (Tensor* descriptor = handles<Tensor>.Find(tensor)) descriptor->set_data(data);
  return {};
}

std::vector<hostcheck::Access> Executor::Accesses() {
  std::vector<Binding> bindings;
  Visit([&](auto& work) { work.AppendBindings(bindings); });
  std::vector<hostcheck::Access> accesses;
  for (const auto& [use, view, name, is_output, is_touched] : bindings) {
    if (view->data == nullptr || !is_touched) continue;
    accesses.push_back(
        hostcheck::Access::OfTensor(name, use.item, *view, use.offset_bytes, is_output));
  }
  return accesses;
}

}  // namespace foothill::api
