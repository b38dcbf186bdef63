// Each thread starts on a share of its own, which keeps data in its cache from call to call, and
// then helps with the others. So a caller never waits for a worker that is slow to wake.
#include "runtime/thread_pool.h"

#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <thread>
#include <utility>

#include "core/shape.h"
#include "runtime/float_mode.h"
#include "runtime/interrupt.h"
#include "runtime/machine.h"
#include "runtime/settings.h"

namespace foothill {
namespace {

using Clock = std::chrono::steady_clock;

constexpr auto kSpinTime = std::chrono::microseconds(50);
constexpr int kPiecesPerShare = 8;
constexpr int kSharesWorthAWakeUp = 8;

// Between two looks at the interrupt flag. Steps start small, and grow while they are short.
constexpr int64_t kMostSteps = 4096;
constexpr auto kShortStep = std::chrono::milliseconds(10);

/// Spins until `done()` or for kSpinTime, and says whether it is done.
template <class Predicate>
bool SpinUntil(Predicate done) {
  if (done()) return true;
  const auto deadline = Clock::now() + kSpinTime;
  do {
    for (int i = 0; i < 32; ++i) {
#if defined(__x86_64__)
      __builtin_ia32_pause();
#else
      asm volatile("isb");
#endif
      if (done()) return true;
    }
  } while (Clock::now() < deadline);
  return false;
}

/// Whether a worker may spin. It must not where another thread wants its core, as OpenMP's do
/// between PyTorch's operators: whatever that thread does next would wait for the spin to end.
class Courtesy {
 public:
  static bool IsCrowded(Clock::time_point now) {
    return now < crowded_until_.load(std::memory_order_relaxed);
  }

  static void Forget() { crowded_until_.store({}, std::memory_order_relaxed); }

  bool MaySpin() {
    const Clock::time_point now = Clock::now();
    if (IsCrowded(now)) return false;
    if (now < next_look_) return true;
    sched_yield();  // It returns at once unless someone is waiting.
    const Clock::time_point back = Clock::now();
    next_look_ = back + kLookInterval;
    const bool crowded = back - now > kLongWait;
    if (crowded) crowded_until_.store(back + kCrowdedTime, std::memory_order_relaxed);
    return !crowded;
  }

 private:
  static constexpr auto kLookInterval = std::chrono::microseconds(200);
  static constexpr auto kLongWait = std::chrono::microseconds(250);  // More than an interrupt.
  static constexpr auto kCrowdedTime = std::chrono::milliseconds(10);

  static inline constinit std::atomic<Clock::time_point> crowded_until_{};
  Clock::time_point next_look_;
};

/// Where the caller and one worker meet. It uses a bare futex, which unlike a condition variable
/// holds no state that a fork could leave broken.
class Mailbox {
 public:
  void Offer() {
    if (state_.exchange(kOffered) == kAsleep) Wake();
  }

  /// Takes the offer back, or waits for the worker that has accepted it.
  void Close() {
    if (Change(kOffered, kIdle)) return;
    if (SpinUntil([&] { return !Is(kWorking); })) return;
    if (Change(kWorking, kAwaited)) SleepWhile(kAwaited);
  }

  void Accept(Courtesy& courtesy) {
    const auto take = [&] { return Is(kOffered) && Change(kOffered, kWorking); };
    while (!take() && !(courtesy.MaySpin() && SpinUntil(take))) {
      if (Change(kIdle, kAsleep)) SleepWhile(kAsleep);
    }
  }

  void Finish() {
    if (state_.exchange(kIdle) == kAwaited) Wake();
  }

  void Reset() { state_.store(kIdle); }

 private:
  enum State : uint32_t { kIdle, kAsleep, kOffered, kWorking, kAwaited };

  bool Is(State state) const { return state_.load(std::memory_order_acquire) == state; }
  bool Change(State from, State to) { return state_.compare_exchange_strong(from, to); }
  void Wake() { syscall(SYS_futex, &state_, FUTEX_WAKE_PRIVATE, 2); }
  void SleepWhile(State state) {
    while (Is(state)) syscall(SYS_futex, &state_, FUTEX_WAIT_PRIVATE, state, nullptr);
  }

  std::atomic<State> state_ = kIdle;
};

class Pool {
 public:
  /// False, with nothing done, if another caller has the pool.
  bool TryRun(int64_t count, int threads, RangeFunction function, const void* context) {
    if (busy_.exchange(true, std::memory_order_acquire)) return false;
    while (workers_ + 1 < threads && StartWorker(workers_ + 1)) ++workers_;
    threads = std::min(threads, workers_ + 1);

    const int64_t share = CeilDiv(count, threads);
    job_ = {function, context, threads, CeilDiv(share, kPiecesPerShare)};
    for (int i = 0; i < threads; ++i) {
      seats_[i].next.store(i * share, std::memory_order_relaxed);
      seats_[i].end = std::min(count, (i + 1) * share);
    }
    for (int i = 1; i < threads; ++i) seats_[i].mailbox.Offer();
    Work(0);
    for (int i = 1; i < threads; ++i) seats_[i].mailbox.Close();
    busy_.store(false, std::memory_order_release);
    return true;
  }

