#include "support/accuracy.h"
#include "support/expect.h"
#include "support/swept_angles.h"

namespace foothill::testing {
namespace {

const bool kSin = AddCase({.op = "Sin",
                           .dtypes = RealDTypes(),
                           .promotes = Promotes::kToFloat,
                           .function = {[](auto x) { return sin(x); }, SinOfFloat},
                           .value = HardAngle,
                           .kernel_dtypes = KernelFloats()});

const bool kCos = AddCase({.op = "Cos",
                           .dtypes = RealDTypes(),
                           .promotes = Promotes::kToFloat,
                           .function = {[](auto x) { return cos(x); }, CosOfFloat},
                           .value = HardAngle,
                           .kernel_dtypes = KernelFloats()});

TEST(SinCos, SpecialValues) {
  for (const auto as : {Float, Double, Half}) {
    ExpectExactly("Sin", {as(-0.0)}, as(-0.0));
    ExpectExactly("Cos", {as(-0.0)}, as(1));
    for (const double x : {kInf, -kInf, kNan}) {
      ExpectExactly("Sin", {as(x)}, as(kNan));
      ExpectExactly("Cos", {as(x)}, as(kNan));
    }
  }
  ExpectExactly("Sin", {Float(-1e-45)}, Float(-1e-45));
}

TEST(SinCos, ReduceTheAnglesClosestToAMultipleOfHalfPi) {
  for (const double x : {0x1.6ac5b262ca1ffp849, 0x1.6c6cbc45dc8dep5, 0x1.fffffffffffffp1023}) {
    ExpectClose("Sin", {Double(x)}, Double(sin(Exact(x))));
    ExpectClose("Cos", {Double(x)}, Double(cos(Exact(x))));
  }
  for (const double x : {0x1.f37c8ap95, 0x1.f9cbe2p7, 0x1.fffffep127}) {
    ExpectClose("Sin", {Float(x)}, Float(sin(Exact(x))));
    ExpectClose("Cos", {Float(x)}, Float(cos(Exact(x))));
  }
}

TEST(SinCos, HaveTheRelativeErrorThatPolarsBoundNeeds) {
  for (const char* op : {"Sin", "Cos"}) {
    EXPECT_LE(Sweep(CaseOf(op), ACL_FLOAT, 0, 4093, 1 << 19).relative, 0x1p-23);
  }
}

}  // namespace
}  // namespace foothill::testing
