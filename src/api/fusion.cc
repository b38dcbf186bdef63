#include "foothill/fusion.h"

#include <functional>

#include "api/by_name.h"
#include "api/data_types.h"
#include "api/descriptors.h"
#include "core/text.h"

namespace foothill::api {
namespace {

static_assert(FOOTHILL_MAX_RANK == kMaxRank);

/// What a foothillExpression names. Each addition is planned at once, which checks it, and is kept
/// to be planned again for every executor.
class Recording {
 public:
  static constexpr HandleType kType = {HandleKind::kExpression, "foothillExpression"};

  Status Find(foothillValue id, const char* name, const Operand*& value) const {
    if (id >= 0 && id < std::ssize(trial_->values)) return value = &trial_->values[id], Status();
    return InvalidParam("`{}` must be one of the {} values of the expression, but is {}", name,
                        trial_->values.size(), id);
  }

  /// The same, but it must be no list.
  Status FindSingle(foothillValue id, const char* name, const Operand*& value) const {
    if (trial_->lists.contains(id)) return InvalidParam("`{}` must not be a list, but is", name);
    return Find(id, name, value);
  }

  Status AddList(std::span<const foothillValue> ids, foothillValue& id) {
    if (ids.size() > kMaxValues) {
      return InvalidParam("`count` must be at most {}, but is {}", kMaxValues, ids.size());
    }
    std::string key = KeyOf('l');
    for (const foothillValue item : ids) {
      const Operand* value = nullptr;
      FOOTHILL_TRY(FindSingle(item, "arguments", value));
      key += KeyOf(item);
    }
    return AddValue(key, id, [own = std::vector(ids.begin(), ids.end())](Replay& replay) {
      std::vector<Operand> items;
      items.reserve(own.size());
      for (const foothillValue item : own) items.push_back(replay.values[item]);
      replay.values.emplace_back("list");
      replay.lists[static_cast<foothillValue>(replay.values.size() - 1)] = std::move(items);
      return Status();
    });
  }

  Status AddTensor(const void* handle, foothillValue& id) {
    Tensor* tensor = nullptr;
    View view;
    FOOTHILL_TRY(Lookup(handle, "tensor", tensor));
    FOOTHILL_TRY(tensor->AsArgument("tensor", view));
    return AddValue(KeyOf('t', handle, view.data), id, [=, own = *tensor](Replay& replay) {
      Value& value = *replay.planner.AddArguments<Value>("tensor");
      value.Show(view);
      own.Attach(value, handle, replay.tensors++);
      return replay.values.push_back(value), Status();
    });
  }

  Status AddScalar(const Scalar& scalar, foothillValue& id) {
    std::byte element[sizeof(Complex<double>)] = {};
    scalar.StoreAs(scalar.dtype(), element);
    return AddValue(KeyOf('s', scalar.dtype(), element), id, [=](Replay& replay) {
      return replay.values.push_back(replay.planner.Constant("scalar", scalar)), Status();
    });
  }

  Status AddCall(const Signature& signature, std::span<const foothillValue> ids,
                 foothillValue& id) {
    const auto parameters = signature.parameters.first(signature.parameters.size() - 1);
    if (ids.size() != parameters.size()) {
      std::vector<std::string> names;
      for (const Parameter& own : parameters) names.push_back(fmt::format("`{}`", own.name));
      return InvalidParam("`count` must be {}, for {}, but is {}", names.size(),
                          ListInWords(names, "and"), ids.size());
    }
    std::string key = KeyOf('c', &signature);
    for (size_t i = 0; i < ids.size(); ++i) {
      const Operand* value = nullptr;
      const bool is_absent = ids[i] == FOOTHILL_NO_VALUE && parameters[i].optional;
      if (!is_absent) FOOTHILL_TRY(Find(ids[i], parameters[i].name, value));
      key += KeyOf(ids[i]);
    }
    return AddValue(
        key, id, [&signature, own = std::vector(ids.begin(), ids.end())](Replay& replay) {
          InlineVector<const Operand*, Call::kMaxInputs + kMaxAttributes> arguments;
          InlineVector<const std::vector<Operand>*, Call::kMaxInputs + kMaxAttributes> lists;
          for (const foothillValue x : own) {
            arguments.push_back(x < 0 ? nullptr : &replay.values[x]);
            const auto list = replay.lists.find(x);
            lists.push_back(list != replay.lists.end() ? &list->second : nullptr);
          }
          Operand result;
          FOOTHILL_TRY(ApplySignature(replay.planner, signature, arguments, result, lists));
          return replay.values.push_back(result), Status();
        });
  }

