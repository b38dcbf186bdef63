// A daemon thread that wants the GIL back while Python exits is ended by unwinding, which C++
// frames that hold Python's objects do not survive. Such a thread waits for the process to end
// instead.
#pragma once

#include <unistd.h>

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

}  // namespace foothill::python
