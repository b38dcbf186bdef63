#include "runtime/thread_pool.h"

#include <gtest/gtest.h>

#include <atomic>
#include <thread>
#include <vector>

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