  Status AddOutput(foothillValue id, const void* handle) {
    const Operand* value = nullptr;
    Tensor* tensor = nullptr;
    Operand view("out");
    FOOTHILL_TRY(FindSingle(id, "value", value));
    FOOTHILL_TRY(Lookup(handle, "out", tensor));
    FOOTHILL_TRY(tensor->AsArgument("out", view));
    if (view.shape != value->shape) {
      return InvalidParam("`out` must have the shape of `value`, {}, but has shape {}",
                          ToString(value->shape), ToString(view.shape));
    }
    if (outputs_.size() == kMaxOutputs) {
      return InvalidParam("`expression` must have at most {0} outputs, and has {0}", kMaxOutputs);
    }
    FOOTHILL_TRY(CheckWritable(view));
    outputs_.push_back({id, view, handle, *tensor});
    return {};
  }

  size_t size() const { return additions_.size() + outputs_.size(); }

  Status Describe(Planner& planner, Executor& made) const {
    if (outputs_.empty())
      return InvalidParam("`expression` must have at least 1 output, but has 0");
    Replay replay{planner};
    replay.values.reserve(additions_.size());
    for (const auto& add : additions_) FOOTHILL_TRY(add(replay));
    for (int number = 0; const auto& [id, view, handle, tensor] : outputs_) {
      Output& out = *planner.AddArguments<Output>("out");
      out.Show(view);
      tensor.Attach(out, handle, replay.tensors++);
      out.item = number++;
      out.is_exclusive = true;
      planner.Copy(replay.values[id], out);
    }
    made.may_lack_workspace = true;
    made.tensor_parameters = replay.tensors;
    return {};
  }

 private:
  static constexpr size_t kMaxValues = 1 << 18;
  static constexpr size_t kMaxOutputs = 1 << 8;

  struct Replay {
    Planner& planner;
    std::vector<Operand> values = {};
    std::map<foothillValue, std::vector<Operand>> lists = {};
    size_t tensors = 0;
  };

  /// It is never run.
  struct Trial : Replay {
    Trial() : Replay{own} {}
    Plan plan;
    Planner own{plan};
  };

  struct Write {
    foothillValue value;
    View view;
    const void* handle;
    Tensor tensor;
  };

  using Addition = std::function<Status(Replay&)>;

  static std::string KeyOf(const auto&... parts) {
    std::string key;
    (key.append(reinterpret_cast<const char*>(&parts), sizeof(decltype(parts))), ...);
    return key;
  }

  /// Additions with one key are one value.
  Status AddValue(const std::string& key, foothillValue& id, Addition add) {
    if (const auto found = known_.find(key); found != known_.end())
      return id = found->second, Status();
    if (additions_.size() == kMaxValues) {
      return InvalidParam("`expression` must have at most {0} values, and has {0}", kMaxValues);
    }
    // Running out of memory must not leave the two lists at different lengths.
    if (additions_.size() == additions_.capacity()) additions_.reserve(2 * additions_.size() + 8);
    FOOTHILL_TRY(add(*trial_));
    additions_.push_back(std::move(add));
    id = known_[key] = static_cast<foothillValue>(additions_.size() - 1);
    return {};
  }

  std::unique_ptr<Trial> trial_ = std::make_unique<Trial>();
  std::vector<Addition> additions_;
  std::vector<Write> outputs_;
  std::map<std::string, foothillValue> known_;
};

template <class Body>
aclnnStatus WithExpression(const char* function, const foothillExpression* expression, Body body) {
  return CallWith<Recording>(function, expression, "expression", [&](Recording& object) {
    const DefaultFloatMode mode;
    return body(object);
  });
}

}  // namespace
}  // namespace foothill::api

