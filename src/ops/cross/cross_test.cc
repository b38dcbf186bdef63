#include <algorithm>

#include "support/expect.h"

namespace foothill::testing {
namespace {

std::vector<Expected> Cross(const Point& point) {
  const Value* a = point.inputs.data();
  const Value* b = a + 3;
  std::vector<Expected> components;
  for (const auto& [i, j] : {std::pair{1, 2}, {2, 0}, {0, 1}}) {
    if (Info(point.dtype).is_complex()) {
      components.push_back({a[i] * b[j] - a[j] * b[i], abs(a[i] * b[j]) + abs(a[j] * b[i])});
    } else if (OnAiCore() && point.dtype == ACL_FLOAT) {
      components.push_back(
          {a[i].re * b[j].re - a[j].re * b[i].re, abs(a[i].re * b[j].re) + abs(a[j].re * b[i].re)});
    } else {
      components.push_back({a[i].re * b[j].re - a[j].re * b[i].re});
    }
  }
  return components;
}

/// Floats are often nearly equal, so that the products cancel.
Value Component(Random& random, aclDataType own, aclDataType /*dtype*/) {
  if (Info(own).is_integral()) return random.AnyValue(own);
  if (random.OneIn(3)) return random.ModerateValue(own);
  return 1.3 + std::ldexp(random.Uniform(-1, 1), 8 - Info(Info(own).part).digits);
}

DTypes CrossDTypes() {
  DTypes dtypes = DTypesOf(Family::kInteger, Family::kComplex);
  std::erase(dtypes, ACL_COMPLEX32);
  return dtypes;
}

const bool kCross = AddCase({.op = "LinalgCross",
                             .dtypes = CrossDTypes(),
                             .promotes = Promotes::kNever,
                             .reference = Cross,
                             .converts_result = false,
                             .width = 3,
                             .value = Component,
                             .kernel_dtypes = KernelNumbers()});

void ExpectCross(aclDataType dtype, const std::vector<Value>& a, const std::vector<Value>& b,
                 const std::vector<Value>& expected) {
  ExpectExactly("LinalgCross", {Item{dtype, a}, Item{dtype, b}, -1}, {dtype, expected});
}

TEST(Cross, FollowsTheRightHandRule) { ExpectCross(ACL_FLOAT, {0, 1, 2}, {1, 1, 1}, {-1, 2, -1}); }

TEST(Cross, OfAVectorWithItselfIsZero) {
  for (const aclDataType dtype : {ACL_FLOAT, ACL_DOUBLE}) {
    ExpectCross(dtype, {.3, .6, -.9}, {.3, .6, -.9}, {0, 0, 0});
  }
  const std::vector<Value> z = {{.3, .7}, {.6, -.1}, {-.9, 1.3}};
  ExpectCross(ACL_COMPLEX64, z, z, {0, 0, 0});
}

TEST(Cross, SubtractsUnroundedProductsOnTheCpu) {
  const ScopedEngine engine("cpu");
  ExpectCross(ACL_FLOAT, {4097, 4096, 0}, {4098, 4097, 0}, {0, 0, 1});
}

TEST(Cross, WidensHalvesAndRoundsOnce) {
  ExpectCross(ACL_FLOAT16, {300, 300, 0}, {300, 301, 0}, {0, 0, 300});
}

TEST(Cross, KeepsInfinities) { ExpectCross(ACL_FLOAT, {kInf, 1, 1}, {1, 2, 3}, {1, -kInf, kInf}); }

TEST(Cross, SurvivesProductsThatOverflowOnTheCpu) {
  const ScopedEngine engine("cpu");
  ExpectCross(ACL_FLOAT, {1e20, 2e20, 3e20}, {1e20, 2e20, 3e20}, {0, 0, 0});
  ExpectCross(ACL_FLOAT, {3e20, 1e20, 0}, {1e20, 3e20, 0}, {0, 0, kInf});
  ExpectCross(ACL_DOUBLE, {0x1.1p512, 0x1p512, 0}, {0x1p512, 0x1.1p512, 0}, {0, 0, 0x1.08p1021});
  ExpectCross(ACL_FLOAT, {1e-40, 1, 1}, {1, kInf, 1}, {-kInf, 1, kInf});
}

TEST(Cross, WrapsIntegers) { ExpectCross(ACL_INT8, {100, 0, 0}, {0, 3, 0}, {0, 0, 44}); }

TEST(Cross, DoesNotConjugate) {
  ExpectCross(ACL_COMPLEX64, {{0, 1}, 0, 0}, {0, {0, 1}, 0}, {0, 0, -1});
}

TEST(Cross, HasTheBroadcastShape) {
  const Tensor self = Tensor::Of(ACL_INT32, {1, 3}, {0, 0, 1});
  const Tensor other = Tensor::Of(ACL_INT32, {4, 3}, {1, 0, 0, 0, 1, 0, 2, 0, 0, 0, 2, 0});
  const Tensor out(ACL_INT32, {4, 3});
  Invoke("LinalgCross", {self, other, -1, out});
  ExpectValues(out, {0, 1, 0, -1, 0, 0, 0, 2, 0, -2, 0, 0});
  ExpectRefusal(
      "LinalgCross",
      {Tensor(ACL_INT32, {1, 3}), Tensor(ACL_INT32, {4, 3}), -1, Tensor(ACL_INT32, {1, 3})},
      "`out` must have shape [4, 3]");
}

TEST(Cross, BroadcastsOtherAlongDim) {
  const Tensor out(ACL_FLOAT, {2, 3});
  Invoke("LinalgCross",
         {Tensor::Of(ACL_FLOAT, {3}, {0, 1, 2}), Tensor::Of(ACL_FLOAT, {2, 1}, {1, 2}), 0, out});
  ExpectValues(out, {-1, 2, -1, -2, 4, -2});
}

TEST(Cross, TakesTheAxisThatDimNames) {
  const Tensor self = Tensor::Of(ACL_INT32, {3, 3}, {1, 2, 3, 4, 5, 6, 7, 8, 9});
  const Tensor ones = Tensor::Of(ACL_INT32, {3, 3}, {1});
  const Tensor out(ACL_INT32, {3, 3});
  Invoke("LinalgCross", {self, ones, -1, out});
  ExpectValues(out, {-1, 2, -1, -1, 2, -1, -1, 2, -1});
  Invoke("LinalgCross", {self, ones, 0, out});
  ExpectValues(out, {-3, -3, -3, 6, 6, 6, -3, -3, -3});
}

TEST(Cross, MayOverwriteAnInput) {
  OnEveryTarget([] {
    for (const auto& [shape, dim] : {std::pair{Shape{1031, 3}, 1}, {Shape{3, 1031}, 0}}) {
      const Tensor self = Tensor::Of(ACL_FLOAT, shape, {1, 2, 3, 5, 7, 11, 13});
      const Tensor other = Tensor::Of(ACL_FLOAT, shape, {4, -6, 8, 9, 10});
      const Tensor fresh(ACL_FLOAT, shape);
      Invoke("LinalgCross", {self, other, dim, fresh});
      Invoke("LinalgCross", {self, other, dim, self});
      ExpectValues(self, fresh.Values());
    }
  });
}

TEST(Cross, NeedsSizeThreeInSelfBeforeBroadcasting) {
  const Tensor full(ACL_FLOAT, {4, 3});
  ExpectRefusal("LinalgCross", {Tensor(ACL_FLOAT, {4, 1}), full, -1, full},
                "`self` must have size 3 along `dim`, but dim = -1 of shape [4, 1] has size 1");
}

TEST(Cross, RefusesADimOutOfRange) {
  const Tensor x(ACL_FLOAT, {3, 3});
  for (const int64_t dim : {int64_t{2}, int64_t{-3}, INT64_MIN, int64_t{1} << 32}) {
    ExpectRefusal(
        "LinalgCross", {x, x, dim, x},
        "`dim` must be in [-2, 1] for `self` of shape [3, 3], but is " + std::to_string(dim));
  }
}

TEST(Cross, RefusesMixedDTypesAndShapesThatDoNotBroadcast) {
  const Tensor x(ACL_FLOAT, {3});
  const Tensor doubles(ACL_DOUBLE, {3});
  ExpectRefusal("LinalgCross", {x, doubles, 0, x},
                "`other` must have the dtype of `self`, FLOAT, but has DOUBLE");
  ExpectRefusal("LinalgCross", {x, x, 0, doubles}, "`out` must have dtype FLOAT");
  ExpectRefusal("LinalgCross", {x, Tensor(ACL_FLOAT, {2}), 0, x},
                "`self` of shape [3] and `other` of shape [2] must broadcast");
}

}  // namespace
}  // namespace foothill::testing
