#include "native/interrupt.h"

#include <csignal>

#include "foothill/foothill.h"
#include "model/launch.h"

namespace foothill::python {
namespace {

// Only the main thread sets them up.
int interrupted = 0;
struct sigaction pythons_action = {};

void OnInterrupt(int signal) {
  if (__atomic_exchange_n(&interrupted, 1, __ATOMIC_SEQ_CST) == 0) PyErr_SetInterrupt();
  model::LeaveKernel(signal);
}

bool RaisesKeyboardInterrupt() {
  const nb::module_ signal = nb::module_::import_("_signal");
  const nb::object main = nb::module_::import_("threading").attr("main_thread")().attr("ident");
  return main.equal(nb::int_(PyThread_get_thread_ident())) &&
         signal.attr("getsignal")(SIGINT).is(signal.attr("default_int_handler"));
}

}  // namespace

CtrlC::CtrlC() {
  if (!RaisesKeyboardInterrupt()) return;
  struct sigaction ours = {};
  ours.sa_handler = OnInterrupt;
  ours.sa_flags = SA_NODEFER;  // The handler may leave by a jump, which would keep it blocked.
  interrupted = 0;
  armed_ = sigaction(SIGINT, &ours, &pythons_action) == 0;
  if (armed_) foothillSetInterruptFlag(&interrupted);
}

CtrlC::~CtrlC() {
  if (!armed_) return;
  foothillSetInterruptFlag(nullptr);
  sigaction(SIGINT, &pythons_action, nullptr);
}

}  // namespace foothill::python