  /// For a forked child, which has none of the parent's threads.
  void ForgetWorkers() {
    workers_ = 0;
    busy_.store(false);
    Courtesy::Forget();
  }

 private:
  struct Job {
    RangeFunction function;
    const void* context;
    int threads;
    int64_t piece;
  };

  struct alignas(128) Seat {
    Mailbox mailbox;
    std::atomic<int64_t> next = 0;
    int64_t end = 0;
  };

  void Work(int self) {
    const Job job = job_;
    for (int i = 0; i < job.threads; ++i) {
      Seat& seat = seats_[(self + i) % job.threads];
      for (int64_t begin = 0;
           (begin = seat.next.fetch_add(job.piece, std::memory_order_relaxed)) < seat.end;) {
        job.function(job.context, begin, std::min(begin + job.piece, seat.end));
      }
    }
  }

  [[noreturn]] void Serve(int self, std::optional<cpu_set_t> cores) {
    pthread_setname_np(pthread_self(), "foothill");
    // Not just those of whichever thread called first.
    if (cores) sched_setaffinity(0, sizeof *cores, &*cores);
    const DefaultFloatMode mode;
    for (Courtesy courtesy;;) {
      seats_[self].mailbox.Accept(courtesy);
      Work(self);
      seats_[self].mailbox.Finish();
    }
  }

  /// False if the system has no thread to give; the work then runs on fewer.
  bool StartWorker(int self) {
    seats_[self].mailbox.Reset();
    // The program's signals are for its own threads. Faults must still reach their handlers.
    sigset_t blocked;
    sigset_t previous;
    sigfillset(&blocked);
    for (const int fault : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGPROF}) sigdelset(&blocked, fault);
    pthread_sigmask(SIG_SETMASK, &blocked, &previous);
    bool started = true;
    try {
      std::thread(&Pool::Serve, this, self, ProcessCores()).detach();
    } catch (const std::exception&) {
      started = false;
    }
    pthread_sigmask(SIG_SETMASK, &previous, nullptr);
    return started;
  }

  std::atomic<bool> busy_ = false;
  int workers_ = 0;
  alignas(128) Job job_{};
  Seat seats_[kMaxThreads];  // Seat 0 is the caller's.
};

constinit Pool pool;
[[maybe_unused]] const int kForgetsAfterFork =
    pthread_atfork(nullptr, nullptr, [] { pool.ForgetWorkers(); });

void RunRanges(int64_t count, int threads, RangeFunction function, const void* context) {
  threads = static_cast<int>(std::min<int64_t>({threads, count, kMaxThreads}));
  if (threads > 1 && pool.TryRun(count, threads, function, context)) return;
  if (count > 0) function(context, 0, count);
}

/// It throws rather than return, since later steps may index memory by this one's results.
void RunInterruptibly(int64_t count, int threads, RangeFunction function, const void* context) {
  const int* flag = std::exchange(interrupt_flag, nullptr);  // A nested loop must not throw.
  const auto in_steps = [&](int64_t begin, int64_t end) {
    Clock::time_point last_look = Clock::now();
    for (int64_t step = CeilDiv(count, kMostSteps); begin < end && !IsRaised(flag);) {
      const int64_t stop = std::min(begin + step, end);
      function(context, std::exchange(begin, stop), stop);
      const Clock::time_point now = Clock::now();
      if (now - std::exchange(last_look, now) < kShortStep) step = std::min(step * 4, count);
    }
  };
  RunRanges(count, threads, CallOnRange<decltype(in_steps)>, &in_steps);
  interrupt_flag = flag;
  if (IsRaised(flag)) throw Interrupted();
}

}  // namespace

int ThreadsFor(int64_t shares) {
  const int most = Settings::Get().threads();
  if (shares < 2 || most == 1) return 1;
  if (Courtesy::IsCrowded(Clock::now())) shares /= kSharesWorthAWakeUp;
  return static_cast<int>(std::clamp<int64_t>(shares, 1, most));
}

void ParallelFor(int64_t count, int threads, RangeFunction function, const void* context) {
  (interrupt_flag == nullptr ? RunRanges : RunInterruptibly)(count, threads, function, context);
}

}  // namespace foothill
