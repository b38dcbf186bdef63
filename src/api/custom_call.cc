// A user's operator, behind the two phases or as a node. Its kernel gets contiguous tensors, copies
// if need be.
#include "model/custom_call.h"

#include "aicore/host/kernel_solution.h"
#include "aicore/host/node.h"
#include "aicore/launch/launch.h"
#include "api/contexts.h"
#include "api/descriptors.h"
#include "api/plan_work.h"
#include "api/strict_calls.h"
#include "api/user_kernel.h"
#include "engine/array/array.h"
#include "model/operator_record.h"

namespace foothill::api {
namespace {

using model::Attribute;
using model::Definition;

template <class Array, class Items>
Status ReadArray(const void* given, const char* name, Attribute (*make)(Items), Attribute& value,
                 Executor& executor) {
  Array* array = nullptr;
  FOOTHILL_TRY(Lookup(given, name, array));
  if (hostcheck::IsStrict()) Borrow<Array>(given, name, executor);
  value = make(array->items);
  return {};
}

/// `value` has the default, which null leaves in place if the attribute is optional.
Status ReadAttribute(const void* given, const Definition::AttributeParameter& parameter,
                     Attribute& value, Executor& executor) {
  const char* name = parameter.name.c_str();
  if (given == nullptr) return parameter.option == REQUIRED ? CheckNotNull(given, name) : Status();
  if (value.index() == Attribute::kListInt) {
    return ReadArray<IntArray>(given, name, Attribute::ListInt, value, executor);
  }
  if (value.index() == Attribute::kListFloat) {
    return ReadArray<FloatArray>(given, name, Attribute::ListFloat, value, executor);
  }
  if (value.index() == Attribute::kInt) {
    value = Attribute::Int(*static_cast<const int64_t*>(given));
  } else if (value.index() == Attribute::kFloat) {
    value = Attribute::Float(static_cast<float>(*static_cast<const double*>(given)));
  } else if (value.index() == Attribute::kBool) {
    value = Attribute::Bool(*static_cast<const bool*>(given));
  } else {
    value = Attribute::String(static_cast<const char*>(given));
  }
  return {};
}

/// The tensors of a call, in the order of its node.
using KernelTensors = std::vector<KernelTensor>;

/// Adds the tensors of one parameter to `all`, and describes them in `tensors`.
Status ReadTensors(Planner& planner, const Definition::Parameter& parameter, const void* given,
                   size_t index, Use use, KernelTensors& all, std::vector<gert::Tensor>& tensors) {
  const char* name = parameter.name.c_str();
  if (given == nullptr && parameter.option == OPTIONAL) return {};
  std::span<const void* const> items(&given, 1);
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
    if (parameter.takes_views) FOOTHILL_TRY(ShowAsItLies(name, tensor->storage_shape(), view));
    const bool is_written =
        use == Use::kWrite || (use == Use::kUpdate && OverlapsItself(view) == Overlap::kNo);
    Value& value =
        is_written ? *planner.AddArguments<Output>(name) : *planner.AddArguments<Value>(name);
    value.Show(view);
    value.is_perhaps_used = use == Use::kUpdate;
    if (parameter.option == DYNAMIC) value.item = static_cast<int>(tensors.size());
    tensor->Attach(value, item, index);
    all.push_back({&value, is_written});
    tensors.push_back(ForHostFunctions(aicore::ToShape(tensor->shape()),
                                       static_cast<ge::Format>(tensor->format()), value,
                                       tensor->is_blocked()));
  }
  return {};
}

/// For a node that is tiled already. Its tensors are dense, so only their bytes count.
Status PlanAndRun(const model::OperatorRecord& op, const model::Node& node,
                  const model::Tiling& tiling) {
  FOOTHILL_TRY(aicore::CheckTensors(op.signature, node));
  Plan plan;
  Planner planner(plan);
  KernelTensors all;
  for (const model::Tensors* side : {&node.inputs, &node.outputs}) {
    for (const auto& items : *side) {
      for (const gert::Tensor& tensor : items) {
        const bool is_written = side == &node.outputs;
        Value& value = is_written ? *planner.AddArguments<Output>("output")
                                  : *planner.AddArguments<Value>("input");
        value.address = static_cast<std::byte*>(tensor.GetAddr());
        value.Show(View::Contiguous(value.address, DType::kUInt8, {int64_t(tensor.GetSize())}));
        all.push_back({&value, is_written});
      }
    }
  }
  AddUserKernel(planner, op, node, tiling, all, false);
  FOOTHILL_TRY(planner.Finish());
  return SubmitDebugRun("RunNode", [&] { return plan.Run(nullptr); });
}

/// A tiling function may read an input's values. So it gets them dense, and within its reach.
Status TileWithValues(const CallSite& site, const model::OperatorRecord& op,
                      const KernelTensors& all, model::Node& node, model::Tiling& tiling) {
  hostcheck::Visit visit;
  FOOTHILL_TRY(visit.OpenAll());
  size_t inputs = 0;
  for (const auto& items : node.inputs) inputs += items.size();
  std::vector<Array> seen(all.size());
  for (size_t i = 0; const KernelTensor& tensor : all) {
    const Value* value = tensor.operand->value;
    const bool packs = i < inputs && value->count() > 0 && !value->IsContiguous();
    if (packs && hostcheck::IsWatching()) {
      const hostcheck::Access access = AccessOf(*value);
      FOOTHILL_TRY(hostcheck::CheckPlaces({site, CurrentDevice(), nullptr, {&access, 1}}));
    }
    packs ? void(seen[i] = Array::Copy(*value, value->dtype)) : seen[i].Show(*value);
    ++i;
  }
  Place(node, seen);
  return aicore::Tile(op, node, tiling);
}

Status DescribeCall(const CallSite& site, const model::OperatorRecord& op, const void* const* raw,
                    Planner& planner, Executor& made) {
  size_t& parameters = made.tensor_parameters;
  model::Node node;
  const Definition& signature = op.signature;
  KernelTensors all;
  std::vector<size_t> starts;  // Of each input's tensors.
  for (const auto& input : signature.inputs) {
    const bool is_output =
        std::ranges::count(signature.outputs, input.name, &Definition::Parameter::name) > 0;
    // An operator with no outputs may change any input.
    const Use use = is_output ? Use::kWrite : signature.outputs.empty() ? Use::kUpdate : Use::kRead;
    starts.push_back(all.size());
    FOOTHILL_TRY(
        ReadTensors(planner, input, *raw++, parameters++, use, all, node.inputs.emplace_back()));
  }
  for (const auto& attribute : signature.attributes) {
    FOOTHILL_TRY(
        ReadAttribute(*raw++, attribute, node.attributes.emplace_back(attribute.initial), made));
  }
  for (const auto& output : signature.outputs) {
    if (const std::optional<size_t> input = signature.InputNamedAs(output)) {
      const size_t count = node.outputs.emplace_back(node.inputs[*input]).size();
      for (size_t i = 0; i < count; ++i) all.push_back(all[starts[*input] + i]);
      continue;
    }
    FOOTHILL_TRY(ReadTensors(planner, output, *raw++, parameters++, Use::kWrite, all,
                             node.outputs.emplace_back()));
  }
  if (hostcheck::IsStrict()) FOOTHILL_TRY(BorrowTensors(site, made));
  model::Tiling tiling;
  FOOTHILL_TRY(TileWithValues(site, op, all, node, tiling));

  AddUserKernel(planner, op, std::move(node), std::move(tiling), all, true);
  return {};
}

}  // namespace
}  // namespace foothill::api

