// The one way in which the package runs a call: plan it, or find it planned; allocate; rebind; run.
#pragma once

#include <memory>
#include <vector>

#include "native/executor.h"
#include "native/operand.h"

namespace foothill::python {

/// A planned call, which can run again on other arrays of the same layouts. Its slots are those of
/// the sources, and then those of the outputs that are given, or else of its new results.
struct PreparedCall {
  struct Result {
    Layout layout;
    bool may_be_scalar;         // As a NumPy function's result of rank 0 is.
    aclTensor* open = nullptr;  // If the library describes it.
  };

  Key key = {};
  bool is_planned = false;
  Kind kind = Kind::kNumPy;  // Of the results.
  Executor executor = {};
  std::vector<Result> results = {};
  nb::object then = {};  // See Request in _compute.py.
};

/// The arrays of one run of a call.
class CallRun {
 public:
  CallRun(PreparedCall& call, Operands given, Operands written)
      : sources(given), outs(written), call_(call) {}

  int Slot(size_t result) const { return static_cast<int>(sources.size() + result); }

  /// A new result of the dtype and shape in `layout`, with its axes in the order of a model's.
  const Layout& AddResult(const Layout& layout, Operands models, bool may_be_scalar);
  aclTensor* AddOpenResult();

  /// Gives the one result, or a tuple.
  nb::object Run(bool as_tuple);

  const Operands sources;
  Operands outs;

 private:
  void Keep(nb::object array);
  nb::object Finished(size_t index, nb::object array) const;

  PreparedCall& call_;
  size_t count_ = 0;
  nb::object first_;
  std::vector<nb::object> others_;
};

/// The calls of one signature that were made last, by their layouts, numbers and engine.
class RecentCalls {
 public:
  /// A new one if there is none. Until it is kept again, no other thread can find it.
  std::unique_ptr<PreparedCall> Take(Operands sources, Operands outs);
  void Keep(std::unique_ptr<PreparedCall> call);

 private:
  static constexpr size_t kMostCalls = 8;

  std::vector<std::unique_ptr<PreparedCall>> calls_;  // The latest last.
  Key key_;                                           // These two are kept for their memory.
  std::unique_ptr<PreparedCall> spare_;
};

/// The dtype and shape of a descriptor, with dense strides.
Layout Described(const aclTensor* tensor);

}  // namespace foothill::python
