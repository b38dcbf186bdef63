// Python handles Ctrl-C only between its own steps, so a long call has to end by itself.
#pragma once

#include "native/gil.h"

namespace foothill::python {

/// While it lives, Ctrl-C interrupts this thread's calls into the library, if Python would raise
/// KeyboardInterrupt for it here. `own_code` is any function of the user's library that they run.
class CtrlC {
 public:
  explicit CtrlC(const void* own_code);
  ~CtrlC();
  CtrlC(const CtrlC&) = delete;
  CtrlC& operator=(const CtrlC&) = delete;

 private:
  bool armed_ = false;
};

/// Runs `call` without the GIL, and raises what it fails with.
template <class Call>
void RunInterruptibly(Call call, const void* own_code = nullptr) {
  const aclError status = [&] {
    const CtrlC watched(own_code);
    return WithoutGil(call);
  }();
  if (status != ACL_SUCCESS && PyErr_CheckSignals() < 0) throw nb::python_error();
  Check(status);
}

}  // namespace foothill::python
