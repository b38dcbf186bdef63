#include "api/executor.h"

#include <algorithm>

#include "api/tensor.h"

namespace foothill::api {

Status Executor::Rebind(size_t index, size_t item, const void* tensor, void* data) {
  FOOTHILL_TRY(CheckNotNull(tensor, "tensor"));
  std::vector<Binding> bindings;
  FOOTHILL_TRY(Visit([&](auto& work) -> Status {
    work.AppendBindings(bindings);
    if (index < work.tensor_parameters()) return {};
    return InvalidParam("`index` must be below {}, the number of tensors in the call, but is {}",
                        work.tensor_parameters(), index);
  }));
  // Programs disagree on how to count optional tensors, so the descriptor decides if it can.
  const bool known =
      std::ranges::any_of(bindings, [&](const Binding& b) { return b.use.descriptor == tensor; });
  if (!known) FOOTHILL_TRY(CheckAlive<Tensor>(tensor, "tensor"));
  const bool is_list = std::ranges::any_of(
      bindings, [&](const Binding& b) { return b.use.index == index && b.use.item > 0; });
  for (const auto& [use, view] : bindings) {
    const bool in_place = use.index == index && (!is_list || use.item == item);
    if (known ? use.descriptor != tensor : !in_place) continue;
    FOOTHILL_TRY(BindData("tensor", data, use.offset_bytes, *view));
  }
  if (Tensor* descriptor = handles<Tensor>.Find(tensor)) descriptor->set_data(data);
  return {};
}

}  // namespace foothill::api