using namespace foothill;
using namespace foothill::api;

aclnnStatus foothillCreateExpression(foothillExpression** expression) {
  return AclnnCall(__func__, [&]() -> Status {
    FOOTHILL_TRY(CheckNotNull(expression, "expression"));
    *expression = static_cast<foothillExpression*>(NewHandle<Recording>());
    return {};
  });
}

aclnnStatus foothillDestroyExpression(foothillExpression* expression) {
  return AclnnCall(__func__, [&] { return DestroyIfAlive<Recording>(expression, "expression"); });
}

aclnnStatus foothillExpressionTensor(foothillExpression* expression, const aclTensor* tensor,
                                     foothillValue* value) {
  return WithExpression(__func__, expression, [&](Recording& object) {
    FOOTHILL_TRY(CheckNotNull(value, "value"));
    return object.AddTensor(tensor, *value);
  });
}

aclnnStatus foothillExpressionScalar(foothillExpression* expression, const aclScalar* scalar,
                                     foothillValue* value) {
  return WithExpression(__func__, expression, [&](Recording& object) {
    ScalarObject* found = nullptr;
    FOOTHILL_TRY(Lookup(scalar, "scalar", found));
    FOOTHILL_TRY(CheckNotNull(value, "value"));
    return object.AddScalar(found->value, *value);
  });
}

aclnnStatus foothillExpressionApply(foothillExpression* expression, const char* op,
                                    const foothillValue* arguments, size_t count,
                                    foothillValue* result) {
  return WithExpression(__func__, expression, [&](Recording& object) {
    FOOTHILL_TRY(CheckNotNull(op, "op"));
    if (count > 0) FOOTHILL_TRY(CheckNotNull(arguments, "arguments"));
    FOOTHILL_TRY(CheckNotNull(result, "result"));
    if (std::string_view(op) == "List") return object.AddList({arguments, count}, *result);
    const Signature* signature = FindSignature(op);
    if (signature == nullptr) {
      return InvalidParam(
          "`op` must name a view, or an operator of this build that fuses, without \"aclnn\", but "
          "is {:?}",
          std::string_view(op).substr(0, 100));
    }
    const Status status = object.AddCall(*signature, {arguments, count}, *result);
    return status.ok() ? Status() : Fail(status.fault(), "{}: {}", op, status.message());
  });
}

aclnnStatus foothillExpressionDescribe(const foothillExpression* expression, foothillValue value,
                                       aclDataType* dtype, int64_t* shape, size_t* rank) {
  return WithExpression(__func__, expression, [&](const Recording& object) -> Status {
    const Operand* view = nullptr;
    FOOTHILL_TRY(object.FindSingle(value, "value", view));
    FOOTHILL_TRY(CheckNotNull(dtype, "dtype"));
    FOOTHILL_TRY(CheckNotNull(shape, "shape"));
    FOOTHILL_TRY(CheckNotNull(rank, "rank"));
    *dtype = ToDataType(view->dtype);
    *rank = view->rank();
    std::ranges::copy(view->shape, shape);
    return {};
  });
}

aclnnStatus foothillExpressionOutput(foothillExpression* expression, foothillValue value,
                                     aclTensor* out) {
  return WithExpression(__func__, expression,
                        [&](Recording& object) { return object.AddOutput(value, out); });
}

aclnnStatus foothillFuseGetWorkspaceSize(const foothillExpression* expression,
                                         uint64_t* workspaceSize, aclOpExecutor** executor) {
  return WithExpression(__func__, expression, [&](const Recording& object) {
    PlanKey key(expression);  // No other expression ever has this handle.
    key.Add(object.size());
    return PlanExecutor(key, workspaceSize, executor,
                        std::bind_front(&Recording::Describe, &object), [](Plan&) {});
  });
}

aclnnStatus foothillFuse(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                         aclrtStream stream) {
  return RunExecutor(__func__, {workspace, workspaceSize}, executor, stream);
}
