// Outputs that share memory with inputs, extra memory, and sizes past 32 bits.
#include <algorithm>
#include <cstring>
#include <fstream>
#include <numeric>

#include "acl/acl.h"
#include "support/expect.h"

namespace foothill::testing {
namespace {

const Scalar kOne{1};

TEST(Overlap, AddingTheTransposeInPlaceIsAsWithAFreshOutput) {
  SKIP_UNLESS_BUILT("Add");
  const Tensor x = Tensor::Of(ACL_FLOAT, {2, 2}, {1, 2, 3, 4});
  Invoke("InplaceAdd", {x, x.View({2, 2}, {1, 2}), kOne});
  ExpectValues(x, {2, 5, 5, 8});
}

TEST(Overlap, AnyViewsOfOneBufferGiveWhatCopiesWould) {
  SKIP_UNLESS_BUILT("Add");
  Random random(1);
  for (int trial = 0; trial < 600; ++trial) {
    const ScopedSettings settings(static_cast<int>(random.Between(1, 3)));
    const Shape shape = random.AnyShape(4, trial % 20 == 0 ? 40000 : 200);
    const int64_t size = 64 * Count(shape) + 256;
    const Tensor buffer(ACL_INT32, {size});
    auto* const values = buffer.data<int32_t>();
    std::iota(values, values + size, 0);

    const Shape common = random.AnyView(ACL_INT32, shape, false).strides();
    const auto draw = [&](bool may_repeat) {
      const Shape strides =
          random.OneIn(2) ? common : random.AnyView(ACL_INT32, shape, may_repeat).strides();
      return buffer.View(shape, strides, size / 2 + random.Pick<int64_t>({0, 0, 1, -1, 17}));
    };
    const Args args = {draw(true), draw(true), Scalar{3}, draw(false)};
    const auto indices = [&](int i) {
      Shape offsets = args[i].tensor()->Offsets(shape);
      for (int64_t& offset : offsets) offset += args[i].tensor()->data<int32_t>() - values;
      return offsets;
    };
    std::vector<int32_t> expected(values, values + size);
    const Shape self = indices(0);
    const Shape other = indices(1);
    const Shape out = indices(3);
    for (size_t i = 0; i < out.size(); ++i)
      expected.at(out[i]) = static_cast<int32_t>(self[i] + 3 * other[i]);

    Invoke("Add", args);
    ASSERT_TRUE(std::equal(expected.begin(), expected.end(), values)) << Describe("Add", args);
  }
}

int64_t PeakResidentBytes() {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word;) {
    if (int64_t kibibytes = 0; word == "VmHWM:" && status >> kibibytes) return kibibytes << 10;
  }
  throw std::runtime_error("the system does not report peak memory");
}

/// How far the process's peak memory rises during a call.
int64_t ExtraBytes(const std::string& name, const Args& args, const char* on = "cpu") {
  const ScopedEngine engine(on);
  aclFinalize();  // Or cached blocks would hide a copy.
  std::ofstream("/proc/self/clear_refs") << 5;
  const int64_t before = PeakResidentBytes();
  Invoke(name, args);
  return PeakResidentBytes() - before;
}

constexpr int64_t kSide = 4096;
constexpr int64_t kFewBytes = 12 << 20;  // A tensor of kSide^2 floats has 64 MiB.

TEST(ExtraMemory, GrowsOnlyWhenAnOutputPartlyOverlapsAnInput) {
  SKIP_UNLESS_BUILT("Add");
#ifdef __SANITIZE_THREAD__
  GTEST_SKIP() << "shadow memory grows with every access";
#endif
  const Tensor x = Tensor::Of(ACL_FLOAT, {kSide, kSide}, {1});
  const Tensor bytes = Tensor::Of(ACL_INT8, {kSide, kSide}, {1});
  const Tensor even = x.View({kSide * kSide / 2}, {2});
  EXPECT_LT(ExtraBytes("InplaceAdd", {x, bytes.View({kSide, kSide}, {1, kSide}), kOne}), kFewBytes);
  EXPECT_LT(ExtraBytes("Add", {x, x, kOne, bytes}), kFewBytes);
  EXPECT_LT(ExtraBytes("InplaceAdd", {even, even.View(even.shape(), {2}, 1), kOne}), kFewBytes);
  EXPECT_GT(ExtraBytes("InplaceAdd", {x, x.View({kSide, kSide}, {1, kSide}), kOne}), kFewBytes);
}

TEST(ExtraMemory, DoesNotGrowWithTheAnglesThatPolarShares) {
  SKIP_UNLESS_BUILT("Polar");
#ifdef __SANITIZE_THREAD__
  GTEST_SKIP() << "shadow memory grows with every access";
#endif
  const Tensor angle = Tensor::Of(ACL_FLOAT, {kSide * kSide / 4}, {1});
  const Tensor out(ACL_COMPLEX64, {2, kSide * kSide / 4});
  EXPECT_LT(ExtraBytes("Polar", {Tensor::Of(ACL_FLOAT, {2, 1}, {1}), angle, out}), kFewBytes);
}

TEST(ExtraMemory, OfTheCheckersIsSmallBesideTheTensors) {
  SKIP_UNLESS_BUILT("Polar");
#if defined(__SANITIZE_THREAD__) || defined(__SANITIZE_ADDRESS__)
  GTEST_SKIP() << "the sanitizer keeps memory of its own";
#endif
  const Tensor x = Tensor::Of(ACL_FLOAT, {kSide, kSide}, {1});
  EXPECT_LT(ExtraBytes("Polar", {x, x, Tensor(ACL_COMPLEX64, x.shape())}, "aicore"), kFewBytes);
}

TEST(HugeTensor, HasSixtyFourBitCountsAndOffsets) {
  if (OnAiCore() && std::getenv("FOOTHILL_TEST_SLOW") == nullptr) GTEST_SKIP() << "it is slow";
  SKIP_UNLESS_BUILT("Add");
  constexpr int64_t kCount = (int64_t{1} << 31) + 5;
  size_t free = 0;
  size_t total = 0;
  ASSERT_OK(aclrtGetMemInfo(ACL_HBM_MEM, &free, &total));
  if (free < 3 * kCount) GTEST_SKIP() << "needs 6 GiB of free memory";
#ifdef __SANITIZE_THREAD__
  GTEST_SKIP() << "shadow memory would be too large";
#endif
  void* data = nullptr;
  ASSERT_OK(aclrtMalloc(&data, kCount, ACL_MEM_MALLOC_HUGE_FIRST));
  ASSERT_OK(aclrtMemset(data, kCount, 1, kCount));
  auto* const values = static_cast<int8_t*>(data);
  values[kCount - 1] = 50;

  aclTensor* x = aclCreateTensor(&kCount, 1, ACL_INT8, nullptr, 0, ACL_FORMAT_ND, nullptr, 0, data);
  aclTensor* last =
      aclCreateTensor(nullptr, 0, ACL_INT8, nullptr, kCount - 1, ACL_FORMAT_ND, nullptr, 0, data);
  Invoke("Add", {x, last, kOne, x});
  EXPECT_EQ(values[0], 51);
  EXPECT_EQ(std::memcmp(values, values + 1, kCount - 2), 0);
  EXPECT_EQ(values[kCount - 1], 100);
  if (catalog::Find("ArgMax") != nullptr) {
    const Tensor peak(ACL_INT64, {});
    Invoke("ArgMax", {x, 0, false, peak});
    EXPECT_EQ(*peak.data<int64_t>(), kCount - 1);
  }
  aclDestroyTensor(x);
  aclDestroyTensor(last);
  ASSERT_OK(aclrtFree(data));
}

}  // namespace
}  // namespace foothill::testing
