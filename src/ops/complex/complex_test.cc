#include "support/expect.h"

namespace foothill::testing {
namespace {

std::vector<Expected> Pair(const Point& point) {
  const auto part = [&](int i) { return Converted(point.inputs[i], ACL_DOUBLE, point.dtype).re; };
  return {{{part(0), part(1)}}};
}

/// The shared tests hold a rank-0 input as a float, so the reference would round a double twice.
Value FloatValue(Random& random, aclDataType own, aclDataType dtype) {
  return random.AnyValue(dtype == ACL_FLOAT16 && own == ACL_DOUBLE ? ACL_FLOAT : own);
}

const bool kComplex = AddCase({.op = "Complex",
                               .dtypes = {ACL_FLOAT16, ACL_FLOAT, ACL_DOUBLE},
                               .reference = Pair,
                               .result = ComplexResult,
                               .value = FloatValue,
                               .kernel_dtypes = {ACL_FLOAT, ACL_FLOAT16}});

TEST(Complex, StoresThePartsWithoutArithmetic) {
  ExpectExactly("Complex", {Float(1), Float(kInf)}, Complex64(1, kInf));
  ExpectExactly("Complex", {Float(-0.0), Float(kNan)}, Complex64(-0.0, kNan));
}

}  // namespace
}  // namespace foothill::testing
