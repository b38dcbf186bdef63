// Fused Polar against Sin, Cos, Mul, Mul and Complex, on the model. Estimates are the same on every
// run.
#include <cstring>

#include "ops/polar/op_kernel/polar.h"
#include "support/expect.h"
#include "support/planned.h"

namespace foothill::testing {
namespace {

constexpr int64_t k16M = 1 << 24;

struct Load {
  Load& operator+=(const foothillKernelStats& stats) {
    launches += stats.launches;
    bytes += stats.bytesRead + stats.bytesWritten;
    microseconds += stats.estimatedMicroseconds;
    return *this;
  }

  int64_t launches = 0;
  int64_t bytes = 0;
  double microseconds = 0;
};

Tensor Ramp(const Shape& shape) {
  Tensor tensor(ACL_FLOAT, shape);
  for (int64_t i = 0; i < Count(shape); ++i)
    tensor.data<float>()[i] = static_cast<float>(i % 1009) / 8;
  return tensor;
}

void Compare(const char* name, const Shape& length_shape, const Shape& angle_shape) {
  SCOPED_TRACE(name);
  const Shape shape = Planned("Mul", ACL_FLOAT, {length_shape, angle_shape}).out_shape();
  const Tensor length = Ramp(length_shape);
  const Tensor angle = Ramp(angle_shape);
  const Tensor fused_out(ACL_COMPLEX64, shape);
  Load fused;
  fused += Invoke("Polar", {length, angle, fused_out});

  const Tensor direction(ACL_FLOAT, angle_shape);
  const Tensor re(ACL_FLOAT, shape);
  const Tensor im(ACL_FLOAT, shape);
  const Tensor out(ACL_COMPLEX64, shape);
  Load composite;
  composite += Invoke("Cos", {angle, direction});
  composite += Invoke("Mul", {length, direction, re});
  composite += Invoke("Sin", {angle, direction});
  composite += Invoke("Mul", {length, direction, im});
  composite += Invoke("Complex", {re, im, out});

  EXPECT_EQ(std::memcmp(out.at(), fused_out.at(), 8 * Count(shape)), 0);
  EXPECT_EQ(fused.launches, 1);
  EXPECT_EQ(composite.launches, 5);
  EXPECT_LT(fused.bytes, composite.bytes);
  EXPECT_LT(fused.microseconds, composite.microseconds);
}

TEST(Composite, LosesToFusedPolar) {
  if (!OnAiCore()) GTEST_SKIP() << "the CPU has no estimates";
  for (const char* op : {"Polar", "Sin", "Mul", "Complex"}) {
    SKIP_UNLESS_BUILT(op);
  }
  Compare("small", {2, 6, 10}, {2, 6, 10});
  Compare("16M", {4096, 4096}, {4096, 4096});
  Compare("low to high, angle", {1024, 1024}, {1024});
  Compare("low to high, length", {1024}, {1024, 1024});
  Compare("scalar angle", {1024, 1024}, {1});
  Compare("scalar length", {1}, {1024, 1024});
  Compare("two-way", {1024, 1}, {1, 1024});
  Compare("high rank, unaligned", {3, 5, 7, 11, 13, 17}, {3, 5, 7, 11, 13, 17});
  Compare("high rank, broadcast", {3, 1, 7, 1, 13, 17}, {5, 1, 11, 13, 1});
}

TEST(Composite, PolarIsFarSlowerWithTheLeastScratch) {
  if (!OnAiCore()) GTEST_SKIP() << "the CPU has no estimates";
  SKIP_UNLESS_BUILT("Polar");
  const Tensor input = Ramp({k16M});
  const Tensor out(ACL_COMPLEX64, {k16M});
  Planned planned("Polar", ACL_FLOAT, {{k16M}});
  const double most = planned.Run({input, input}, out).estimatedMicroseconds;
  planned.As<ops::PolarTiling>().routine_scratch = 768;
  const double least = planned.Run({input, input}, out).estimatedMicroseconds;
  EXPECT_GT(least, 4 * most);
}

}  // namespace
}  // namespace foothill::testing
