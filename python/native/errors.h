// Failures, as Python's exceptions. Everything here needs the GIL.
#pragma once

#include <nanobind/nanobind.h>

#include <string>

#include "acl/acl_base.h"

namespace foothill::python {

namespace nb = nanobind;

/// A ValueError for bad arguments. Nothing was written, and the message has the C names.
nb::handle RefusalType();

[[noreturn]] void Refuse(const std::string& message);

/// Raises the calling thread's last failure in the library.
[[noreturn]] void RaiseRecent(aclError status);

inline void Check(aclError status) {
  if (status != ACL_SUCCESS) RaiseRecent(status);
}

/// Takes over the result of a function of Python's C interface.
inline nb::object Own(PyObject* result) {
  if (result == nullptr) throw nb::python_error();
  return nb::steal(result);
}

}  // namespace foothill::python
