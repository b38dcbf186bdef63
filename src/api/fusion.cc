#include "foothill/fusion.h"

#include "api/boundary.h"
#include "api/data_types.h"
#include "api/descriptors.h"
#include "api/executor.h"
#include "api/signature.h"
#include "engine/fusion/fused_plan.h"
#include "runtime/float_mode.h"

namespace foothill::api {
namespace {

static_assert(FOOTHILL_NO_VALUE == kNoValue && FOOTHILL_MAX_RANK == kMaxRank);

/// The descriptors that an expression was given. Their `index` is set once all are known.
struct TensorUses {
  std::map<ValueId, TensorUse> inputs;
  std::vector<TensorUse> outputs;
};

/// What a foothillExpression names.
struct ExpressionObject {
  static constexpr HandleKind kKind = HandleKind::kExpression;
  static constexpr const char* kNoun = "foothillExpression";

  Status AddTensor(const void* descriptor, ValueId& id) {
    Tensor* tensor = nullptr;
    View view;
    FOOTHILL_TRY(Lookup(descriptor, "tensor", tensor));
    FOOTHILL_TRY(tensor->AsArgument("tensor", view));
    const auto found = known.find({descriptor, view.data});
    if (found != known.end()) return Give(&id, "value", found->second);
    FOOTHILL_TRY(graph.AddTensor(view, id));
    uses.inputs[id] = {descriptor, 0, 0, tensor->offset_bytes()};
    known[{descriptor, view.data}] = id;
    return {};
  }

  Status AddOutput(ValueId id, const void* descriptor) {
    Tensor* tensor = nullptr;
    View view;
    FOOTHILL_TRY(CheckValue(graph, id, "value"));
    FOOTHILL_TRY(Lookup(descriptor, "out", tensor));
    FOOTHILL_TRY(tensor->AsArgument("out", view));
    if (view.shape != graph[id].view.shape) {
      return InvalidParam("`out` must have the shape of `value`, {}, but has shape {}",
                          ToString(graph[id].view.shape), ToString(view.shape));
    }
    uses.outputs.reserve(uses.outputs.size() + 1);
    FOOTHILL_TRY(graph.AddOutput({id, view, "out"}));
    uses.outputs.push_back({descriptor, 0, 0, tensor->offset_bytes()});
    return {};
  }

  Expression graph;
  TensorUses uses;
  std::map<std::pair<const void*, const void*>, ValueId> known;  // By descriptor and data.
};

struct FusedWork : Composite {
  explicit FusedWork(const ExpressionObject& object) : plan(object.graph), uses(object.uses) {}

  Status Run() const override { return plan.Run(); }
  size_t tensor_parameters() const override { return uses.inputs.size() + uses.outputs.size(); }

  void AppendBindings(std::vector<Binding>& bindings) override {
    size_t index = 0;
    const auto append = [&](TensorUse use, View& view, bool is_output) {
      use.index = index++;
      bindings.push_back({use, &view, is_output ? "out" : "tensor", is_output});
    };
    for (const auto& [id, use] : uses.inputs) append(use, plan.expression().tensor_view(id), false);
    for (int i = 0; const TensorUse& use : uses.outputs) {
      append(use, plan.expression().output_view(i++), true);
    }
  }

  FusedPlan plan;
  TensorUses uses;
};

template <class Body>
aclnnStatus WithExpression(const char* function, const foothillExpression* expression, Body body) {
  return AclnnCall(function, [&] {
    ExpressionObject* object = nullptr;
    FOOTHILL_TRY(Lookup(expression, "expression", object));
    const DefaultFloatMode mode;
    return body(*object);
  });
}

}  // namespace
}  // namespace foothill::api

using namespace foothill;
using namespace foothill::api;

aclnnStatus foothillCreateExpression(foothillExpression** expression) {
  return AclnnCall(__func__, [&]() -> Status {
    FOOTHILL_TRY(CheckNotNull(expression, "expression"));
    *expression = static_cast<foothillExpression*>(NewHandle<ExpressionObject>());
    return {};
  });
}

aclnnStatus foothillDestroyExpression(foothillExpression* expression) {
  return AclnnCall(__func__,
                   [&] { return DestroyIfAlive<ExpressionObject>(expression, "expression"); });
}

aclnnStatus foothillExpressionTensor(foothillExpression* expression, const aclTensor* tensor,
                                     foothillValue* value) {
  return WithExpression(__func__, expression, [&](ExpressionObject& object) {
    FOOTHILL_TRY(CheckNotNull(value, "value"));
    return object.AddTensor(tensor, *value);
  });
}

aclnnStatus foothillExpressionScalar(foothillExpression* expression, const aclScalar* scalar,
                                     foothillValue* value) {
  return WithExpression(__func__, expression, [&](ExpressionObject& object) {
    ScalarObject* found = nullptr;
    FOOTHILL_TRY(Lookup(scalar, "scalar", found));
    FOOTHILL_TRY(CheckNotNull(value, "value"));
    return object.graph.AddScalar(found->value, *value);
  });
}

aclnnStatus foothillExpressionApply(foothillExpression* expression, const char* op,
                                    const foothillValue* arguments, size_t count,
                                    foothillValue* result) {
  return WithExpression(__func__, expression, [&](ExpressionObject& object) {
    FOOTHILL_TRY(CheckNotNull(op, "op"));
    FOOTHILL_TRY(CheckNotNull(arguments, "arguments"));
    FOOTHILL_TRY(CheckNotNull(result, "result"));
    return ApplyByName(object.graph, op, {arguments, count}, *result);
  });
}

aclnnStatus foothillExpressionDescribe(const foothillExpression* expression, foothillValue value,
                                       aclDataType* dtype, int64_t* shape, size_t* rank) {
  return WithExpression(__func__, expression, [&](const ExpressionObject& object) -> Status {
    FOOTHILL_TRY(CheckValue(object.graph, value, "value"));
    FOOTHILL_TRY(CheckNotNull(dtype, "dtype"));
    FOOTHILL_TRY(CheckNotNull(shape, "shape"));
    FOOTHILL_TRY(CheckNotNull(rank, "rank"));
    const View& view = object.graph[value].view;
    *dtype = ToDataType(view.dtype);
    *rank = view.rank();
    std::ranges::copy(view.shape, shape);
    return {};
  });
}

aclnnStatus foothillExpressionOutput(foothillExpression* expression, foothillValue value,
                                     aclTensor* out) {
  return WithExpression(__func__, expression,
                        [&](ExpressionObject& object) { return object.AddOutput(value, out); });
}

aclnnStatus foothillFuseGetWorkspaceSize(const foothillExpression* expression,
                                         uint64_t* workspaceSize, aclOpExecutor** executor) {
  return WithExpression(__func__, expression, [&](const ExpressionObject& object) {
    FOOTHILL_TRY(CheckNotNull(workspaceSize, "workspaceSize"));
    FOOTHILL_TRY(CheckNotNull(executor, "executor"));
    if (object.uses.outputs.empty()) {
      return InvalidParam("`expression` must have at least 1 output, but has 0");
    }
    auto work = std::make_unique<FusedWork>(object);
    FOOTHILL_TRY(work->plan.Prepare(Settings::Get().engine()));
    return Publish(handles<Executor>.Make(std::move(work)), workspaceSize, executor);
  });
}

aclnnStatus foothillFuse(void* /*workspace*/, uint64_t /*workspaceSize*/, aclOpExecutor* executor,
                         aclrtStream stream) {
  return RunOperator(__func__, executor, stream);
}
