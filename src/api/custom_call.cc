// A user's operator behind the two phases. Its kernel gets contiguous tensors, copies if need be.
#include "model/custom_call.h"

#include <list>

#include "aicore/host/kernel_solution.h"
#include "aicore/host/node.h"
#include "aicore/launch/launch.h"
#include "api/boundary.h"
#include "api/descriptors.h"
#include "api/executor.h"
#include "core/overlap.h"
#include "engine/loop.h"
#include "runtime/float_mode.h"

namespace foothill::api {
namespace {

using model::Attribute;
using model::Signature;

template <class Array, class Items>
Status ReadArray(const void* given, const char* name, Attribute (*make)(Items), Attribute& value) {
  Array* array = nullptr;
  FOOTHILL_TRY(Lookup(given, name, array));
  value = make(array->items);
  return {};
}

/// `value` has the default, which null leaves in place if the attribute is optional.
Status ReadAttribute(const void* given, const Signature::AttributeParameter& parameter,
                     Attribute& value) {
  const char* name = parameter.name.c_str();
  if (given == nullptr) return parameter.option == REQUIRED ? CheckNotNull(given, name) : Status();
  if (value.As<gert::TypedContinuousVector<int64_t>>() != nullptr) {
    return ReadArray<IntArray>(given, name, Attribute::ListInt, value);
  }
  if (value.As<gert::TypedContinuousVector<float>>() != nullptr) {
    return ReadArray<FloatArray>(given, name, Attribute::ListFloat, value);
  }
  if (value.As<int64_t>() != nullptr) {
    value = Attribute::Int(*static_cast<const int64_t*>(given));
  } else if (value.As<float>() != nullptr) {
    value = Attribute::Float(static_cast<float>(*static_cast<const double*>(given)));
  } else if (value.As<bool>() != nullptr) {
    value = Attribute::Bool(*static_cast<const bool*>(given));
  } else {
    value = Attribute::String(static_cast<const char*>(given));
  }
  return {};
}

gert::Tensor ForHostFunctions(const Tensor& tensor, const View& stored) {
  const gert::Shape origin = aicore::ToShape(tensor.shape());
  return {tensor.is_blocked() ? gert::StorageShape(origin, aicore::ToShape(stored.shape))
                              : gert::StorageShape(origin),
          static_cast<ge::Format>(tensor.format()), aicore::ToGraphType(stored.dtype)};
}

class CustomCall : public Composite {
 public:
  explicit CustomCall(const model::OperatorRecord& op) : op_(op) {}

  Status Prepare(const char* function, const void* const* arguments) {
    FOOTHILL_TRY(Settings::Get().CheckEnvironment());
    for (const auto& input : op_.signature.inputs) FOOTHILL_TRY(Add(input, *arguments++, false));
    for (const auto& attribute : op_.signature.attributes) {
      FOOTHILL_TRY(
          ReadAttribute(*arguments++, attribute, node_.attributes.emplace_back(attribute.initial)));
    }
    for (const auto& output : op_.signature.outputs) FOOTHILL_TRY(Add(output, *arguments++, true));
    if (hostcheck::IsOn()) FOOTHILL_TRY(CheckWhatIsCopied(function));
    Copies copies;
    Place(node_, copies);  // A tiling function may read an input's values.
    return aicore::Tile(op_, node_, tiling_);
  }

  Status Run() const override {
    model::Node node = node_;
    Copies copies;
    const std::vector<View> used = Place(node, copies);
    FOOTHILL_TRY(aicore::Run(op_, node, tiling_, false));
    for (size_t i = 0; const Argument& argument : arguments_) {
      const View& view = used[i++];
      if (argument.is_output && view.data != argument.view.data) {
        ConvertView(view, view.dtype, argument.view);
      }
    }
    return {};
  }

  size_t tensor_parameters() const override { return node_.inputs.size() + node_.outputs.size(); }

  void AppendBindings(std::vector<Binding>& bindings) override {
    for (auto& [use, view, name, is_output] : arguments_) {
      bindings.push_back({use, &view, name, is_output});
    }
  }

 private:
  struct Argument {
    TensorUse use;
    View view;
    const char* name;
    bool is_output;
  };

