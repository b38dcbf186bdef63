#include "api/each_item.h"

#include "api/descriptors.h"

namespace foothill::api {
namespace {

struct EachItem : Composite {
  Status Run() const override {
    for (const BoundCall& call : calls) FOOTHILL_TRY(call.Run());
    return {};
  }

  size_t tensor_parameters() const override { return calls.front().tensor_parameters(); }

  void AppendBindings(std::vector<Binding>& bindings) override {
    for (BoundCall& call : calls) call.AppendBindings(bindings);
  }

  std::vector<BoundCall> calls;
};

Status FindLength(std::initializer_list<Argument> arguments, size_t& length) {
  const char* first = nullptr;
  for (const Argument& argument : arguments) {
    if (!argument.is_list()) continue;
    TensorList* list = nullptr;
    FOOTHILL_TRY(Lookup(argument.value, argument.name, list));
    if (list->items.empty()) {
      return InvalidParam("`{}` must have at least 1 tensor, but has 0", argument.name);
    }
    if (first != nullptr && list->items.size() != length) {
      return InvalidParam("`{}` must have as many tensors as `{}`, {}, but has {}", argument.name,
                          first, length, list->items.size());
    }
    first = argument.name;
    length = list->items.size();
  }
  return {};
}

}  // namespace

Status PlanEachItem(const Operator& op, std::initializer_list<Argument> arguments,
                    std::unique_ptr<Composite>& planned) {
  size_t length = 0;
  FOOTHILL_TRY(FindLength(arguments, length));
  auto each = std::make_unique<EachItem>();
  each->calls.reserve(length);
  for (size_t item = 0; item < length; ++item) {
    const Status status = each->calls.emplace_back(op, item).Prepare(arguments);
    if (!status.ok()) return Fail(status.fault(), "{} (at item {})", status.message(), item);
  }
  planned = std::move(each);
  return {};
}

}  // namespace foothill::api
