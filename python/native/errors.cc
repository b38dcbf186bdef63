#include "native/errors.h"

#include "aclnn/acl_meta.h"

namespace foothill::python {
namespace {

[[noreturn]] void Raise(nb::handle type, const std::string& message) {
  const nb::object text = Own(PyUnicode_DecodeUTF8(message.data(), std::ssize(message), "replace"));
  PyErr_SetObject(type.ptr(), text.ptr());
  throw nb::python_error();
}

}  // namespace

nb::handle RefusalType() {
  static PyObject* const type =
      PyErr_NewException("foothill._native.Refusal", PyExc_ValueError, nullptr);
  return type;
}

void Refuse(const std::string& message) { Raise(RefusalType(), message); }

void RaiseRecent(aclError status) {
  std::string message = aclGetRecentErrMsg();
  // It starts with the C function and the status, neither of which the caller has seen.
  if (const size_t end = message.find("): "); end != std::string::npos) {
    message.erase(0, end + 3);
  }
  const bool refused = status == ACLNN_ERR_PARAM_INVALID || status == ACLNN_ERR_PARAM_NULLPTR ||
                       status == ACL_ERROR_RT_PARAM_INVALID;
  if (refused) Raise(RefusalType(), message);
  Raise(status == ACL_ERROR_RT_MEMORY_ALLOCATION ? PyExc_MemoryError : PyExc_RuntimeError, message);
}

}  // namespace foothill::python