  using Copies = std::list<Scratch>;

  Status CheckWhatIsCopied(const char* function) const {
    for (const Argument& argument : arguments_) {
      const auto& [use, view, name, is_output] = argument;
      if (view.count() == 0 || !NeedsCopy(argument)) continue;
      FOOTHILL_TRY(hostcheck::CheckPlace(
          function,
          hostcheck::Access::OfTensor(name, use.item, view, use.offset_bytes, is_output)));
    }
    return {};
  }

  /// Points the node's tensors at contiguous memory, and returns that of each argument.
  std::vector<View> Place(model::Node& node, Copies& copies) const {
    std::vector<View> used;
    for (const Argument& argument : arguments_) {
      View& view = used.emplace_back(argument.view);
      if (view.count() > 0 && NeedsCopy(argument)) {
        const Scratch& memory =
            copies.emplace_back(view.count() * SizeOf(view.dtype), Guarded::kYes);
        view = View::Contiguous(memory.data(), view.dtype, view.shape);
        ConvertView(argument.view, view.dtype, view);  // An output too, which a kernel may add to.
      }
      TensorOf(node, argument).SetAddr(view.data);
    }
    return used;
  }

  static gert::Tensor& TensorOf(model::Node& node, const Argument& argument) {
    const size_t index = argument.use.index;
    auto& items =
        argument.is_output ? node.outputs[index - node.inputs.size()] : node.inputs[index];
    return items[argument.use.item];
  }

  /// A kernel that is given one tensor as input and output gets just that, as on a device.
  bool NeedsCopy(const Argument& argument) const {
    const auto overwrites = [&](const Argument& other) {
      return other.is_output && !SameElements(argument.view, other.view) &&
             Overlaps(argument.view, other.view) != Overlap::kNo;
    };
    return !argument.view.IsContiguous() ||
           (!argument.is_output && std::ranges::any_of(arguments_, overwrites));
  }

  Status Add(const Signature::Parameter& parameter, const void* given, bool is_output) {
    const char* name = parameter.name.c_str();
    const size_t index = tensor_parameters();
    std::vector<gert::Tensor>& tensors = (is_output ? node_.outputs : node_.inputs).emplace_back();
    if (given == nullptr && parameter.option == OPTIONAL) return {};
    std::vector<const void*> items = {given};
    if (parameter.option == DYNAMIC) {
      TensorList* list = nullptr;
      FOOTHILL_TRY(Lookup(given, name, list));
      items = list->items;
    }
    for (const void* item : items) {
      Tensor* tensor = nullptr;
      View view;
      FOOTHILL_TRY(Lookup(item, name, tensor));
      FOOTHILL_TRY(tensor->AsStored(name, view));
      if (is_output) FOOTHILL_TRY(CheckWritable(name, view));
      arguments_.push_back(
          {{item, index, tensors.size(), tensor->offset_bytes()}, view, name, is_output});
      tensors.push_back(ForHostFunctions(*tensor, view));
    }
    return {};
  }

  const model::OperatorRecord& op_;
  model::Node node_;
  model::Tiling tiling_;
  std::vector<Argument> arguments_;
};

}  // namespace
}  // namespace foothill::api

namespace foothill::model {

using namespace api;

aclnnStatus PlanCall(const char* function, const OperatorRecord& op, const void* const* arguments,
                     uint64_t* workspace_size, aclOpExecutor** executor) {
  return AclnnCall(function, [&] {
    FOOTHILL_TRY(aicore::CheckRelease(op.release, "the operator"));
    FOOTHILL_TRY(CheckNotNull(workspace_size, "workspaceSize"));
    FOOTHILL_TRY(CheckNotNull(executor, "executor"));
    const DefaultFloatMode mode;
    auto call = std::make_unique<CustomCall>(op);
    FOOTHILL_TRY(call->Prepare(function, arguments));
    return Publish(handles<Executor>.Make(std::move(call)), workspace_size, executor);
  });
}

aclnnStatus RunCall(const char* function, aclOpExecutor* executor, aclrtStream stream) {
  return RunOperator(function, executor, stream);
}

}  // namespace foothill::model
