// The library's descriptors, and the two phases of a call.
#pragma once

#include <memory>

#include "aclnn/acl_meta.h"
#include "foothill/foothill.h"
#include "native/layout.h"

namespace foothill::python {

struct Destroy {
  void operator()(aclTensor* tensor) const { aclDestroyTensor(tensor); }
  void operator()(aclScalar* scalar) const { aclDestroyScalar(scalar); }
  void operator()(foothillExpression* expression) const { foothillDestroyExpression(expression); }
};

template <class Handle>
using Owned = std::unique_ptr<Handle, Destroy>;

template <class Handle>
Owned<Handle> Created(Handle* handle) {
  if (handle == nullptr) RaiseRecent(ACLNN_ERR_PARAM_INVALID);
  return Owned<Handle>(handle);
}

inline Owned<aclTensor> MakeTensor(const Layout& layout) {
  return Created(aclCreateTensor(layout.shape, layout.rank, layout.dtype->acl, layout.strides, 0,
                                 ACL_FORMAT_ND, nullptr, 0, layout.data));
}

inline Owned<aclScalar> MakeScalar(const Layout& element) {
  return Created(aclCreateScalar(element.data, element.dtype->acl));
}

/// A ContextVar that holds the engine of `with foothill.engine(...)`.
inline nb::handle EngineVariable() {
  static PyObject* const variable = PyContextVar_New("foothill.engine", Py_None);
  return variable;
}

/// From this many elements on, other Python threads run meanwhile. Below, a call takes less time
/// than getting the GIL back can.
inline constexpr int64_t kLongCall = 4096;

/// `plan(&workspace_size, &executor)` is phase one. `count` is that of the largest result.
template <class Plan>
void RunPhases(Plan plan, decltype(&foothillFuse) run, int64_t count) {
  PyObject* chosen = nullptr;
  if (PyContextVar_Get(EngineVariable().ptr(), nullptr, &chosen) < 0) throw nb::python_error();
  const nb::object engine = nb::steal(chosen);
  if (!engine.is_none()) Check(foothillOverrideEngine(nb::cast<const char*>(engine)));
  uint64_t workspace_size = 0;
  aclOpExecutor* executor = nullptr;
  aclnnStatus status = plan(&workspace_size, &executor);
  if (!engine.is_none()) foothillOverrideEngine(nullptr);
  Check(status);

  if (count < kLongCall) {
    status = run(nullptr, 0, executor, nullptr);
  } else {
    const nb::gil_scoped_release released;
    status = run(nullptr, 0, executor, nullptr);
  }
  Check(status);
}

}  // namespace foothill::python
