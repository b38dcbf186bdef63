// A daemon thread that wants the GIL back while Python exits is ended by unwinding, which C++
// frames that hold Python's objects do not survive. Such a thread waits for the process to end
// instead.
#pragma once

#include <unistd.h>

#include <type_traits>

#include "native/errors.h"

namespace foothill::python {

[[noreturn]] inline void WaitForExit() {
  for (;;) pause();
}

/// `call` returns a status, and does not throw.
template <class Call>
aclError WithoutGil(Call call) {
  PyThreadState* state = PyEval_SaveThread();
  const aclError status = call();
  try {
    PyEval_RestoreThread(state);
  } catch (...) {
    WaitForExit();
  }
  return status;
}

/// For a function of Python's C interface that runs Python code, which may give up the GIL.
template <class... Parameters>
nb::object InPython(PyObject* (*function)(Parameters...),
                    std::type_identity_t<Parameters>... arguments) {
  PyObject* result = nullptr;
  try {
    result = function(arguments...);
  } catch (...) {
    WaitForExit();
  }
  return Own(result);
}

template <class... Handles>
nb::object CallPython(nb::handle function, const Handles&... handles) {
  PyObject* const arguments[] = {nb::handle(handles).ptr()...};
  return InPython(PyObject_Vectorcall, function.ptr(), arguments, sizeof...(handles), nullptr);
}

}  // namespace foothill::python
