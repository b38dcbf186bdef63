#include "native/operand.h"

#include <algorithm>
#include <numeric>

#include "native/numpy_arrays.h"
#include "native/torch_tensors.h"

namespace foothill::python {
namespace {

Kind KindOf(Operand& operand) {
  PyObject* object = operand.object.ptr();
  if (IsNumPyArray(object)) return ReadNumPyArray(operand) ? Kind::kNumPy : Kind::kOther;
  if (IsTorchTensor(object)) return ReadTorchTensor(operand) ? Kind::kTorch : Kind::kOther;
  if (PyFloat_CheckExact(object)) return Kind::kFloat;
  if (PyLong_CheckExact(object)) return Kind::kInt;
  if (PyComplex_CheckExact(object)) return Kind::kComplex;
  if (PyUnicode_CheckExact(object)) return Kind::kText;
  const bool constant = object == Py_None || PyBool_Check(object) || PyType_Check(object) ||
                        IsNumPyDType(object) || IsTorchDType(object);
  return constant ? Kind::kConstant : Kind::kOther;
}

bool FillsShape(const Operand& model, const Layout& layout) {
  if (!model.is_array() || model.rank != layout.rank) return false;
  for (int axis = 0; axis < layout.rank; ++axis) {
    if (model.shape[axis] != layout.shape[axis]) return false;
    if (model.shape[axis] > 1 && model.strides[axis] == 0) return false;
  }
  return true;
}

void ChooseStrides(Layout& layout, std::span<const Operand> models) {
  int order[kMaxRank];  // From the outermost axis.
  std::iota(order, order + layout.rank, 0);
  const auto fills = [&](const Operand& model) { return FillsShape(model, layout); };
  if (const auto model = std::ranges::find_if(models, fills); model != models.end()) {
    // An axis of size 1 has no stride to go by, and keeps its place.
    for (int i = 0; i < layout.rank; ++i) {
      for (int j = i + 1; j < layout.rank && layout.shape[i] > 1; ++j) {
        const auto step = [&](int place) { return std::abs(model->strides[order[place]]); };
        if (layout.shape[j] > 1 && step(j) > step(i)) std::swap(order[i], order[j]);
      }
    }
  }
  uint64_t stride = 1;  // It may wrap for an array that is empty, or too large to be made.
  for (int place = layout.rank - 1; place >= 0; --place) {
    layout.strides[order[place]] = static_cast<int64_t>(stride);
    stride *= std::max<uint64_t>(layout.shape[order[place]], 1);
  }
}

}  // namespace

Operand::Operand(nb::handle given) : object(given) { kind = KindOf(*this); }

nb::object NewArray(Kind kind, Layout& layout, std::span<const Operand> models) {
  ChooseStrides(layout, models);
  return kind == Kind::kTorch ? NewTorchTensor(layout) : NewNumPyArray(layout);
}

}  // namespace foothill::python
