// The library among the program's threads, forks and floating-point mode.
#include <sys/wait.h>
#include <unistd.h>

#include <bit>
#include <cfenv>
#include <cstring>
#include <filesystem>
#include <thread>

#include "acl/acl.h"
#include "support/expect.h"

namespace foothill::testing {
namespace {

constexpr int64_t kThreadedCount = 300'000;

/// A multiplication that is large enough for threads, with its right result.
class Product {
 public:
  Product(double a, double b, double product)
      : a_(Tensor::Of(ACL_FLOAT, {kThreadedCount}, {a})),
        b_(Scalar{b, ACL_DOUBLE}),
        expected_(Tensor::Of(ACL_FLOAT, {kThreadedCount}, {product})) {}

  bool Holds() const {
    const Tensor out(ACL_FLOAT, {kThreadedCount});
    Invoke("Muls", {a_, b_, out});
    return std::memcmp(out.at(), expected_.at(), kThreadedCount * sizeof(float)) == 0;
  }

 private:
  Tensor a_;
  Arg b_;
  Tensor expected_;
};

class Process : public ::testing::Test {
 protected:
  void SetUp() override { SKIP_UNLESS_BUILT("Mul"); }

  const ScopedSettings settings_{3};
};

TEST_F(Process, ManyThreadsCallAtOnce) {
  std::vector<std::jthread> threads;
  threads.reserve(6);
  for (int id = 1; id <= 6; ++id) {
    threads.emplace_back([id] {
      const Product work(id, 3, id * 3);
      for (int round = 0; round < 30; ++round) {
        void* memory = nullptr;
        aclrtStream stream = nullptr;
        ASSERT_OK(aclrtMalloc(&memory, id << 20, ACL_MEM_MALLOC_HUGE_FIRST));
        ASSERT_OK(aclrtCreateStream(&stream));
        EXPECT_TRUE(work.Holds());
        ASSERT_OK(aclrtDestroyStream(stream));
        ASSERT_OK(aclrtFree(memory));
      }
      mpfr_free_cache();
    });
  }
}

#if !defined(__SANITIZE_THREAD__)  // It does not let a forked child start threads.
int ThreadCount() {
  return static_cast<int>(
      std::distance(std::filesystem::directory_iterator("/proc/self/task"), {}));
}

void ExpectChildSucceeds(const Product& work) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    void* memory = nullptr;
    const bool allocates = aclrtMalloc(&memory, 1, ACL_MEM_MALLOC_HUGE_FIRST) == ACL_SUCCESS;
    _exit(allocates && work.Holds() && ThreadCount() >= 3 ? 0 : 1);
  }
  int status = -1;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(status, 0);
}

TEST_F(Process, ChildForkedAfterThreadedWorkGetsThreadsOfItsOwn) {
  const Product work(1.5, 3, 4.5);
  ASSERT_TRUE(work.Holds());
  ExpectChildSucceeds(work);
  EXPECT_TRUE(work.Holds());
}

#if !defined(__SANITIZE_ADDRESS__)  // Its own allocator can be left locked by such a fork.
TEST_F(Process, ChildForkedDuringOtherThreadsWorkFinishes) {
  const Product work(1.5, 3, 4.5);
  const std::jthread computing([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) EXPECT_TRUE(work.Holds());
  });
  const std::jthread allocating([](const std::stop_token& stop) {
    for (void* memory = nullptr; !stop.stop_requested(); aclrtFree(memory)) {
      ASSERT_OK(aclrtMalloc(&memory, 64, ACL_MEM_MALLOC_HUGE_FIRST));
    }
  });
  for (int round = 0; round < 30; ++round) ExpectChildSucceeds(work);
}
#endif
#endif

/// Sets or clears the processor's flushing of subnormals to zero.
void FlushSubnormals(bool flush) {
  fenv_t environment;
  fegetenv(&environment);
#if defined(__x86_64__)
  environment.__mxcsr = flush ? environment.__mxcsr | 0x8040U : environment.__mxcsr & ~0x8040U;
#else
  environment.__fpcr = flush ? environment.__fpcr | 1U << 24 : environment.__fpcr & ~(1U << 24);
#endif
  fesetenv(&environment);
}

bool FlushesSubnormals() {
  const volatile float tiny = 1e-38F;
  const volatile float product = tiny * 0.25F;
  return std::bit_cast<uint32_t>(float{product}) == 0;
}

TEST_F(Process, LoadingTheLibraryLeavesTheFloatingPointModeAlone) {
  EXPECT_FALSE(FlushesSubnormals());
  EXPECT_EQ(std::fegetround(), FE_TONEAREST);
}

TEST_F(Process, TheCallersFloatingPointModeNeitherMattersNorChanges) {
  const Product subnormal(1e-38F, 0.25, 1e-38F * 0.25);
  const Product inexact(1.7F, 0.1, double{1.7F} * 0.1F);
  const Product overflowing(3e38F, 2, kInf);
  OnEveryTarget([&] {
    std::fesetround(FE_TOWARDZERO);
    FlushSubnormals(true);
    std::feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(FE_OVERFLOW);
    const bool holds = subnormal.Holds() && inexact.Holds() && overflowing.Holds();
    const bool kept = FlushesSubnormals() && std::fegetround() == FE_TOWARDZERO;
    std::fesetenv(FE_DFL_ENV);
    EXPECT_TRUE(holds);
    EXPECT_TRUE(kept);
  });
}

}  // namespace
}  // namespace foothill::testing
