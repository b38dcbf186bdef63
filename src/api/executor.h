#pragma once

#include <map>
#include <variant>

#include "api/bound_call.h"
#include "api/handles.h"
#include "hostcheck/checks.h"

namespace foothill::api {

/// Work that is not one element-wise call.
class Composite {
 public:
  virtual ~Composite() = default;
  virtual Status Run() const = 0;
  virtual size_t tensor_parameters() const = 0;
  virtual void AppendBindings(std::vector<Binding>& bindings) = 0;
};

/// What an aclOpExecutor names.
class Executor {
 public:
  static constexpr HandleKind kKind = HandleKind::kExecutor;
  static constexpr const char* kNoun = "aclOpExecutor";

  explicit Executor(const Operator& op) : work_(std::in_place_type<BoundCall>, op) {}
  explicit Executor(std::unique_ptr<Composite> composite) : work_(std::move(composite)) {}

  /// If it was made from an operator.
  BoundCall& call() { return std::get<BoundCall>(work_); }

  Status Run() {
    return Visit([](auto& work) { return work.Run(); });
  }

  /// Gives new data to every use of the descriptor `tensor`, which may be destroyed by now. If the
  /// work does not use it, `item` of parameter `index` gets the data.
  Status Rebind(size_t index, size_t item, const void* tensor, void* data);

  /// What a run would read and write, for the host checks.
  std::vector<hostcheck::Access> Accesses();

  bool repeatable() const { return repeatable_; }
  void MakeRepeatable() { repeatable_ = true; }

 private:
  struct Bindings {
    std::multimap<const void*, Binding> by_descriptor;
    std::multimap<std::pair<size_t, size_t>, Binding> by_place;  // Index and item.
    size_t parameters;
  };

  template <class Visitor>
  std::invoke_result_t<Visitor, BoundCall&> Visit(Visitor visit) {
    return work_.index() == 0 ? visit(std::get<0>(work_)) : visit(*std::get<1>(work_));
  }

  std::variant<BoundCall, std::unique_ptr<Composite>> work_;
  std::unique_ptr<Bindings> bindings_;  // Made for the first Rebind.
  bool repeatable_ = false;
};

/// Ends phase one. The out-parameters are checked already.
template <class Owned>
Status Publish(Owned planned, uint64_t* workspace_size, aclOpExecutor** executor) {
  *workspace_size = 0;
  *executor = static_cast<aclOpExecutor*>(handles<Executor>.Publish(std::move(planned)));
  return {};
}

}  // namespace foothill::api
