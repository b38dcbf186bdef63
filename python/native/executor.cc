#include "native/executor.h"

#include <tuple>

#include "native/interrupt.h"

namespace foothill::python {
namespace {

/// Below this many elements, a call takes less time than getting the GIL back can.
constexpr int64_t kLongCall = 4096;

/// Below this many, watching for Ctrl-C would cost a noticeable part of the call's time.
constexpr int64_t kInterruptibleCall = 1 << 20;

constexpr size_t kUsualTensors = 4;

/// Looking up a variable that is not set would show in the time of a small call.
bool is_ever_chosen = false;

}  // namespace

nb::handle EngineVariable() {
  static PyObject* const variable = PyContextVar_New("foothill.engine", Py_None);
  return variable;
}

nb::object ChooseEngine(nb::handle name) {
  is_ever_chosen = true;
  return Own(PyContextVar_Set(EngineVariable().ptr(), name.ptr()));
}

ChosenEngine::ChosenEngine() {
  if (!is_ever_chosen) return;
  PyObject* chosen = nullptr;
  if (PyContextVar_Get(EngineVariable().ptr(), nullptr, &chosen) < 0) throw nb::python_error();
  const nb::object engine = nb::steal(chosen);
  if (engine.is_none()) return;
  Check(foothillOverrideEngine(nb::cast<const char*>(engine)));
  overridden_ = true;
}

void Executor::Clear() {
  handle_.reset();
  constants_.clear();
  lists_.clear();
  tensors_.clear();
  largest_ = 0;
}

aclTensor* Executor::Add(Owned<aclTensor> descriptor, void* data, int slot) {
  if (tensors_.empty()) tensors_.reserve(kUsualTensors);
  tensors_.push_back({descriptor.get(), std::move(descriptor), data, slot});
  return tensors_.back().descriptor;
}

aclTensor* Executor::AddArray(const Layout& layout, int slot) {
  CountElements(layout);
  return Add(MakeTensor(layout), layout.data, slot);
}

aclTensor* Executor::AddOpen(int slot) {
  return Add(Created(foothillCreateOpenTensor()), nullptr, slot);
}

aclTensorList* Executor::AddList(size_t count) {
  const std::span<Tensor> items = std::span(tensors_).last(count);
  std::vector<const aclTensor*> descriptors;
  for (const Tensor& item : items) descriptors.push_back(item.descriptor);
  Owned<aclTensorList>& list = lists_.emplace_front();
  list = Created(aclCreateTensorList(descriptors.data(), count));
  for (Tensor& item : items) std::ignore = item.owner.release();
  return list.get();
}

aclTensor* Executor::AddConstant(const Element& number) {
  return AddArray(constants_.emplace_front(number).layout(), kConstant);
}

void Executor::Run() const {
  ++runs;
  const auto run = [&] { return phase_two_(nullptr, 0, handle_.get(), nullptr); };
  if (largest_ >= kInterruptibleCall) return RunInterruptibly(run);
  Check(largest_ < kLongCall ? run() : WithoutGil(run));
}

}  // namespace foothill::python
