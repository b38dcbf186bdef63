#include "support/expect.h"

namespace foothill::testing {
namespace {

/// Often at or beside a whole number or a half.
Value NearATie(Random& random, aclDataType own, aclDataType /*dtype*/) {
  if (Info(own).is_integral() || random.OneIn(3)) return random.AnyValue(own);
  const int digits = Info(own).digits;
  const Exact halves = std::nearbyint(random.Scaled(random.Uniform(-1, 1), 0, digits + 2));
  return halves / 2 * (1 + Exact(std::ldexp(random.Between(-2, 2), -digits)));
}

bool AddRounding(const char* op, const UnaryFunction& function, Family first = Family::kInteger) {
  return AddCase({.op = op,
                  .dtypes = DTypesOf(first, Family::kFloat),
                  .function = function,
                  .value = NearATie});
}

const bool kCeil = AddRounding("Ceil", [](auto x) { return ceil(x); });
const bool kFloor = AddRounding("Floor", [](auto x) { return floor(x); });
const bool kTrunc = AddRounding("Trunc", [](auto x) { return trunc(x); });
const bool kRound = AddRounding("Round", [](auto x) { return nearbyint(x); });
const bool kFrac = AddRounding(
    "Frac", [](auto x) { return x - trunc(x); }, Family::kFloat);
const bool kSign = AddRounding(
    "Sign", []<class T>(T x) -> T { return x > 0   ? 1
                                           : x < 0 ? -1
                                                   : 0; }, Family::kBool);

const bool kNeg = AddCase({.op = "Neg",
                           .dtypes = DTypesOf(Family::kInteger, Family::kComplex),
                           .function = [](auto x) { return -x; },
                           .reference = [](const Point& point) -> std::vector<Expected> {
                             return {{{-point.inputs[0].re, -point.inputs[0].im}}};
                           }});

Exact ToDecimals(const Exact& x, const Exact& decimals) {
  const Exact power = pow(Exact(10), abs(decimals));
  return decimals < 0 ? nearbyint(x / power) * power : nearbyint(x * power) / power;
}

const bool kRoundDecimals = AddCase({
    .op = "RoundDecimals",
    .dtypes = DTypesOf(Family::kInteger, Family::kFloat),
    .reference = [](const Point& point) -> std::vector<Expected> {
      if (Info(point.dtype).is_integral() && point.attributes[0].re > 0) return {{point.inputs[0]}};
      return {{ToDecimals(point.inputs[0].re, point.attributes[0].re)}};
    },
    .number =
        [](Random& random, const catalog::Parameter& /*parameter*/, aclDataType /*dtype*/) {
          const int most = random.Pick<int>({3, 12, 50, 330});
          return Arg(random.Between(-most, most));
        },
});

TEST(Round, SendsTiesToEvenAndKeepsTheSignOfZero) {
  ExpectExactly("Round", {Float(0.49999997)}, Float(0));
  ExpectExactly("Round", {Double(0x1p52 + 1)}, Double(0x1p52 + 1));
  for (const auto as : {Float, Double, Half}) {
    ExpectExactly("Round", {as(2.5)}, as(2));
    for (const char* op : {"Round", "Ceil", "Trunc"}) ExpectExactly(op, {as(-0.4)}, as(-0.0));
    for (const char* op : {"Round", "Ceil", "Trunc", "Floor"}) {
      for (const double x : {0.0, -0.0, kInf, kNan}) ExpectExactly(op, {as(x)}, as(x));
    }
  }
}

TEST(RoundDecimals, JudgesTheExactValueAtEveryScale) {
  Random random(6);
  for (const aclDataType dtype : {ACL_FLOAT, ACL_DOUBLE}) {
    const int reach = dtype == ACL_FLOAT ? 47 : 326;
    for (int decimals = -reach; decimals <= reach && !HasFailure(); ++decimals) {
      std::vector<Value> values;
      std::vector<Value> expected;
      for (int i = 0; i < (std::abs(decimals) < 25 ? 200 : 20); ++i) {
        const double whole =
            std::floor(random.Scaled(random.Uniform(-1, 1), 0, Info(dtype).digits + 4));
        values.push_back(
            Converted((whole + Exact(0.5)) / pow(Exact(10), decimals), ACL_DOUBLE, dtype));
        expected.emplace_back(ToDecimals(values.back().re, decimals));
      }
      const Tensor x = Tensor::Of(dtype, {std::ssize(values)}, values);
      SCOPED_TRACE(decimals);
      OnEveryTarget([&] {
        const Tensor out(dtype, x.shape());
        Invoke("RoundDecimals", {x, decimals, out});
        ExpectValues(out, expected);
      });
    }
  }
}

TEST(RoundDecimals, OverflowsOnlyIfTheResultDoes) {
  ExpectExactly("RoundDecimals", {Float(3e38), 5}, Float(3e38));
  ExpectExactly("RoundDecimals", {Half(60000), 2}, Half(60000));
  ExpectExactly("RoundDecimals", {Double(1.26e-310), 311}, Double(1.3e-310));
  ExpectExactly("RoundDecimals", {Double(1.4e308), -308}, Double(1e308));
  ExpectExactly("RoundDecimals", {Double(-1.6e308), -308}, Double(-kInf));
  ExpectExactly("RoundDecimals", {Double(-0.1), INT64_MAX}, Double(-0.1));
  ExpectExactly("RoundDecimals", {Double(-1e308), INT64_MIN}, Double(-0.0));
}

TEST(RoundDecimals, SendsOnlyTrueTiesToEven) {
  ExpectExactly("RoundDecimals", {Float(0.125), 2}, Float(0.12));
  ExpectExactly("RoundDecimals", {Float(250), -2}, Float(200));
  ExpectExactly("RoundDecimals", {Float(0.35), 1}, Float(0.3));  // The float is below 0.35.
  ExpectExactly("RoundDecimals", {Float(0x1p-12), 11}, Float(0.00024414062));
}

TEST(RoundDecimals, IsExactForIntegers) {
  const auto whole = [](int64_t x) { return Item{ACL_INT64, {x}}; };
  ExpectExactly("RoundDecimals", {whole(INT64_MAX), 0}, whole(INT64_MAX));
  ExpectExactly("RoundDecimals", {whole(-9'000'000'000'000'000'025), -1},
                whole(-9'000'000'000'000'000'020));
  ExpectExactly("RoundDecimals", {whole(350), -2}, whole(400));
  ExpectExactly("RoundDecimals", {whole(INT64_MIN), INT64_MIN}, whole(0));
  ExpectExactly("RoundDecimals", {Item{ACL_INT8, {127}}, -1}, {ACL_INT8, {-126}});
}

TEST(Neg, WrapsIntegersAndFlipsZeros) {
  ExpectExactly("Neg", {Item{ACL_INT32, {INT32_MIN}}}, {ACL_INT64, {INT32_MIN}});
  ExpectExactly("Neg", {Complex64(0.0, -0.0)}, Complex64(-0.0, 0.0));
}

}  // namespace
}  // namespace foothill::testing
