#include "runtime/thread_pool.h"

#include <gtest/gtest.h>
#include <sched.h>

#include <atomic>
#include <thread>
#include <vector>

#include "runtime/interrupt.h"

namespace foothill {
namespace {

void ExpectEachIndexOnce(int64_t count, int threads) {
  std::vector<int> visits(count);
  ParallelFor(count, threads, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) ++visits[i];
  });
  ASSERT_EQ(visits, std::vector<int>(count, 1)) << count << " on " << threads << " threads";
}

TEST(ParallelFor, VisitsEachIndexOnce) {
  for (const int threads : {1, 2, 3, 7, 40}) {
    for (int64_t count = 0; count < 300; ++count) ExpectEachIndexOnce(count, threads);
  }
}

TEST(ParallelFor, WakesSleepingWorkersAndWaitsForSlowOnes) {
  for (int round = 0; round < 3; ++round) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    const std::thread::id caller = std::this_thread::get_id();
    std::atomic<int> arrived = 0;
    std::atomic<int> finished = 0;
    ParallelFor(3, 3, [&](int64_t /*begin*/, int64_t /*end*/) {
      // Only three threads at once get past this.
      for (++arrived; arrived < 3;) std::this_thread::yield();
      if (std::this_thread::get_id() != caller)
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
      ++finished;
    });
    EXPECT_EQ(finished, 3);
  }
}

int AllowedCores() {
  cpu_set_t allowed;
  sched_getaffinity(0, sizeof allowed, &allowed);
  return CPU_COUNT(&allowed);
}

TEST(ParallelFor, WorkersAreNotPinnedLikeTheCallerThatStartsThem) {
  constexpr int kThreads = 48;  // More than any other test has started.
  const int cores = AllowedCores();
  std::atomic<int> arrived = 0;
  std::atomic<int> unpinned = 0;
  std::jthread([&] {
    cpu_set_t one{};
    CPU_SET(sched_getcpu(), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
    ParallelFor(kThreads, kThreads, [&](int64_t /*begin*/, int64_t /*end*/) {
      for (++arrived; arrived < kThreads;) std::this_thread::yield();
      unpinned += AllowedCores() == cores ? 1 : 0;
    });
  }).join();
  EXPECT_GE(unpinned, kThreads - 1);
}

TEST(ParallelFor, EndsSoonAfterTheInterruptFlagIsRaised) {
  constexpr int64_t kCount = 1 << 16;
  for (const int threads : {1, 3}) {
    int flag = 0;
    std::atomic<int64_t> done = 0;
    interrupt_flag = &flag;
    ExpectEachIndexOnce(1000, threads);
    const auto raise = [&](int64_t begin, int64_t end) {
      std::atomic_ref(flag).store(1);
      ParallelFor(end - begin, 2, [&](int64_t from, int64_t to) { done += to - from; });
    };
    EXPECT_THROW(ParallelFor(kCount, threads, raise), Interrupted);
    EXPECT_EQ(std::exchange(interrupt_flag, nullptr), &flag);
    EXPECT_GT(done, 0);
    EXPECT_LT(done, kCount / 16);
  }
}

TEST(ParallelFor, ServesSeveralCallersAndItself) {
  std::vector<std::jthread> callers(4);
  for (std::jthread& caller : callers) {
    caller = std::jthread([] {
      for (int round = 0; round < 500; ++round) ExpectEachIndexOnce(50, 3);
      ParallelFor(2, 2, [](int64_t /*begin*/, int64_t /*end*/) { ExpectEachIndexOnce(50, 2); });
    });
  }
}

}  // namespace
}  // namespace foothill
