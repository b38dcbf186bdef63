#include "native/interrupt.h"

#include <link.h>

#include <csignal>
#include <ctime>
#include <optional>
#include <span>
#include <utility>

#include "foothill/foothill.h"
#include "model/launch.h"

namespace foothill::python {
namespace {

struct Segment {
  bool Has(uintptr_t address) const { return address - begin < bytes; }

  uintptr_t begin = 0;
  uintptr_t bytes = 0;
};

// Only the main thread sets them up.
int interrupted = 0;
struct sigaction pythons_action = {};
Segment users_code;
std::optional<timer_t> retry;

Segment SegmentAround(const void* function) {
  Segment found = {reinterpret_cast<uintptr_t>(function)};
  dl_iterate_phdr(
      [](dl_phdr_info* library, size_t /*size*/, void* result) {
        Segment& wanted = *static_cast<Segment*>(result);
        for (const auto& header : std::span(library->dlpi_phdr, library->dlpi_phnum)) {
          const Segment segment = {library->dlpi_addr + header.p_vaddr, header.p_memsz};
          if (header.p_type != PT_LOAD || !segment.Has(wanted.begin)) continue;
          wanted = segment;
          return 1;
        }
        return 0;
      },
      &found);
  return found;
}

uintptr_t InterruptedAt(const void* context) {
  const mcontext_t& registers = static_cast<const ucontext_t*>(context)->uc_mcontext;
#if defined(__x86_64__)
  return registers.gregs[REG_RIP];
#else
  return registers.pc;
#endif
}

void OnInterrupt(int signal, siginfo_t* /*info*/, void* context) {
  if (__atomic_exchange_n(&interrupted, 1, __ATOMIC_SEQ_CST) == 0) PyErr_SetInterrupt();
  if (model::LeaveOwnCode(signal, users_code.Has(InterruptedAt(context))) && retry) {
    const itimerspec soon = {.it_interval = {}, .it_value = {.tv_sec = 0, .tv_nsec = 200'000}};
    timer_settime(*retry, 0, &soon, nullptr);
  }
}

bool RaisesKeyboardInterrupt() {
  const nb::module_ signal = nb::module_::import_("_signal");
  const nb::object main = nb::module_::import_("threading").attr("main_thread")().attr("ident");
  return main.equal(nb::int_(PyThread_get_thread_ident())) &&
         signal.attr("getsignal")(SIGINT).is(signal.attr("default_int_handler"));
}

}  // namespace

CtrlC::CtrlC(const void* own_code) {
  if (!RaisesKeyboardInterrupt()) return;
  struct sigaction ours = {};
  ours.sa_sigaction = OnInterrupt;
  // The handler may leave by a jump, which would keep the signal blocked.
  ours.sa_flags = SA_SIGINFO | SA_NODEFER;
  interrupted = 0;
  users_code = {};
  if (own_code != nullptr) {
    users_code = SegmentAround(own_code);
    sigevent event = {};
    event.sigev_notify = SIGEV_SIGNAL;
    event.sigev_signo = SIGINT;
    if (timer_t timer = {}; timer_create(CLOCK_MONOTONIC, &event, &timer) == 0) retry = timer;
  }
  sigaction(SIGINT, &ours, &pythons_action);
  foothillSetInterruptFlag(&interrupted);
  armed_ = true;
}

CtrlC::~CtrlC() {
  if (!armed_) return;
  if (const auto timer = std::exchange(retry, std::nullopt)) timer_delete(*timer);
  foothillSetInterruptFlag(nullptr);
  sigaction(SIGINT, &pythons_action, nullptr);
}

}  // namespace foothill::python
