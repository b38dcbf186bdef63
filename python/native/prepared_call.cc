#include "native/prepared_call.h"

#include <algorithm>
#include <cstring>

#include "native/numpy_arrays.h"
#include "native/torch_tensors.h"

namespace foothill::python {

Layout Described(const aclTensor* tensor) {
  Layout layout;
  aclDataType dtype{};
  int64_t* sizes = nullptr;
  uint64_t rank = 0;
  Check(aclGetDataType(tensor, &dtype));
  Check(aclGetViewShape(tensor, &sizes, &rank));
  layout.dtype = FindDType(dtype);
  layout.rank = static_cast<int>(rank);
  std::copy_n(sizes, rank, layout.shape);
  delete[] sizes;
  ChooseStrides(layout, {});
  return layout;
}

const Layout& CallRun::AddResult(const Layout& layout, Operands models, bool may_be_scalar) {
  Layout& result = call_.results.emplace_back(layout, may_be_scalar).layout;
  ChooseStrides(result, models);
  Keep(NewArray(call_.kind, result));
  return result;
}

aclTensor* CallRun::AddOpenResult() {
  aclTensor* open = call_.executor.AddOpen(Slot(call_.results.size()));
  call_.results.push_back({Layout(), true, open});
  return open;
}

void CallRun::Keep(nb::object array) {
  (count_++ == 0 ? first_ : others_.emplace_back()) = std::move(array);
}

nb::object CallRun::Run(bool as_tuple) {
  while (count_ < call_.results.size()) {
    PreparedCall::Result& result = call_.results[count_];
    if (!call_.is_planned) call_.executor.CountElements(result.layout = Described(result.open));
    Keep(NewArray(call_.kind, result.layout));
  }
  call_.executor.Rebind([&](size_t slot) {
    if (slot < sources.size()) return sources[slot].data;
    slot -= sources.size();
    return slot < call_.results.size() ? call_.results[slot].layout.data : outs[slot].data;
  });
  call_.executor.Run();
  call_.is_planned = true;
  for (const Operand& out : outs) {
    if (out.kind == Kind::kTorch) MarkWritten(out.object);
    Keep(nb::borrow(out.object));
  }
  if (!as_tuple) return Finished(0, std::move(first_));
  nb::object all = Own(PyTuple_New(static_cast<Py_ssize_t>(count_)));
  for (size_t i = 0; i < count_; ++i) {
    PyObject* finished = Finished(i, std::move(i == 0 ? first_ : others_[i - 1])).release().ptr();
    PyTuple_SET_ITEM(all.ptr(), i, finished);
  }
  return all;
}

nb::object CallRun::Finished(size_t index, nb::object array) const {
  if (!outs.empty()) return array;
  const auto& [layout, may_be_scalar, open] = call_.results[index];
  if (open != nullptr && layout.rank > 0) {
    // A result whose size depends on the data has filled only the start of its array.
    Layout filled = Described(open);
    if (!std::equal(filled.shape, filled.shape + filled.rank, layout.shape)) {
      nb::object exact = NewArray(call_.kind, filled);
      std::memcpy(filled.data, layout.data, filled.bytes());
      return exact;
    }
  }
  if (layout.rank > 0 || !may_be_scalar || call_.kind == Kind::kTorch) return array;
  return ToNumPyScalarIfRankZero(std::move(array));
}

std::unique_ptr<PreparedCall> RecentCalls::Take(Operands sources, Operands outs) {
  key_.clear();
  key_.push_back(reinterpret_cast<intptr_t>(foothillGetEngine()));
  key_.push_back(std::ssize(sources));
  for (const Operands operands : {sources, outs}) {
    for (const Operand& operand : operands) {
      operand.is_array() ? AppendLayout(key_, operand) : AppendValue(key_, operand);
    }
  }
  for (auto place = calls_.end(); place != calls_.begin();) {
    if ((*--place)->key != key_) continue;
    std::unique_ptr<PreparedCall> call = std::move(*place);
    calls_.erase(place);
    return call;
  }
  std::unique_ptr<PreparedCall> call =
      spare_ ? std::move(spare_) : std::make_unique<PreparedCall>();
  call->key = key_;
  return call;
}

void RecentCalls::Keep(std::unique_ptr<PreparedCall> call) {
  calls_.push_back(std::move(call));
  if (calls_.size() <= kMostCalls) return;
  // Releasing it can run Python code, so that waits until the list is whole again.
  std::unique_ptr<PreparedCall> oldest = std::move(calls_.front());
  calls_.erase(calls_.begin());
  oldest->is_planned = false;
  oldest->executor.Clear();
  oldest->results.clear();
  oldest->then.reset();
  spare_ = std::move(oldest);
}

}  // namespace foothill::python
