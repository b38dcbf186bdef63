// A quick sample of what the accuracy tool measures in full, on every instruction set.
#include "support/accuracy.h"

#include <set>

#include "support/each_entry_point.h"
#include "support/expect.h"
#include "support/swept_angles.h"

namespace foothill::testing {
namespace {

class Accuracy : public EntryPointTest {
 protected:
  void ExpectBoundAndSameBits(const std::function<WorstError()>& measure) {
    std::set<uint64_t> digests;
    OnEveryTarget([&] {
      const WorstError worst = measure();
      EXPECT_LE(worst.ulp, DeclaredBound(entry_, worst.result)) << "at " << worst.input;
      digests.insert(worst.digest);
    });
    EXPECT_EQ(digests.size(), 1) << "the instruction sets disagree";
  }
};

TEST_P(Accuracy, IsWithinTheDeclaredBound) {
  for (const aclDataType dtype : record_.dtypes) {
    if (Info(dtype).is_integral()) continue;
    SCOPED_TRACE(Info(dtype).name);
    // One call at a time, since the result's dtype may depend on an attribute.
    for (uint64_t seed = 0; seed < 40; ++seed) {
      ExpectBoundAndSameBits([&] { return Sample(record_, dtype, seed, 1); });
    }
    if (CanSweep(record_, dtype)) {
      const uint64_t step = dtype == ACL_FLOAT ? 16381 : 1;
      const auto count = static_cast<int64_t>((uint64_t{1} << 8 * Info(dtype).size) / step);
      ExpectBoundAndSameBits([&] { return Sweep(record_, dtype, 0, step, count); });
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Every, Accuracy, Accuracy::EveryOperator(), Accuracy::Label);

TEST(UlpError, CountsSpacingsAtTheExactValue) {
  EXPECT_EQ(UlpError(1 + 0x1p-22, {1}, ACL_FLOAT), 2);
  EXPECT_EQ(UlpError(1, {1 - 0x1p-25}, ACL_FLOAT), 0.5);
  EXPECT_EQ(UlpError(1, 1 - 0x1p-25, Info(ACL_FLOAT)), 0.5);
  EXPECT_EQ(UlpError(0x1p-24, {0}, ACL_FLOAT16), 1);
  EXPECT_EQ(UlpError(kInf, {65520}, ACL_FLOAT16), 0.5);
  EXPECT_EQ(UlpError(Value(1, 1 + 0x1p-51), {{1, 1}}, ACL_COMPLEX128), 2);
  EXPECT_EQ(UlpError(0x1p-23, {0, Exact(1)}, ACL_FLOAT), 1);
}

TEST(UlpError, IsInfiniteForAWrongNanZeroOrInteger) {
  EXPECT_EQ(UlpError(kNan, {1}, ACL_FLOAT), kInf);
  EXPECT_EQ(UlpError(1, kNan, Info(ACL_FLOAT)), kInf);
  EXPECT_EQ(UlpError(0.0, -0.0, Info(ACL_FLOAT)), kInf);
  EXPECT_EQ(UlpError(3e38, {kInf}, ACL_FLOAT), kInf);
  EXPECT_EQ(UlpError(44, {301}, ACL_INT8), kInf);
}

TEST(UlpError, InDoublesAgreesWithMpfr) {
  for (const aclDataType dtype : {ACL_FLOAT16, ACL_BF16, ACL_FLOAT}) {
    const double limit = std::ldexp(2, Info(dtype).max_exponent());
    for (const double size : {0.0, 0x1p-160, 0x1p-20, 0.9999, limit * 0.9999, limit, kInf, kNan}) {
      for (const double exact : {size, -size}) {
        const double nearest = Converted(exact, ACL_DOUBLE, dtype).re.ToDouble();
        for (const double got : {nearest, -nearest, 0.0, -0.0, 1.0, kInf, -kInf, kNan}) {
          EXPECT_DOUBLE_EQ(UlpError(got, exact, Info(dtype)), UlpError(got, {exact}, dtype))
              << got << " for " << exact << " in " << Info(dtype).name;
        }
      }
    }
  }
}

TEST(Sweep, FindsOneWrongResult) {
  for (const catalog::EntryPoint& entry : catalog::EntryPoints()) {
    OperatorCase record = CaseOf(entry.op);
    if (!entry.is_first_form() || !CanSweep(record, ACL_FLOAT)) continue;
    static double (*right)(double);
    right = record.function.in_double;
    record.function.in_double = [](double x) { return x == 0x1.01p1 ? -77 : right(x); };
    const WorstError worst = Sweep(record, ACL_FLOAT, 0x40000000, 1, 0x8001);
    EXPECT_GT(worst.ulp, 1e3) << entry.name;
    EXPECT_EQ(worst.input, "0x1.01p+1") << entry.name;
  }
}

TEST(SweptAngles, AgreeWithMpfr) {
  Random random(1);
  for (int i = 0; i < 3000; ++i) {
    const Value angle = i == 0 ? Value(0x1.f37c8ap95) : HardAngle(random, ACL_FLOAT, ACL_FLOAT);
    const Exact x = Converted(angle, ACL_DOUBLE, ACL_FLOAT).re;
    EXPECT_LE(UlpError(SinOfFloat(x.ToDouble()), {sin(x)}, ACL_DOUBLE), 8) << ToString(x);
    EXPECT_LE(UlpError(CosOfFloat(x.ToDouble()), {cos(x)}, ACL_DOUBLE), 8) << ToString(x);
    EXPECT_LE(UlpError(TanOfFloat(x.ToDouble()), {tan(x)}, ACL_DOUBLE), 8) << ToString(x);
  }
}

}  // namespace
}  // namespace foothill::testing