namespace foothill::model {

const OperatorRecord* FindBuiltInOperator(const char* name) {
  const auto found = OperatorRecords().find(name != nullptr ? name : "");
  return found != OperatorRecords().end() ? &found->second : nullptr;
}

int PlanNode(const OperatorRecord& op, Node& node, Tiling& tiling) {
  return api::AclnnCall(__func__, [&] { return aicore::InferAndTile(op, node, tiling); });
}

int InferNode(const OperatorRecord& op, Node& node) {
  return api::AclnnCall(__func__, [&] { return aicore::Infer(op, node); });
}

int TileNode(const OperatorRecord& op, Node& node, Tiling& tiling) {
  return api::AclnnCall(__func__, [&] { return aicore::Tile(op, node, tiling); });
}

int RunNode(const OperatorRecord& op, const Node& node, const Tiling& tiling) {
  return api::AclnnCall(__func__, [&] { return api::PlanAndRun(op, node, tiling); });
}

aclnnStatus PlanCall(const char* function, const void* caller, const OperatorRecord& op,
                     const void* const* arguments, uint64_t* workspace_size,
                     aclOpExecutor** executor) {
  return api::AclnnCall(function, [&] {
    FOOTHILL_TRY(aicore::CheckRelease(op.release, "the operator"));
    api::PlanKey key(&op);
    key.Spoil();  // A tiling function may depend on anything.
    const auto describe = std::bind_front(api::DescribeCall, CallSite::Lasting(function, caller),
                                          std::cref(op), arguments);
    return api::PlanExecutor(key, workspace_size, executor, describe, [](Plan&) {});
  });
}

aclnnStatus RunCall(const char* function, const void* caller, void* workspace,
                    uint64_t workspace_size, aclOpExecutor* executor, aclrtStream stream) {
  CallSite site(function, caller);
  const aclnnStatus status = api::AclnnCall(
      function, [&] { return site = CallSite::Lasting(function, caller), Status(); });
  return status != ACLNN_SUCCESS
             ? status
             : api::RunExecutor(site, {workspace, workspace_size}, executor, stream);
}

}  // namespace foothill::model
