#include "aicore/machine/scheduler.h"

#include <algorithm>

#include "runtime/float_mode.h"

namespace foothill::aicore {

void Scheduler::Run(int64_t blocks, int resident, const std::function<void(int64_t)>& run_block) {
  blocks_ = blocks;
  resident_ = resident;
  run_block_ = &run_block;
  Work();
  std::unique_lock lock(mutex_);
  caller_.wake.wait(lock, [&] { return caller_.has_turn; });
  lock.unlock();
  for (std::thread& worker : workers_) worker.join();
}

bool Scheduler::WaitUntil(const std::function<bool()>& ready) {
  if (run_block_ == nullptr || stuck_) return !stuck_ && ready();
  Sleeper self;
  self.ready = &ready;
  std::unique_lock lock(mutex_);
  sleepers_.push_back(&self);
  PassTurn();
  self.wake.wait(lock, [&] { return self.has_turn; });
  return !stuck_;
}

void Scheduler::Work() {
  const DefaultFloatMode mode;
  std::unique_lock lock(mutex_);
  while (!stuck_ && next_ < blocks_) {
    lock.unlock();
    (*run_block_)(next_++);
    lock.lock();
  }
  PassTurn();
}

void Scheduler::PassTurn() {
  if (!stuck_ && next_ < blocks_ && sleepers_.size() < resident_ && StartWorker()) return;
  Sleeper* next = &caller_;
  if (!sleepers_.empty()) {
    auto found = std::ranges::find_if(sleepers_, [](Sleeper* one) { return (*one->ready)(); });
    if (found == sleepers_.end()) {
      stuck_ = true;
      found = sleepers_.begin();
    }
    next = *found;
    sleepers_.erase(found);
  }
  next->has_turn = true;
  next->wake.notify_one();
}

bool Scheduler::StartWorker() {
  try {
    workers_.emplace_back(&Scheduler::Work, this);
  } catch (const std::exception&) {
    stuck_ = out_of_threads_ = true;
  }
  return !stuck_;
}

}  // namespace foothill::aicore
