#include "support/expect.h"

namespace foothill::testing {
namespace {

aclTensor* const kNull = nullptr;

std::vector<Expected> Rounded(const Value& value, const Point& point) {
  return {{Converted(value, ACL_DOUBLE, point.dtype)}};  // An integer saturates.
}

Exact Larger(const Exact& a, const Exact& b) {
  return isnan(a) || isnan(b) ? kNan : std::max(a, b);
}
Exact Smaller(const Exact& a, const Exact& b) {
  return isnan(a) || isnan(b) ? kNan : std::min(a, b);
}

bool AddBounds(const char* op, Exact (*first)(const Exact&, const Exact&)) {
  const auto reference = [first](const Point& point) {
    const Exact x = first(point.inputs[0].re, point.inputs[1].re);
    return Rounded(point.inputs.size() == 3 ? Smaller(x, point.inputs[2].re) : x, point);
  };
  return AddCase({.op = op,
                  .dtypes = RealDTypes(),
                  .reference = reference,
                  .keeps_integers = true,
                  .narrows_singles = true});
}

const bool kBounds = AddBounds("Maximum", Larger) && AddBounds("Minimum", Smaller) &&
                     AddBounds("ClampMinTensor", Larger) && AddBounds("ClampMaxTensor", Smaller) &&
                     AddBounds("ClampTensor", Larger);

const bool kWhere = AddCase({.op = "SWhere",
                             .dtypes = AllDTypes(),
                             .reference = [](const Point& point) -> std::vector<Expected> {
                               return {{point.inputs[point.inputs[0].re == 0 ? 2 : 1]}};
                             },
                             .narrows_singles = true});

Args ValidFill(const catalog::EntryPoint& entry) {
  Args args = {Tensor(ACL_FLOAT, {2, 3}), Tensor(ACL_BOOL, {2, 3}),
               entry.parameters[2].is_scalar() ? Arg(Scalar{1}) : Tensor(ACL_FLOAT, {1})};
  if (entry.parameters.size() == 4) args.emplace_back(Tensor(ACL_FLOAT, {2, 3}));
  return args;
}

const bool kFill =
    AddCase({.op = "MaskedFillTensor", .dtypes = AllDTypes(), .valid_call = ValidFill});

const bool kRelu = AddCase({.op = "Relu",
                            .dtypes = DTypesOf(Family::kInteger, Family::kFloat),
                            .function = []<class T>(T x) { return x < 0 ? T(0) : x; }});

const bool kHeaviside =
    AddCase({.op = "Heaviside", .dtypes = RealDTypes(), .reference = [](const Point& point) {
               const Exact& x = point.inputs[0].re;
               return Rounded(x == 0 ? point.inputs[1] : Value(x > 0 ? 1 : 0), point);
             }});

const bool kCopysign = AddCase({.op = "Copysign",
                                .dtypes = RealDTypes(),
                                .promotes = Promotes::kToFloat,
                                .reference = [](const Point& point) -> std::vector<Expected> {
                                  const Exact& sign =
                                      point.inputs[1].re;  // Drawn NaNs are positive.
                                  return {{copysign(point.inputs[0].re, isnan(sign) ? 1 : sign)}};
                                },
                                .narrows_singles = true});

std::vector<Expected> Neighbour(const Point& point) {
  const Exact& x = point.inputs[0].re;
  const Exact& goal = point.inputs[1].re;
  if (isnan(x) || isnan(goal)) return {{Exact(kNan)}};
  if (x == goal) return {{goal}};
  const TypeInfo& type = Info(point.dtype);
  const Exact beyond = ldexp(Exact(1), type.max_exponent() + 1);
  const Exact from = x.is_finite() ? x : copysign(beyond, x);
  // The gap is that of the numbers just beside it, on the goal's side.
  const Exact side = x < goal ? 1 : -1;
  const Exact beside = abs(from + side * ldexp(abs(from), -60));
  int exponent = 1 - type.max_exponent();
  if (beside > ldexp(Exact(1), exponent)) {
    exponent = std::ilogb(std::min(abs(from).ToDouble(), std::numeric_limits<double>::max()));
    if (beside < ldexp(Exact(1), exponent)) --exponent;
  }
  const Exact next = from + side * ldexp(Exact(1), exponent + 1 - type.digits);
  return Rounded(next == 0 ? copysign(0, x) : next, point);
}

const bool kNextafter = AddCase({.op = "Nextafter",
                                 .dtypes = RealDTypes(),
                                 .promotes = Promotes::kToFloat,
                                 .reference = Neighbour,
                                 .narrows_singles = true});

const bool kNanToNum = AddCase({
    .op = "NanToNum",
    .dtypes = AllDTypes(),
    .reference =
        [](const Point& point) {
          const auto replaced = [&](const Exact& x) {
            return x.is_finite() ? x : point.attributes[isnan(x) ? 0 : x > 0 ? 1 : 2].re;
          };
          return Rounded({replaced(point.inputs[0].re), replaced(point.inputs[0].im)}, point);
        },
    .number = [](Random& random, const catalog::Parameter& /*parameter*/,
                 aclDataType /*dtype*/) { return Arg(random.AnyValue(ACL_FLOAT).re.ToDouble()); },
});

TEST(Maximum, GivesNanFromEitherSideAndSelfFromEqualZeros) {
  for (const aclDataType dtype : DTypesOf(Family::kFloat, Family::kFloat)) {
    const auto as = [&](double x) { return Item{dtype, {x}}; };
    for (const char* op : {"Maximum", "Minimum"}) {
      ExpectExactly(op, {as(kNan), as(1)}, as(kNan));
      ExpectExactly(op, {as(1), as(kNan)}, as(kNan));
      ExpectExactly(op, {as(1), Tensor::Of(ACL_DOUBLE, {}, {kNan})}, as(kNan));
      ExpectExactly(op, {as(-0.0), as(0.0)}, as(-0.0));
      ExpectExactly(op, {as(0.0), as(-0.0)}, as(0.0));
    }
  }
}

TEST(Clamp, GivesNanFromTheValueOrABound) {
  for (const auto as : {Float, Double, Half}) {
    ExpectExactly("Clamp", {as(kNan), Scalar{0}, Scalar{2}}, as(kNan));
    ExpectExactly("Clamp", {as(1), Scalar{kNan}, Scalar{2}}, as(kNan));
    ExpectExactly("Clamp", {as(1), Scalar{0}, Scalar{kNan}}, as(kNan));
    ExpectExactly("ClampMin", {as(1), Scalar{kNan}}, as(kNan));
    ExpectExactly("ClampMax", {as(1), Scalar{kNan}}, as(kNan));
    ExpectExactly("ClampTensor", {as(1), as(0), as(kNan)}, as(kNan));
  }
}

TEST(Clamp, LetsMaxWinIfTheBoundsCross) {
  ExpectExactly("Clamp", {Float(9), Scalar{5}, Scalar{3}}, Float(3));
}

TEST(Clamp, TakesOneNullBoundButNotTwo) {
  ExpectExactly("Clamp", {Float(1), Scalar{2}, kNull}, Float(2));
  ExpectExactly("Clamp", {Float(1), kNull, Scalar{2}}, Float(1));
  ExpectExactly("ClampTensor", {Float(3), Float(2), kNull}, Float(3));
  ExpectExactly("ClampTensor", {Float(3), kNull, Float(2)}, Float(2));
  const Tensor x(ACL_FLOAT, {2});
  for (const char* op : {"Clamp", "ClampTensor"}) {
    ExpectRefusal(op, {x, kNull, kNull, x}, "`min` and `max` must not both be null", 161001);
  }
}

TEST(Clamp, DoesNotWrapAnIntegerBound) {
  const auto byte = [](int x) { return Item{ACL_UINT8, {x}}; };
  const auto scalar = [](int x) { return Scalar{x, ACL_INT64}; };
  const auto tensor = [](int x) { return Tensor::Of(ACL_INT64, {}, {x}); };
  ExpectExactly("Clamp", {byte(200), scalar(-5), scalar(300)}, byte(200));
  ExpectExactly("ClampMin", {byte(200), scalar(300)}, byte(255));
  ExpectExactly("ClampMax", {byte(200), scalar(-1)}, byte(0));
  ExpectExactly("ClampTensor", {byte(200), tensor(-5), tensor(300)}, byte(200));
  ExpectExactly("ClampTensor", {byte(200), kNull, tensor(-1)}, byte(0));
  ExpectExactly("ClampTensor", {byte(200), tensor(300), kNull}, byte(255));
}

TEST(Clamp, OfIntegersByAFloatIsFloat) {
  ExpectExactly("ClampMin", {Item{ACL_INT32, {1}}, Scalar{1.5}}, Float(1.5));
}

TEST(SWhere, TakesAnyByteButZeroAsTrue) {
  ExpectExactly("SWhere", {Item{ACL_UINT8, {128}}, Float(1), Float(kNan)}, Float(1));
  const Tensor bytes = Tensor::Of(ACL_UINT8, {4}, {0, 2, 128, 0});
  const Tensor out(ACL_DOUBLE, {4});
  Invoke("SWhere", {bytes.Reinterpreted(ACL_BOOL, {4}), Tensor::Of(ACL_DOUBLE, {}, {7}),
                    Tensor::Of(ACL_DOUBLE, {}, {8}), out});
  ExpectValues(out, {8, 7, 7, 8});
}

TEST(SWhere, RefusesAConditionOfAnotherDType) {
  const Tensor x(ACL_FLOAT, {2});
  ExpectRefusal("SWhere", {x, x, x, x}, "`condition` must have dtype BOOL or UINT8, but has FLOAT");
}

Tensor Filled(Random& random, const Tensor& tensor) {
  for (const int64_t offset : tensor.Offsets(tensor.shape())) {
    Encode(random.OneIn(3) ? 0 : random.AnyValue(tensor.dtype()), tensor.dtype(),
           tensor.at(offset));
  }
  return tensor;
}

TEST(MaskedFill, ConvertsTheValueAndWritesItWhereTheMaskIsTrue) {
  Random random(5);
  for (int trial = 0; trial < 400 && !HasFailure(); ++trial) {
    const Shape shape = random.AnyShape(4, random.Between(1, 300));
    const Shape tail(shape.begin() + random.Between(0, std::ssize(shape)), shape.end());
    const Tensor self = Filled(random, random.AnyView(random.Pick(AllDTypes()), shape, false));
    const Tensor mask =
        Filled(random, random.AnyView(random.OneIn(2) ? ACL_BOOL : ACL_UINT8, tail, true));
    const Tensor value = Filled(random, Tensor(random.Pick(AllDTypes()), Shape(trial % 3, 1)));

    std::vector<Value> expected = self.Values();
    const Shape offsets = mask.Offsets(shape);
    for (size_t i = 0; i < expected.size(); ++i) {
      if (*mask.at(offsets[i]) == std::byte{0}) continue;
      expected[i] = Converted(value.Values()[0], value.dtype(), self.dtype());
    }
    const bool scalar = random.OneIn(2);
    const bool in_place = random.OneIn(2);
    const std::string name =
        std::string(in_place ? "Inplace" : "") + "MaskedFill" + (scalar ? "Scalar" : "Tensor");
    Args args = {self, mask, scalar ? Arg(Scalar{value.Values()[0], value.dtype()}) : value};
    const Tensor out = in_place ? self : Tensor(self.dtype(), shape);
    if (!in_place) args.emplace_back(out);
    SCOPED_TRACE(Describe(name, args));
    const ScopedSettings settings(2, random.Pick(SimdTargets()));
    Invoke(name, args);
    ExpectValues(out, expected);
    EXPECT_TRUE(out.GuardsIntact());
  }
}

TEST(MaskedFill, RefusesALargerMaskOrSeveralValues) {
  const Tensor x(ACL_FLOAT, {3});
  ExpectRefusal("InplaceMaskedFillScalar", {x, Tensor(ACL_BOOL, {2, 3}), Scalar{1}},
                "`mask` of shape [2, 3] must broadcast to `selfRef` of shape [3]");
  ExpectRefusal("InplaceMaskedFillTensor", {x, Tensor(ACL_BOOL, {3}), x},
                "`value` must have one element, but has shape [3]");
  ExpectRefusal("MaskedFillScalar",
                {x, Tensor(ACL_BOOL, {3}), Scalar{1}, Tensor(ACL_FLOAT, {2, 3})},
                "`out` must have shape [3]");
}

TEST(NanToNum, DoesNotReplaceAReplacement) {
  ExpectExactly("NanToNum", {Float(kNan), kInf, 2.0, 3.0}, Float(kInf));
  ExpectExactly("NanToNum", {Complex64(-kInf, kInf), 1.0, kNan, 3.0}, Complex64(3, kNan));
}

}  // namespace
}  // namespace foothill::testing
