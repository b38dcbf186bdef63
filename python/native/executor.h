#pragma once

#include <algorithm>
#include <forward_list>
#include <span>
#include <vector>

#include "foothill/foothill.h"
#include "native/descriptors.h"
#include "native/element.h"

namespace foothill::python {

/// A ContextVar that holds the engine of `with foothill.engine(...)`.
nb::handle EngineVariable();

/// The one way to set it. Gives the token that resets it.
nb::object ChooseEngine(nb::handle name);

/// Makes that engine the calling thread's.
class ChosenEngine {
 public:
  ChosenEngine();
  ~ChosenEngine() {
    if (overridden_) foothillOverrideEngine(nullptr);
  }
  ChosenEngine(const ChosenEngine&) = delete;
  ChosenEngine& operator=(const ChosenEngine&) = delete;

 private:
  bool overridden_ = false;
};

/// A planned call, which can run again on other arrays of the same layouts. Its user numbers the
/// arrays; those numbers are called slots.
class Executor {
 public:
  /// The slot of an array that never changes.
  static constexpr int kConstant = -1;

  /// How many calls have been run. The GIL guards it.
  static inline uint64_t runs = 0;

  /// Makes it as new, but keeps its memory.
  void Clear();

  aclTensor* AddArray(const Layout& layout, int slot);

  /// A tensor of rank 0, which stays as it is.
  aclTensor* AddConstant(const Element& number);

  /// An output that phase one describes. Its array must then be counted, and bound.
  aclTensor* AddOpen(int slot);
  void CountElements(const Layout& layout) { largest_ = std::max(largest_, layout.count()); }

  /// A list of the last `count` tensors.
  aclTensorList* AddList(size_t count);

  /// `phase_one` takes the workspace's size and the executor.
  template <class PhaseOne>
  void Plan(PhaseOne phase_one, decltype(&foothillFuse) phase_two) {
    uint64_t workspace_size = 0;
    aclOpExecutor* planned = nullptr;
    Check(phase_one(&workspace_size, &planned));
    handle_.reset(planned);
    phase_two_ = phase_two;
    Check(aclSetAclOpExecutorRepeatable(planned));
  }

  /// `data_of(slot)` gives each array's address.
  template <class DataOf>
  void Rebind(DataOf data_of) {
    for (Tensor& tensor : tensors_) {
      if (tensor.slot == kConstant) continue;
      void* const data = data_of(tensor.slot);
      if (data == tensor.data) continue;
      Check(aclSetTensorAddr(handle_.get(), 0, tensor.descriptor, data));
      tensor.data = data;
    }
  }

  /// Other Python threads run meanwhile, unless the call is short.
  void Run() const;

 private:
  aclTensor* Add(Owned<aclTensor> descriptor, void* data, int slot);

  struct Tensor {
    aclTensor* descriptor;
    Owned<aclTensor> owner;  // Null if a list has it.
    void* data;
    int slot;
  };

  std::vector<Tensor> tensors_;
  std::forward_list<Owned<aclTensorList>> lists_;
  std::forward_list<Element> constants_;
  int64_t largest_ = 0;
  Owned<aclOpExecutor> handle_;
  decltype(&foothillFuse) phase_two_ = nullptr;
};

}  // namespace foothill::python
