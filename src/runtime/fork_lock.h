#pragma once

#include <pthread.h>

#include <mutex>

namespace foothill {

/// From now on a fork waits for `kMutex`, so that the child gets it free and its data whole.
template <std::mutex& kMutex>
bool HoldAcrossFork() {
  const auto unlock = [] { kMutex.unlock(); };
  return pthread_atfork([] { kMutex.lock(); }, unlock, unlock) == 0;
}

}  // namespace foothill
