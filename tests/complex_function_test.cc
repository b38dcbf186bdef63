// The complex functions that have vector code, over the whole plane and beside their rare lanes.
// MPC takes minutes for some of these inputs, so the reference is the C library in long double.
#include <complex>
#include <numbers>

#include "support/expect.h"

namespace foothill::testing {
namespace {

using LongComplex = std::complex<long double>;

struct PlaneFunction {
  const char* op;
  LongComplex (*reference)(const LongComplex&);
  bool by_part = true;  // Whether the bound holds in each part's own ULP.
};

void PrintTo(const PlaneFunction& function, std::ostream* out) { *out << function.op; }

Exact FromLongDouble(long double x) {
  const auto high = static_cast<double>(x);
  return high == 0 || !std::isfinite(high) ? Exact(high) : Exact(high) + (x - high);
}

/// Special values, and both sides of each place where a square or a factor leaves the range.
std::vector<double> EdgesOfPlane(const TypeInfo& part) {
  const int top = part.max_exponent();
  const double overflow = (top + 1) * std::numbers::ln2;
  std::vector<double> edges = {0, 1, 2, overflow - 0.1, overflow + 0.2, overflow + 0.9, kInf};
  for (const int exponent : {2 - top - part.digits, -top, -top / 2 - 4, top / 2, top}) {
    edges.push_back(std::ldexp(1.5, exponent));
  }
  for (size_t i = edges.size(); i-- > 0;) edges.push_back(-edges[i]);
  edges.push_back(kNan);
  return edges;
}

Value HardPointOfPlane(Random& random, const TypeInfo& part) {
  const int top = part.max_exponent();
  const auto draw = [&] {
    return random.Pick<double>({random.Uniform(-1, 1), random.Uniform(-4, 4),
                                random.Uniform(-0.8, 0.8) * top,
                                random.Scaled(random.Uniform(-1, 1), -30, 45),
                                random.Scaled(random.Uniform(-1, 1), -top - part.digits, top),
                                std::numbers::pi / 2 * random.Between(-50, 50)});
  };
  if (!random.OneIn(4)) return {draw(), draw()};
  const double angle = random.Scaled(random.Uniform(-4, 4), {0, 0, -4, -10, -20});
  return {std::cos(angle), std::sin(angle)};  // There the real part of a logarithm cancels.
}

/// In random order, so that most vectors have lanes of both kinds.
std::vector<Value> PointsOfPlane(aclDataType dtype) {
  const TypeInfo& part = Info(Info(dtype).part);
  Random random(1);
  std::vector<Value> points(3001);
  for (Value& z : points) z = HardPointOfPlane(random, part);
  for (const double re : EdgesOfPlane(part)) {
    for (const double im : EdgesOfPlane(part)) {
      points.emplace_back(re, im);
      std::swap(points.back(), points[random.Between(0, std::ssize(points) - 1)]);
    }
  }
  return points;
}

class ComplexFunction : public ::testing::TestWithParam<PlaneFunction> {
 protected:
  void SetUp() override { SKIP_UNLESS_BUILT(GetParam().op); }
};

TEST_P(ComplexFunction, KeepsItsBoundAndSpecialValuesInEachPart) {
  const auto& [op, reference, by_part] = GetParam();
  for (const aclDataType dtype : {ACL_COMPLEX64, ACL_COMPLEX128}) {
    const std::vector<Value> points = PointsOfPlane(dtype);
    const Tensor z = Tensor::Of(dtype, {std::ssize(points)}, points);
    const Tensor out(dtype, z.shape());
    ExpectSameBitsEverywhere(op, {z, out}, out);

    const std::vector<Value> inputs = z.Values();
    const std::vector<Value> results = out.Values();
    for (size_t i = 0; i < inputs.size(); ++i) {
      // From memory, since some signs follow that of a NaN, which a Value does not keep.
      const LongComplex w = dtype == ACL_COMPLEX64 ? reference(z.data<std::complex<float>>()[i])
                                                   : reference(z.data<std::complex<double>>()[i]);
      Expected expected{{FromLongDouble(w.real()), FromLongDouble(w.imag())}};
      if (!by_part) expected.scale = abs(expected.value);
      ASSERT_LE(UlpError(results[i], expected, dtype), DeclaredBound(Entry(op), dtype))
          << ToString(inputs[i]) << " gives " << ToString(results[i]) << ", not "
          << ToString(expected.value);
    }
  }
}

TEST_P(ComplexFunction, GivesTheSameBitsBesideOtherLanesAndInPlace) {
  for (const aclDataType dtype : {ACL_COMPLEX64, ACL_COMPLEX128}) {
    const std::vector<Value> points = PointsOfPlane(dtype);
    const int64_t count = std::ssize(points);
    const Tensor z = Tensor::Of(dtype, {count}, points);
    const Tensor alone(dtype, {count});
    for (int64_t i = 0; i < count; i += 4) {
      Invoke(GetParam().op, {z.View({1}, {1}, i), alone.View({1}, {1}, i)});
    }
    Invoke(GetParam().op, {z, z});
    for (int64_t i = 0; i < count; i += 4) {
      ASSERT_TRUE(std::equal(z.at(i), z.at(i + 1), alone.at(i))) << "at " << ToString(points[i]);
    }
  }
}

constexpr PlaneFunction kPlaneFunctions[] = {
    {"Exp", [](const LongComplex& z) { return std::exp(z); }},
    {"Sinh", [](const LongComplex& z) { return std::sinh(z); }},
    {"Cosh", [](const LongComplex& z) { return std::cosh(z); }},
    {"Tanh", [](const LongComplex& z) { return std::tanh(z); }},
    {"Sin", [](const LongComplex& z) { return std::sin(z); }},
    {"Cos", [](const LongComplex& z) { return std::cos(z); }},
    {"Tan", [](const LongComplex& z) { return std::tan(z); }},
    {"Log", [](const LongComplex& z) { return std::log(z); }},
    {"Log2", [](const LongComplex& z) { return std::log(z) / std::log(2.0L); }},
    {"Log10", [](const LongComplex& z) { return std::log(z) / std::log(10.0L); }},
    {"Sqrt", [](const LongComplex& z) { return std::sqrt(z); }},
    {"Rsqrt", [](const LongComplex& z) { return 1.0L / std::sqrt(z); }, false}};

INSTANTIATE_TEST_SUITE_P(Every, ComplexFunction, ::testing::ValuesIn(kPlaneFunctions),
                         ::testing::PrintToStringParamName());

}  // namespace
}  // namespace foothill::testing
