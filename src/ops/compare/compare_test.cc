#include "support/expect.h"

namespace foothill::testing {
namespace {

const Item kTrue{ACL_BOOL, {1}};
const Item kFalse{ACL_BOOL, {0}};

/// Operands that are often equal, or would be if they were wrapped or rounded.
Value OftenEqual(Random& random, aclDataType own, aclDataType /*dtype*/) {
  if (random.OneIn(3)) return random.AnyValue(own);
  if (Info(own).is_integral()) {
    const Exact edge = random.Pick<double>({0, 0, 0x1p7, 0x1p8, 0x1p32, 0x1p53, 0x1p63});
    return Converted(edge + random.Between(-1, 1), ACL_INT64, own);
  }
  const std::vector<double> values = {0.0, -0.0, 1, -1, 0.1, 1 + 0x1p-20, kInf, -kInf, kNan};
  return {random.Pick(values), random.OneIn(2) ? 0 : random.Pick(values)};
}

bool Equal(const Value& a, const Value& b) { return a.re == b.re && a.im == b.im; }
bool HasNan(const Value& z) { return isnan(z.re) || isnan(z.im); }

struct Comparison {
  std::string name;
  bool if_less, if_equal, if_greater, if_unordered;

  bool Of(const Value& a, const Value& b) const {
    if (Equal(a, b)) return if_equal;
    return a.re < b.re ? if_less : a.re > b.re ? if_greater : if_unordered;
  }
};

const Comparison kComparisons[] = {
    {"Eq", false, true, false, false}, {"Ne", true, false, true, true},
    {"Lt", true, false, false, false}, {"Le", true, true, false, false},
    {"Gt", false, false, true, false}, {"Ge", false, true, true, false}};

const bool kCompared = std::ranges::all_of(kComparisons, [](const Comparison& comparison) {
  return AddCase(
      {.op = comparison.name + "Tensor",
       .dtypes = comparison.if_less == comparison.if_greater ? AllDTypes() : RealDTypes(),
       .reference = [&](const Point& point) -> std::vector<Expected> {
         return {{comparison.Of(point.inputs[0], point.inputs[1])}};
       },
       .result = BoolResult,
       .keeps_integers = true,
       .narrows_singles = true,
       .value = OftenEqual});
});

/// Each step is rounded, as in PyTorch, which decides the cases on the border.
std::vector<Expected> Close(const Point& point) {
  const aclDataType precision =
      Info(point.dtype).is_integral() ? ACL_DOUBLE : Info(ScalarPrecision(point.dtype)).part;
  const auto rounded = [&](const Exact& x) { return Converted(x, ACL_DOUBLE, precision).re; };
  const Value& a = point.inputs[0];
  const Value& b = point.inputs[1];
  if (HasNan(a) || HasNan(b)) return {{point.attributes[2].re == 1 && HasNan(a) && HasNan(b)}};
  const Exact error = rounded(abs(a - b));
  const Exact size = Info(point.dtype).is_complex() ? abs(b) : rounded(abs(b));
  const Exact relative = rounded(rounded(point.attributes[0].re) * size);
  const Exact allowed = rounded(relative + rounded(point.attributes[1].re));
  return {{Equal(a, b) || (error.is_finite() && (error < allowed || error == allowed))}};
}

const bool kIsClose = AddCase({
    .op = "IsClose",
    .dtypes = AllDTypes(),
    .reference = Close,
    .result = BoolResult,
    .keeps_integers = true,
    .value = OftenEqual,
    .number = [](Random& random, const catalog::Parameter& parameter,
                 aclDataType /*dtype*/) -> Arg {
      if (parameter.role == catalog::Role::kBool) return random.Between(0, 1);
      return random.Pick<double>({0, 0, 1e-8, 1e-5, 0.3, 1.7});
    },
    .kernel_dtypes = KernelFloats(),
});

/// A complex value passes if either part does, or only if both do.
bool AddTest(const char* op, const DTypes& dtypes, const UnaryFunction& test, bool both = false) {
  const auto reference = [=](const Point& point) -> std::vector<Expected> {
    const Value& x = point.inputs[0];
    if (!Info(point.dtype).is_complex()) return {{test.exact(x.re)}};
    return {{test.exact(x.re) + test.exact(x.im) > (both ? 1 : 0)}};
  };
  return AddCase(
      {.op = op, .dtypes = dtypes, .function = test, .reference = reference, .result = BoolResult});
}

const bool kIsNan = AddTest("IsNan", AllDTypes(), []<class T>(T x) -> T { return x != x; });
const bool kIsInf =
    AddTest("IsInf", AllDTypes(), []<class T>(T x) -> T { return x == kInf || x == -kInf; });
const bool kIsFinite = AddTest(
    "IsFinite", AllDTypes(), []<class T>(T x) -> T { return x > -kInf && x < kInf; }, true);
const bool kIsPosInf =
    AddTest("IsPosInf", RealDTypes(), []<class T>(T x) -> T { return x == kInf; });
const bool kIsNegInf =
    AddTest("IsNegInf", RealDTypes(), []<class T>(T x) -> T { return x == -kInf; });
const bool kSignbit = AddTest(
    "Signbit", RealDTypes(),
    {[](const Exact& x) -> Exact { return !isnan(x) && x.sign_bit(); },  // Drawn NaNs are positive.
     [](double x) -> double { return std::signbit(x) ? 1 : 0; }});

/// Every comparison of `a` with `b`, as a scalar and as a rank-0 tensor, is as that of `order` with
/// 0.
void ExpectOrder(const Item& a, const Scalar& b, double order) {
  for (const Comparison& comparison : kComparisons) {
    const Item& expected = comparison.Of(order, 0) ? kTrue : kFalse;
    ExpectExactly(comparison.name + "Scalar", {a, b}, expected);
    ExpectExactly(comparison.name + "Tensor", {a, Tensor::Of(b.dtype, {}, {b.value})}, expected);
  }
}

TEST(Comparison, DoesNotWrapAnIntegerOutsideTheTensorsRange) {
  ExpectOrder({ACL_UINT8, {200}}, {-1, ACL_INT64}, 1);
  ExpectOrder({ACL_UINT8, {44}}, {300, ACL_INT32}, -1);
  ExpectOrder({ACL_INT8, {-128}}, {128, ACL_UINT8}, -1);
  ExpectOrder({ACL_INT8, {-128}}, {-128, ACL_INT64}, 0);
  ExpectOrder({ACL_BOOL, {1}}, {2, ACL_INT32}, -1);
  ExpectOrder({ACL_UINT64, {UINT64_MAX}}, {-1, ACL_INT8}, 1);
}

TEST(Comparison, TellsInt64FromUInt64Exactly) {
  ExpectOrder({ACL_INT64, {INT64_MAX}}, {uint64_t{1} << 63, ACL_UINT64}, -1);
  const Item odd{ACL_INT64, {(1LL << 60) + 1}};
  ExpectExactly("GtTensor", {odd, Item{ACL_UINT64, {1LL << 60}}}, kTrue);
  ExpectExactly("EqTensor", {odd, Item{ACL_UINT64, odd.values}}, kTrue);
  ExpectExactly("EqTensor", {Item{ACL_UINT64, {UINT64_MAX}}, Item{ACL_INT64, {-1}}}, kFalse);
}

TEST(Comparison, RoundsAScalarToTheTensorsFloatingDType) {
  for (const aclDataType dtype : {ACL_FLOAT16, ACL_BF16, ACL_FLOAT}) {
    ExpectOrder({dtype, {0.1}}, {0.1, ACL_DOUBLE}, 0);
  }
  ExpectOrder(Half(2048), {2049, ACL_INT32}, 0);
  ExpectOrder(Double(0.1), {0.1, ACL_FLOAT}, -1);
  ExpectExactly("EqScalar", {Item{ACL_COMPLEX32, {0.1}}, Scalar{0.1}}, kTrue);
}

TEST(Comparison, HasEqualZerosAndUnorderedNans) {
  for (const aclDataType dtype : DTypesOf(Family::kFloat, Family::kFloat)) {
    ExpectOrder({dtype, {-0.0}}, {0.0}, 0);
    ExpectOrder({dtype, {kNan}}, {kNan}, kNan);
    ExpectOrder({dtype, {kInf}}, {kNan}, kNan);
    ExpectOrder({dtype, {kNan}}, {-kInf}, kNan);
  }
}

TEST(Comparison, IsTheSameWhateverTheDTypeOfOut) {
  for (const aclDataType out : AllDTypes()) {
    ExpectExactly("EqScalar", {Item{ACL_INT32, {16777217}}, Scalar{16777216}}, {out, {1}});
    ExpectExactly("LtScalar", {Item{ACL_INT32, {2}}, Scalar{2.5}}, {out, {1}});
  }
}

TEST(Comparison, OrdersEveryHalfAgainstItsNeighbourAndItsNegative) {
  constexpr int kCount = 1 << 16;
  for (const aclDataType dtype : {ACL_FLOAT16, ACL_BF16}) {
    const Tensor a(dtype, {2, kCount});
    const Tensor b(dtype, {2, kCount});
    std::vector<uint8_t> less;
    for (int i = 0; i < 2 * kCount; ++i) {
      const uint16_t x = a.data<uint16_t>()[i] = i;
      const uint16_t y = b.data<uint16_t>()[i] = i < kCount ? i + 1 : i ^ 0x8000;
      less.push_back(DecodeFloat(dtype, x) < DecodeFloat(dtype, y) ? 1 : 0);
    }
    OnEveryTarget([&] {
      const Tensor out(ACL_BOOL, {2, kCount});
      Invoke("LtTensor", {a, b, out});
      EXPECT_TRUE(std::equal(less.begin(), less.end(), out.data<uint8_t>()));
    });
  }
}

TEST(Comparison, TakesAnyByteButZeroAsTrue) {
  const Tensor bytes = Tensor::Of(ACL_UINT8, {67}, {128});
  const Tensor out(ACL_BOOL, {67});
  Invoke("EqScalar", {bytes.Reinterpreted(ACL_BOOL, {67}), Scalar{1, ACL_INT64}, out});
  ExpectValues(out.Reinterpreted(ACL_UINT8, {67}), std::vector<Value>(67, 1));
}

TEST(Comparison, RefusesToOrderAComplexScalar) {
  const Tensor x(ACL_FLOAT, {2});
  ExpectRefusal("LtScalar", {x, Scalar{{1, 2}, ACL_COMPLEX64}, x},
                "`other` must have a real dtype, but is 1+2i");
}

TEST(IsClose, ScalesTheToleranceByOtherAlone) {
  ExpectExactly("IsClose", {Float(3), Float(4), 0.25, 0.0, false}, kTrue);
  ExpectExactly("IsClose", {Float(4), Float(3), 0.25, 0.0, false}, kFalse);
  ExpectExactly("IsClose", {Complex64(3e30, 4e30), Complex64(0, 0), 0.0, 5.1e30, false}, kTrue);
  ExpectExactly("IsClose", {Complex64(3e30, 4e30), Complex64(0, 0), 0.0, 4.9e30, false}, kFalse);
}

TEST(IsClose, TakesAComplexValueWhoseMagnitudeOverflows) {
  const Item huge = Complex64(3e38, 3e38);
  ExpectExactly("IsClose", {Complex64(2e38, 3e38), huge, 0.0, 2e38, false}, kTrue);
  ExpectExactly("IsClose", {Complex64(2e38, 3e38), huge, 1e-5, 0.0, false}, kFalse);
  ExpectExactly("IsClose", {Complex64(2e38, 3e38), huge, 2.0, 0.0, false}, kTrue);
}

TEST(IsClose, TakesAnInfinityAsCloseOnlyToItself) {
  ExpectExactly("IsClose", {Float(kInf), Float(kInf), 0.0, 0.0, false}, kTrue);
  ExpectExactly("IsClose", {Float(1), Float(kInf), 1.0, kInf, false}, kFalse);
  ExpectExactly("IsClose", {Float(kNan), Float(kNan), 1.0, kInf, false}, kFalse);
  ExpectExactly("IsClose", {Float(kNan), Float(kNan), 0.0, 0.0, true}, kTrue);
}

TEST(IsClose, SubtractsIntegersExactly) {
  const Item low{ACL_INT64, {1LL << 60}};
  const Item high{ACL_INT64, {(1LL << 60) + 2}};
  ExpectExactly("IsClose", {low, high, 0.0, 1.0, false}, kFalse);
  ExpectExactly("IsClose", {low, high, 0.0, 2.0, false}, kTrue);
  ExpectExactly("IsClose", {Item{ACL_UINT8, {0}}, Item{ACL_UINT8, {255}}, 0.0, 1.0, false}, kFalse);
}

TEST(IsClose, RefusesAToleranceThatIsNegativeOrNan) {
  const Tensor x(ACL_FLOAT, {2});
  ExpectRefusal("IsClose", {x, x, -1.0, 0.0, false, x}, "`rtol` must be 0 or more, but is -1");
  ExpectRefusal("IsClose", {x, x, 0.0, kNan, false, x}, "`atol` must be 0 or more, but is nan");
}

TEST(Signbit, SeesTheSignOfZeroAndOfNan) {
  ExpectExactly("Signbit", {Double(-0.0)}, kTrue);
  const Tensor bits = Tensor::Of(ACL_UINT64, {2}, {UINT64_MAX, INT64_MAX});
  const Tensor out(ACL_BOOL, {2});
  Invoke("Signbit", {bits.Reinterpreted(ACL_DOUBLE, {2}), out});
  ExpectValues(out, {1, 0});
}

}  // namespace
}  // namespace foothill::testing
