// The library among the program's threads, forks and floating-point mode.
#include <sys/wait.h>
#include <unistd.h>

#include <bit>
#include <cfenv>
#include <cstring>
#include <filesystem>
#include <fstream>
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

TEST_F(Process, AnOverrideIsTheCallingThreadsAlone) {
  const ScopedEngine engine("cpu");
  std::jthread([] {
    ASSERT_OK(foothillOverrideNumThreads(1));
    ASSERT_OK(foothillOverrideEngine("aicore"));
    EXPECT_EQ(foothillOverrideNumThreads(-1), ACL_ERROR_RT_PARAM_INVALID);
    EXPECT_EQ(foothillOverrideEngine("npu"), ACL_ERROR_RT_PARAM_INVALID);
    std::jthread([] {
      EXPECT_EQ(foothillGetNumThreads(), 3);
      EXPECT_STREQ(foothillGetEngine(), "cpu");
    }).join();
    EXPECT_EQ(foothillGetNumThreads(), 1);
    EXPECT_STREQ(foothillGetEngine(), "aicore");
    ASSERT_OK(foothillOverrideNumThreads(0));
    ASSERT_OK(foothillOverrideEngine(nullptr));
    EXPECT_EQ(foothillGetNumThreads(), 3);
    EXPECT_STREQ(foothillGetEngine(), "cpu");
  }).join();
}

TEST_F(Process, AProfileHasTheCallsBetweenItsStartAndItsStop) {
  const std::string path = ::testing::TempDir() + std::to_string(getpid()) + ".json";
  const Product work(2, 3, 6);
  EXPECT_EQ(foothillStopProfile(), ACL_ERROR_RT_PARAM_INVALID);
  EXPECT_EQ(foothillStartProfile(nullptr), ACL_ERROR_RT_PARAM_INVALID);
  EXPECT_EQ(foothillStartProfile((path + "/missing").c_str()), ACL_ERROR_RT_PARAM_INVALID);
  for (const int calls : {2, 1}) {
    ASSERT_OK(foothillStartProfile(path.c_str()));
    EXPECT_EQ(foothillStartProfile(path.c_str()), ACL_ERROR_RT_PARAM_INVALID);
    for (int i = 0; i < calls; ++i) EXPECT_TRUE(work.Holds());
    ASSERT_OK(foothillStopProfile());
    EXPECT_TRUE(work.Holds());
    std::ifstream file(path);
    int found = 0;
    for (std::string line; std::getline(file, line);) {
      found += line.find(R"("engine":)") != std::string::npos ? 1 : 0;
    }
    EXPECT_EQ(found, calls);
  }
  std::filesystem::remove(path);
}

// Neither ThreadSanitizer nor qemu lets the forked child of a threaded program start threads.
#if !defined(__SANITIZE_THREAD__) && !defined(FOOTHILL_EMULATED)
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
