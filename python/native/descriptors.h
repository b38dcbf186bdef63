// The library's handles, with owners.
#pragma once

#include <memory>

#include "aclnn/acl_meta.h"
#include "native/layout.h"

namespace foothill::python {

struct Destroy {
  void operator()(aclTensor* tensor) const { aclDestroyTensor(tensor); }
  void operator()(aclTensorList* list) const { aclDestroyTensorList(list); }
  void operator()(aclIntArray* array) const { aclDestroyIntArray(array); }
  void operator()(aclBoolArray* array) const { aclDestroyBoolArray(array); }
  void operator()(aclScalar* scalar) const { aclDestroyScalar(scalar); }
  void operator()(aclOpExecutor* executor) const { aclDestroyAclOpExecutor(executor); }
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

}  // namespace foothill::python
