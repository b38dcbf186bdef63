#include "support/operator_case.h"

#include <map>
#include <stdexcept>

namespace foothill::testing {
namespace {

std::map<std::string, OperatorCase>& Cases() {
  static std::map<std::string, OperatorCase> cases;
  return cases;
}

}  // namespace

std::vector<Expected> OperatorCase::Expect(const Point& point) const {
  if (reference) return reference(point);
  if (complex_function && Info(point.dtype).is_complex()) {
    const Value z = complex_function(point.inputs[0]);
    return {{z, abs(z)}};
  }
  return {{function.exact(point.inputs[0].re)}};
}

Value OperatorCase::DrawValue(Random& random, aclDataType own, aclDataType dtype) const {
  // MPC takes minutes for some extreme values, so the operator's own tests have those.
  if (complex_function && Info(dtype).is_complex()) return random.ModerateValue(own);
  return value ? Converted(value(random, own, dtype), ACL_DOUBLE, own) : random.AnyValue(own);
}

Arg OperatorCase::DrawAttribute(Random& random, const catalog::Parameter& parameter,
                                aclDataType dtype) const {
  const catalog::Role role = parameter.role;
  if (number && !parameter.is_scalar()) return number(random, parameter, dtype);
  if (role == catalog::Role::kInt) return -1;
  if (role == catalog::Role::kFloat || role == catalog::Role::kDouble) {
    return random.ModerateValue(ACL_FLOAT).re.ToDouble();
  }
  if (role == catalog::Role::kBool) return random.Between(0, 1);
  if (role == catalog::Role::kDataType) return random.Pick(AllDTypes());
  if (scalar) return scalar(random, dtype);
  const aclDataType own = random.Pick(RealDTypes());
  return Scalar{random.ModerateValue(own), own};
}

bool AddCase(OperatorCase record) {
  const std::string op = record.op;
  return Cases().emplace(op, std::move(record)).second;
}

const OperatorCase& CaseOf(const std::string& op) {
  const auto found = Cases().find(op);
  if (found == Cases().end()) throw std::invalid_argument(op + " has no test record");
  return found->second;
}

aclDataType ComplexResult(const Point& point) { return PromoteTypes(point.dtype, ACL_COMPLEX32); }

aclDataType ScalarPrecision(aclDataType dtype) {
  return Info(dtype).is_integral() ? dtype : PromoteTypes(dtype, ACL_FLOAT);
}

Value AttributeValue(const Arg& arg, catalog::Role role, aclDataType dtype) {
  const Scalar& given = arg.scalar().value();
  if (role != catalog::Role::kScalar) return given.value;
  return Converted(given.value, ACL_INT64, ScalarPrecision(dtype));  // Whole numbers wrap.
}

Value HardAngle(Random& random, aclDataType own, aclDataType /*dtype*/) {
  if (random.OneIn(3)) return random.AnyValue(own);
  const double size = random.Scaled(random.Uniform(-1, 1), 0, 44);
  if (random.OneIn(2)) return size;
  return acos(Exact(0)) * (std::nearbyint(size) + random.Pick<double>({0, 0, 0.5, 1.0 / 3}));
}

}  // namespace foothill::testing
