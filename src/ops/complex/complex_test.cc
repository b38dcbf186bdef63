#include <cstring>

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

/// A reference from a function of the one input.
Reference OfInput(Value (*function)(const Value&)) {
  return
      [function](const Point& point) { return std::vector<Expected>{{function(point.inputs[0])}}; };
}

const bool kAbs = AddCase({.op = "Abs",
                           .dtypes = AllDTypes(),
                           .function = [](auto x) { return copysign(x, decltype(x)(1)); },
                           .reference = OfInput([](const Value& z) { return Value(abs(z)); }),
                           .result = RealResult});

const bool kAngle =
    AddCase({.op = "AngleV2",
             .dtypes = AllDTypes(),
             .promotes = Promotes::kToFloat,
             .function = [](auto x) { return atan2(decltype(x)(0), x); },
             .reference = OfInput([](const Value& z) { return Value(atan2(z.im, z.re)); }),
             .result = RealResult});

const bool kImag = AddCase({.op = "Imag",
                            .dtypes = AllDTypes(),
                            .reference = OfInput([](const Value& z) { return Value(z.im); }),
                            .result = RealResult});

const bool kConj =
    AddCase({.op = "Conj", .dtypes = AllDTypes(), .reference = OfInput([](const Value& z) {
                                                    return Value(z.re, -z.im);
                                                  })});

TEST(Complex, StoresThePartsWithoutArithmetic) {
  ExpectExactly("Complex", {Float(1), Float(kInf)}, Complex64(1, kInf));
  ExpectExactly("Complex", {Float(-0.0), Float(kNan)}, Complex64(-0.0, kNan));
}

TEST(Abs, OfComplexValuesScalesAndLetsInfinityBeatNan) {
  ExpectClose("Abs", {Complex64(3e30, 4e30)}, Float(5e30));
  ExpectClose("Abs", {Complex64(3e-30, -4e-30)}, Float(5e-30));
  ExpectExactly("Abs", {Complex64(kNan, kInf)}, Float(kInf));
  ExpectExactly("Abs", {Complex64(kNan, 1)}, Float(kNan));
}

TEST(Abs, OfRealValuesIsExact) {
  for (const auto as : {Float, Double, Half}) {
    for (const double x : {0.0, 0x1p-24, 0.1, kInf}) {
      ExpectExactly("Abs", {as(-x)}, as(x));
      ExpectExactly("Abs", {as(x)}, as(x));
    }
  }
}

TEST(Abs, WrapsTheLowestInteger) {
  ExpectExactly("Abs", {Item{ACL_INT8, {-128}}}, Item{ACL_INT8, {-128}});
  ExpectExactly("Abs", {Item{ACL_INT64, {INT64_MIN}}}, Item{ACL_INT64, {INT64_MIN}});
  ExpectExactly("Abs", {Item{ACL_UINT8, {200}}}, Item{ACL_UINT8, {200}});
}

TEST(AngleV2, TakesItsSideFromSignBits) {
  ExpectExactly("AngleV2", {Complex64(-1, -0.0)}, Float(-M_PI));
  ExpectExactly("AngleV2", {Complex64(0, -0.0)}, Float(-0.0));
  ExpectExactly("AngleV2", {Float(-3)}, Float(M_PI));
  ExpectExactly("AngleV2", {Double(-0.0)}, Double(M_PI));
  ExpectExactly("AngleV2", {Float(3)}, Float(0));
  ExpectExactly("AngleV2", {Float(kNan)}, Float(kNan));
  ExpectExactly("AngleV2", {Item{ACL_INT32, {-3}}}, Float(M_PI));
}

TEST(Imag, StridesCountComplexElements) {
  const Tensor z = Tensor::Of(ACL_COMPLEX64, {3}, {{1, 2}, {3, 4}, {5, 6}});
  const Tensor out(ACL_FLOAT, {2});
  Invoke("Imag", {z.View({2}, {2}), out});
  ExpectValues(out, {2, 6});
}

TEST(ImagConj, OfRealValues) {
  for (const double x : {-1.0, -0.0, kInf, kNan}) {
    ExpectExactly("Imag", {Float(x)}, Float(0));
    ExpectExactly("Conj", {Float(x)}, Float(x));
  }
}

TEST(ImagConj, KeepNanPayloads) {
  const uint64_t signalling[] = {0x7c01, 0xff800123, 0, 0x7ff0000000000abc};
  OnEveryTarget([&] {
    for (const aclDataType dtype : DTypesOf(Family::kComplex, Family::kComplex)) {
      const Tensor self(dtype, {67});
      const Tensor imag(Info(dtype).part, {67});
      const int size = imag.element_size();
      const uint64_t bits = signalling[size / 2 - 1];
      const uint64_t flipped = bits ^ uint64_t { 1 } << (8 * size - 1);
      for (int i = 0; i < 2 * 67; ++i) std::memcpy(self.data<std::byte>() + i * size, &bits, size);
      Invoke("InplaceConj", {self});
      Invoke("Imag", {self, imag});
      for (int i = 0; i < 67; ++i) {
        EXPECT_EQ(std::memcmp(self.at(i), &bits, size), 0);
        EXPECT_EQ(std::memcmp(imag.at(i), &flipped, size), 0);
      }
    }
  });
}

}  // namespace
}  // namespace foothill::testing
