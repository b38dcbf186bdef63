// The Ascend 950's threads, against sequential loops.
#include <set>

#include "kernels/mistakes.h"

namespace foothill::testing::threads {
namespace {

using namespace AscendC;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Body = std::function<void(int thread)>;
using Threads = Mistakes;

__simt_vf__ void RunBody(const Body* body) { (*body)(static_cast<int>(threadIdx.x)); }

void OnThreads(int count, const Body& body, FOOTHILL_SITE) {
  Simt::VF_CALL<RunBody>({Simt::Dim3{count}, site}, &body);
}

/// What `body` gives on each of `count` threads of one core.
std::vector<int> FromThreads(int count, const std::function<int(int)>& body) {
  std::vector<int> results(count, -1);
  LaunchCleanly(1, [&] { OnThreads(count, [&](int own) { results[own] = body(own); }); });
  return results;
}

std::vector<int> Table(int count, const std::function<int(int)>& value) {
  std::vector<int> values(count);
  for (int i = 0; i < count; ++i) values[i] = value(i);
  return values;
}

__simt_vf__ void Locate(uint64_t address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may be passed as an integer.
  auto* out = reinterpret_cast<uint32_t*>(address);
  const uint32_t own = Simt::GetThreadIdx() + 5 * (threadIdx.y + 3 * Simt::GetThreadIdx<2>());
  out[30 * blockIdx.x + own] = 1000 * gridDim.x + 100 * Simt::GetThreadNum<1>() + own;
}

TEST_F(Threads, EachHasItsPlace) {
  const Gm<uint32_t> out(60);
  LaunchCleanly(2, [&] { asc_vf_call<Locate>(dim3{5, 3, 2}, out.data()); });
  for (uint32_t i = 0; i < 60; ++i) EXPECT_EQ(out.values()[i], 2300 + i % 30);
}

TEST_F(Threads, OnlyThoseThatWaitTakeAStack) {
  const auto stacks = [](const Body& body) {
    std::set<void*> frames;
    FromThreads(2048, [&](int own) {
      body(own);
      return frames.insert(__builtin_frame_address(0)).second;
    });
    return frames.size();
  };
  EXPECT_EQ(stacks([](int) {}), 1);
  EXPECT_LE(stacks([](int own) { __shfl(own, 0); }), 64);
  EXPECT_EQ(stacks([](int) { Simt::ThreadBarrier(); }), 2048);
}

TEST_F(Threads, BarriersMakeAScan) {
  std::vector<int> shared(300);
  const auto scan = [&](int own) {
    shared[own] = own;
    for (int step = 1; step < 300; step *= 2) {
      asc_syncthreads();
      const int before = own >= step ? shared[own - step] : 0;
      Simt::ThreadBarrier();
      shared[threadIdx.x] += before;
    }
    return shared[own];
  };
  EXPECT_EQ(FromThreads(300, scan), Table(300, [](int i) { return i * (i + 1) / 2; }));
}

TEST_F(Threads, ShufflesStayInTheirGroups) {
  EXPECT_EQ(FromThreads(64, [](int own) { return __shfl(own, 11, 8); }),
            Table(64, [](int i) { return i / 8 * 8 + 3; }));
  EXPECT_EQ(FromThreads(64, [](int own) { return __shfl_up(own, 3, 16); }),
            Table(64, [](int i) { return i % 16 < 3 ? i : i - 3; }));
  EXPECT_EQ(FromThreads(64, [](int own) { return asc_shfl_down(own, 5); }),
            Table(64, [](int i) { return i % 32 < 27 ? i + 5 : i; }));
  EXPECT_EQ(FromThreads(64, [](int own) { return __shfl_xor(int64_t{own} << 40, 6) >> 40; }),
            Table(64, [](int i) { return i ^ 6; }));
}

TEST_F(Threads, GroupsOfOneWarpLoopApart) {
  const auto body = [](int own) {
    int total = 0;
    for (int round = 0; round <= own / 16; ++round) total += __shfl(own, round, 16);
    return total + Simt::WarpReduceAddSync(1);
  };
  EXPECT_EQ(FromThreads(32, body), Table(32, [](int i) { return i < 16 ? 32 : 65; }));
}

TEST_F(Threads, WarpSumsLeaveOutLanesThatHaveEnded) {
  const auto sum = [](int own) {
    return own < 36 ? static_cast<int>(2 * Simt::WarpReduceAddSync(0.5F * own)) : 0;
  };
  EXPECT_EQ(FromThreads(40, sum), Table(40, [](int i) { return i < 32 ? 496 : i < 36 ? 134 : 0; }));
  EXPECT_THAT(FromThreads(32, [](int own) { return Simt::WarpReduceMinSync(3 - own); }), Each(-28));
  EXPECT_THAT(FromThreads(32, [](int own) { return Simt::WarpReduceMaxSync(3 - own); }), Each(3));
}

TEST_F(Threads, AtomicsGiveTheOldValue) {
  const Gm<int32_t> cells({0, 0, 0, 7, 0});
  const Gm<half> halves(1, 0);
  std::vector<int> tickets;
  int winners = 0;
  LaunchCleanly(3, [&] {
    OnThreads(100, [&](int own) {
      tickets.push_back(Simt::AtomicAdd(cells.data(), 1));
      atomicMax(cells.data() + 1, own % 50);
      atomicMin(cells.data() + 2, -own);
      winners += Simt::AtomicCas(cells.data() + 3, 7, 8) == 7;
      __stg(cells.data() + 4, __ldg(cells.data() + 4) + 2);
      asc_atomic_add(halves.data(), 0.5);
    });
  });
  EXPECT_EQ(tickets, Table(300, [](int i) { return i; }));
  EXPECT_THAT(cells.values(), ElementsAre(300, 49, -99, 8, 600));
  EXPECT_EQ(winners, 1);
  EXPECT_EQ(halves.values()[0], 150);
}

TEST_F(Threads, ASpinningThreadLetsOthersRun) {
  // Each waits for the one after it, on its core or on the next.
  const Gm<int32_t> turn(1, 79);
  std::vector<int> order;
  LaunchCleanly(2, [&] {
    OnThreads(40, [&](int own) {
      own += 40 * static_cast<int>(Simt::GetBlockIdx());
      while (own % 2 == 0 ? atomicAdd(turn.data(), 0) != own : __ldg(turn.data()) != own) {
      }
      order.push_back(static_cast<int>(threadIdx.x + 40 * blockIdx.x));
      Simt::AtomicExch(turn.data(), own - 1);
    });
  });
  EXPECT_EQ(order, Table(80, [](int i) { return 79 - i; }));
}

TEST_F(Threads, ALockThatIsNeverReleased) {
  Expect("error[deadlock]", "no other thread changes", [&](bool faulty) {
    OnThreads(3, [&](int /*own*/) {
      while (BLAMED(Simt::AtomicCas(counters.GetPhyAddr(), 0, 1)) != 0) {
      }
      if (!faulty) Simt::AtomicExch(counters.GetPhyAddr(), 0);
    });
  });
}

TEST_F(Threads, PointersAreCheckedAgainstTheirMemory) {
  Expect("error[out-of-bounds]", "leaves its global memory", [&](bool faulty) {
    OnThreads(kLength + faulty, [&](int own) { BLAMED(__stg(y.GetPhyAddr() + own, 2)); });
  });
  EXPECT_THAT(Results(kLength), Each(2));
  Expect("error[out-of-bounds]", "neither", [&](bool faulty) {
    OnThreads(2048, [&](int /*own*/) { BLAMED(__ldg(faulty ? nullptr : x.GetPhyAddr())); });
  });
  Expect("warning[out-of-bounds]", "belongs to no buffer", [&](bool faulty) {
    float* shared = Filled(0).GetPhyAddr();
    OnThreads(kLanes + faulty, [&](int own) { BLAMED(atomicAdd(shared + own, 1)); });
  });
  Expect("error[unaligned]", "2 past", [&](bool faulty) {
    auto* cell = reinterpret_cast<int32_t*>(reinterpret_cast<char*>(y.GetPhyAddr()) + 2 * faulty);
    OnThreads(1, [&](int /*own*/) { BLAMED(atomicAdd(cell, 1)); });
  });
  Expect("warning[uninitialized]", "a thread reads", [&](bool faulty) {
    OnThreads(1, [&](int /*own*/) { BLAMED(__ldg((faulty ? fresh : y).GetPhyAddr())); });
  });
  Expect("warning[uninitialized]", "never written", [&](bool faulty) {
    OnThreads(1, [&](int /*own*/) { BLAMED(atomicAdd((faulty ? fresh : y).GetPhyAddr(), 1)); });
  });
}

__simt_vf__ void Double(float* to, const float* from) { to[threadIdx.x] = 2 * from[threadIdx.x]; }

TEST_F(Threads, ACallIsWorkOfTheVectorPipe) {
  for (const bool forgets_first : {true, false}) {
    Expect("warning[pipe-race]", forgets_first ? "MTE2_V" : "V_MTE3", [&](bool faulty) {
      float* to = Unfilled(1).GetPhyAddr();
      DataCopy(Unfilled(0), x, kLanes);
      if (!faulty || !forgets_first) Order(PIPE_MTE2, PIPE_V);
      BLAMED(Simt::VF_CALL<Double>(Simt::Dim3{kLanes}, to, Unfilled(0).GetPhyAddr()));
      if (!faulty || forgets_first) Order(PIPE_V, PIPE_MTE3);
      DataCopy(y, Unfilled(1), kLanes);
    });
    EXPECT_THAT(Results(3), ElementsAre(0, 2, 4));
  }
}

TEST_F(Threads, ABarrierOrAShuffleOrdersAccesses) {
  // Each hands a value to the thread `apart` from it.
  const auto exchange = [&](int apart, const std::function<void()>& between) {
    float* shared = Filled(0).GetPhyAddr();
    OnThreads(kLanes, [&](int own) {
      BLAMED(__stg(shared + own, 2));
      between();
      __stg(y.GetPhyAddr() + own, BLAMED(__ldg(shared + (own ^ apart))));
    });
  };
  Expect("warning[thread-race]", "Unified Buffer",
         [&](bool faulty) { exchange(1, [&] { faulty ? 0 : __shfl(0, 0); }); });
  Expect("warning[thread-race]", "ThreadBarrier", [&](bool faulty) {
    exchange(32, [&] { faulty ? static_cast<void>(__shfl(0, 0)) : Simt::ThreadBarrier(); });
  });
  EXPECT_THAT(Results(kLanes), Each(2));
}

TEST_F(Threads, StoresRaceUnlessTheyAreEqual) {
  Expect("warning[thread-race]", "two threads write", [&](bool faulty) {
    OnThreads(4, [&](int own) { BLAMED(__stg(counters.GetPhyAddr(), faulty ? own : 1)); });
  });
  Expect("warning[thread-race]", "two threads write", [&](bool faulty) {
    OnThreads(4, [&](int own) {
      BLAMED(__stg(counters.GetPhyAddr() + own, 0));
      if (!faulty) Simt::ThreadBarrier();
      BLAMED(atomicAdd(counters.GetPhyAddr() + 3, 1));
    });
  });
}

TEST_F(Threads, ThoseOfTwoCoresNeedSyncAll) {
  const auto kernel = [&](bool faulty) {
    const int64_t core = GetBlockIdx();
    OnThreads(1, [&](int /*own*/) { BLAMED(__stg(y.GetPhyAddr() + core, 1)); });
    if (!faulty) SyncAll();
    OnThreads(1, [&](int /*own*/) { BLAMED(__ldg(y.GetPhyAddr() + (core ^ 1))); });
  };
  Expect("warning[thread-race]", "SyncAll", kernel, 2);
}

TEST_F(Threads, ALockOrdersAccesses) {
  const auto kernel = [&](bool faulty) {
    OnThreads(40, [&](int /*own*/) {
      while (!faulty && atomicCAS(counters.GetPhyAddr(), 0, 1) != 0) {
      }
      BLAMED(__stg(y.GetPhyAddr(), __ldg(y.GetPhyAddr()) + 1));
      if (!faulty) __stg(counters.GetPhyAddr(), 0);
    });
  };
  Expect("warning[thread-race]", "reads bytes that another writes", kernel, 2);
  EXPECT_EQ(Results(1)[0], 80);
}

TEST_F(Threads, ThoseThatPartWaysGetAWarning) {
  Expect("warning[divergence]", "4 of 64 threads", [](bool faulty) {
    OnThreads(64, [&](int own) {
      if (own < 60 || !faulty) BLAMED(Simt::ThreadBarrier());
    });
  });
  Expect("warning[divergence]", "different barriers", [](bool faulty) {
    OnThreads(2, [&](int own) {
      if (own == 0 && faulty) return BLAMED(Simt::ThreadBarrier());
      BLAMED(Simt::ThreadBarrier());
    });
  });
  Expect("warning[divergence]", "lane 31",
         [](bool faulty) { OnThreads(32 - faulty, [](int own) { BLAMED(__shfl(own, 31)); }); });
  Expect("warning[divergence]", "different calls", [](bool faulty) {
    OnThreads(32, [&](int own) {
      if (own < 8 || !faulty) BLAMED(Simt::WarpReduceAddSync(own));
      BLAMED(Simt::WarpReduceAddSync(own));
    });
  });
}

TEST_F(Threads, LimitsGetAWarning) {
  Expect("warning[out-of-range]", "bound to 64 threads", [](bool faulty) {
    OnThreads(64 + faulty, [](int /*own*/) { BLAMED(model::CheckLaunchBound(64)); });
  });
  Expect("warning[out-of-range]", "this has 2049",
         [](bool faulty) { BLAMED(OnThreads(2048 + faulty, [](int /*own*/) {})); });
  Expect("warning[out-of-range]", "`width`", [](bool faulty) {
    OnThreads(32, [&](int own) { BLAMED(__shfl(own, 0, faulty ? 12 : 16)); });
  });
  Expect("warning[ub-overflow]", "threads' cache", [](bool faulty) {
    TPipe pipe;
    TBuf<> buffer;
    pipe.InitBuffer(buffer, (216 << 10) + 32 * faulty);
    BLAMED(OnThreads(1, [](int /*own*/) {}));
  });
}

TEST_F(Threads, WhatIsNotModelledIsRefused) {
  Expect("error[unsupported]", "ThreadBarrier only for threads", [](bool faulty) {
    const Body body = [](int /*own*/) { BLAMED(Simt::ThreadBarrier()); };
    faulty ? body(0) : OnThreads(1, body);
  });
  const Outcome outcome = Launch(1, [] {
    OnThreads(64, [](int own) {
      if (own == 40) throw 1;
      Simt::ThreadBarrier();
    });
  });
  EXPECT_THAT(outcome.reports, HasSubstr("a thread throws"));
  EXPECT_NE(outcome.status, ACL_SUCCESS);
}

TEST_F(Threads, ScalarHelpers) {
  EXPECT_EQ(Simt::Ffs(0b101000), 4);
  EXPECT_EQ(Simt::Popc(int32_t{-1}), 32);
  EXPECT_EQ(Simt::Floor(half(-1.5)), -2);
  EXPECT_EQ(__umul64hi(uint64_t{3} << 62, 8), 6);
  for (const uint32_t n : {0U, 6U, 7U, 123456789U, UINT32_MAX}) {
    EXPECT_EQ(Simt::UintDiv(n, (uint64_t{1} << 32) / 7 + 1, 3), n / 7);
  }
}

TEST_F(Threads, AKernelForA2GetsAWarning) {
  Expect("warning[wrong-chip]", "built for Atlas A2", [](bool faulty) {
    const model::Site site = {__FILE__, BLAMED(__LINE__), true, faulty ? 2201 : 3510};
    PipeBarrier<PIPE_ALL>(site);
  });
}

}  // namespace
}  // namespace foothill::testing::threads
