#include "aicore/machine/own_code.h"

#include <pthread.h>

#include <csignal>

namespace foothill::aicore {
namespace {

/// Of a launch that watches a flag. Its blocks take turns, so there is one at most.
constinit std::atomic<pthread_t> thread_in_own_code = {};

}  // namespace

bool EnterOwnCode(const Core& core) {
  if (core.may_be_left) thread_in_own_code = pthread_self();
  if (!core.grid.interrupted()) return true;
  LeaveOwnCode(core);
  return false;
}

void LeaveOwnCode(const Core& core) {
  if (core.may_be_left) thread_in_own_code = pthread_t{};
}

void JumpOutOfOwnCode(int signal) {
  const pthread_t thread = thread_in_own_code;
  if (thread == pthread_t{}) return;
  if (pthread_equal(thread, pthread_self()) == 0) {
    pthread_kill(thread, signal);
  } else if (Core* core = Core::Current(); core->grid.interrupted()) {
    LeaveOwnCode(*core);
    std::longjmp(core->exit, 1);
  }
}

}  // namespace foothill::aicore
