// Ending a long call early, at the wish of a signal handler or of another thread.
#pragma once

#include <exception>

namespace foothill {

/// See foothillSetInterruptFlag.
inline constinit thread_local const int* interrupt_flag = nullptr;

inline bool IsRaised(const int* flag) {
  return flag != nullptr && __atomic_load_n(flag, __ATOMIC_SEQ_CST) != 0;
}

/// Thrown on the calling thread, once no other works for it.
struct Interrupted : std::exception {
  const char* what() const noexcept override { return "the call was interrupted"; }
};

}  // namespace foothill
