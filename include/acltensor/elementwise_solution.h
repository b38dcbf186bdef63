// Lets a library of your own serve an operator; see acltensorRegisterElementwiseSolution.
#ifndef FOOTHILL_ACLTENSOR_ELEMENTWISE_SOLUTION_H_
#define FOOTHILL_ACLTENSOR_ELEMENTWISE_SOLUTION_H_

#include <functional>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "acltensor/acltensor.h"

namespace acltensor {

using ElementwiseArgs = acltensorElementwiseArgs;

struct SolutionUid {
  acltensorOperator_t op;
  acltensorDataType_t dtype;
  uint32_t rank;  // 0 is any.
};

class ElementwiseSolution {
 public:
  using Function = std::function<acltensorStatus_t(const ElementwiseArgs&)>;

  ElementwiseSolution(SolutionUid uid, Function function)
      : uid_(uid), function_(std::move(function)) {}

  const SolutionUid& uid() const { return uid_; }
  const Function& function() const { return function_; }

 private:
  SolutionUid uid_;
  Function function_;
};

/// A view of the library's one registry.
class ElementwiseSolutionRegistry {
 public:
  static ElementwiseSolutionRegistry& instance() {
    // Never destroyed, since a call may come from another static object's destructor.
    static auto* const registry = new ElementwiseSolutionRegistry;
    return *registry;
  }

  acltensorStatus_t registerSolution(const std::shared_ptr<ElementwiseSolution>& solution) {
    // An empty one is passed on as a null function, for the library to refuse with a message.
    const bool usable = solution && solution->function();
    const SolutionUid uid = usable ? solution->uid() : SolutionUid();
    const std::lock_guard<std::mutex> lock(mutex_);
    kept_.push_back(solution);
    return acltensorRegisterElementwiseSolution(uid.op, uid.dtype, uid.rank,
                                                usable ? &Run : nullptr, solution.get());
  }

 private:
  static acltensorStatus_t Run(const ElementwiseArgs* args, void* solution) {
    return static_cast<const ElementwiseSolution*>(solution)->function()(*args);
  }

  std::mutex mutex_;
  std::vector<std::shared_ptr<ElementwiseSolution>> kept_;
};

}  // namespace acltensor

using acltensor::ElementwiseArgs;
using acltensor::ElementwiseSolution;
using acltensor::ElementwiseSolutionRegistry;
using acltensor::SolutionUid;

#endif
