// The handler of SIGSEGV. The fault is the thread's own doing and comes with no lock of ours held,
// so the handler may allocate and print.
#include <execinfo.h>
#include <ucontext.h>

#include <csignal>

#include "hostcheck/checker.h"

namespace foothill::hostcheck {
namespace {

struct sigaction earlier_action;

const void* InstructionOf(const ucontext_t& context) {
#if defined(__x86_64__)
  return PointerTo(context.uc_mcontext.gregs[REG_RIP]);
#else
  return PointerTo(context.uc_mcontext.pc);
#endif
}

/// Whether the program may go on.
bool Explain(const void* address, const void* instruction) {
  const auto is_known = [&](Checker& checker) { return checker.ledger.Find(address) != nullptr; };
  if (!WithChecker(is_known)) return false;
  const CallSite site = CallSite::OfFault(instruction);
  const auto explain = [&](Checker& checker) -> Status {
    const auto byte = reinterpret_cast<uintptr_t>(address);
    const Allocation* home = checker.ledger.Find(address);
    if (home == nullptr) return {};
    if (home->freed)
      return checker.places.ReportFreed(site, "the target of a plain pointer", *home);
    if (home->side == MemorySide::kHost) {
      // If no watch has the page, another thread has just ended it.
      if (checker.watches.ReportTouch(site, byte)) return {};
      const uintptr_t page = byte & -PageBytes();
      return Protect({page, page + PageBytes() - 1}, Rights::kAll) ? Status() : InvalidParam("");
    }
    return checker.findings.Add({Severity::kError,
                                 "device-pointer",
                                 "the host uses device memory through a plain pointer",
                                 home->Describe({byte, byte}),
                                 {{"touched", site}, {"allocated", home->allocated}},
                                 "a device has memory of its own, so the program would crash",
                                 "copy it with aclrtMemcpy"});
  };
  return Check(explain).ok();
}

void OnFault(int number, siginfo_t* info, void* context) {
  const int saved = errno;
  try {
    const void* instruction = InstructionOf(*static_cast<ucontext_t*>(context));
    if (info->si_code == SEGV_ACCERR && Explain(info->si_addr, instruction)) {
      errno = saved;
      return;
    }
  } catch (const std::bad_alloc&) {
    std::fputs("no memory is left to explain a fault\n", stderr);
  }
  if ((earlier_action.sa_flags & SA_SIGINFO) != 0) {
    return earlier_action.sa_sigaction(number, info, context);
  }
  sigaction(number, &earlier_action, nullptr);
  if (info->si_code <= 0) raise(number);  // Or else the instruction faults again.
}

}  // namespace

void CatchFaults() {
  static constinit std::atomic<bool> is_caught = false;
  if (is_caught.exchange(true)) return;
  void* frame = nullptr;
  backtrace(&frame, 1);  // The first call loads a library.
  struct sigaction action {};
  action.sa_sigaction = OnFault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGSEGV, &action, &earlier_action);
}

}  // namespace foothill::hostcheck
