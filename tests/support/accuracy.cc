#include "support/accuracy.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <stdexcept>

namespace foothill::testing {
namespace {

constexpr int64_t kPointsPerCall = 67;  // Each call draws its own attributes.

void Digest(WorstError& worst, double x) {
  worst.digest = (worst.digest ^ (std::isnan(x) ? 1 : std::bit_cast<uint64_t>(x))) * 0x100000001b3;
  worst.digest = std::rotl(worst.digest, 23);
}

double ReadFloat(const TypeInfo& type, const std::byte* element) {
  uint32_t bits = 0;
  if (type.dtype == ACL_FLOAT) {
    std::memcpy(&bits, element, sizeof bits);
    return std::bit_cast<float>(bits);
  }
  std::memcpy(&bits, element, type.size);
  return DecodeFloat(type.dtype, bits);
}

std::string Describe(const Point& point) {
  std::string text;
  for (const auto* values : {&point.inputs, &point.attributes}) {
    for (const Value& value : *values) text += (text.empty() ? "" : ", ") + ToString(value);
  }
  return text;
}

/// A figure for the model must not come from the CPU's kernel.
void InvokeOnEngine(const OperatorCase& record, aclDataType dtype, const Args& args) {
  if (Invoke(record.op, args).launches == record.Launches(dtype)) return;
  throw std::runtime_error("the wrong engine ran " + testing::Describe(record.op, args));
}

WorstError SampleOneCall(const OperatorCase& record, aclDataType dtype, Random& random) {
  const Shape shape = {kPointsPerCall, record.width};
  Point point{dtype, {}, {}};
  std::vector<std::vector<Value>> inputs;
  Args args;
  size_t out_index = 0;
  for (const catalog::Parameter& parameter : Entry(record.op).parameters) {
    if (parameter.is_output()) {
      out_index = args.size();
      args.emplace_back(0);
    } else if (parameter.is_input()) {
      std::vector<Value>& values = inputs.emplace_back(Count(shape));
      const aclDataType own = parameter.role == catalog::Role::kCondition ? ACL_BOOL : dtype;
      for (Value& value : values) value = record.DrawValue(random, own, dtype);
      args.emplace_back(Tensor::Of(own, shape, values));
    } else {
      args.push_back(record.DrawAttribute(random, parameter, dtype));
      point.attributes.push_back(AttributeValue(args.back(), parameter.role, dtype));
    }
  }
  WorstError worst;
  worst.result = record.ResultOf(point);
  const Tensor out(worst.result, shape);
  args[out_index] = out;
  InvokeOnEngine(record, dtype, args);

  const std::vector<Value> results = out.Values();
  for (int64_t start = 0; start < Count(shape); start += record.width) {
    point.inputs.clear();
    for (const std::vector<Value>& values : inputs) {
      point.inputs.insert(point.inputs.end(), &values[start], &values[start] + record.width);
    }
    const Value* got = &results[start];
    for (const Expected& expected : record.Expect(point)) {
      Digest(worst, got->re.ToDouble());
      Digest(worst, got->im.ToDouble());
      if (const double ulp = UlpError(*got++, expected, worst.result); ulp > worst.ulp) {
        worst.ulp = ulp;
        worst.input = Describe(point);
      }
    }
  }
  return worst;
}

}  // namespace

void WorstError::Merge(const WorstError& other) {
  if (other.ulp > ulp || input.empty()) {
    ulp = other.ulp;
    input = other.input;
  }
  relative = std::max(relative, other.relative);
  result = other.result;
  digest += other.digest;
}

WorstError Sweep(const OperatorCase& record, aclDataType dtype, uint64_t first, uint64_t step,
                 int64_t count) {
  const TypeInfo& type = Info(dtype);
  const Tensor input(dtype, {count});
  const Tensor out(dtype, {count});
  auto* const inputs = input.data<std::byte>();
  const auto* const results = out.data<std::byte>();
  for (int64_t i = 0; i < count; ++i) {
    const uint64_t bits = first + i * step;
    std::memcpy(inputs + i * type.size, &bits, type.size == 4 ? 4 : 2);
  }
  InvokeOnEngine(record, dtype, {input, out});

  WorstError worst;
  worst.result = dtype;
  const double smallest_normal = std::ldexp(1, 1 - type.max_exponent());
  for (int64_t i = 0; i < count; ++i) {
    const double x = ReadFloat(type, inputs + i * type.size);
    const double got = ReadFloat(type, results + i * type.size);
    const double exact = record.function.in_double(x);
    Digest(worst, got);
    if (std::abs(got - exact) > worst.relative * std::abs(exact) && std::isfinite(got) &&
        std::abs(exact) >= smallest_normal) {
      worst.relative = std::abs((got - exact) / exact);
    }
    if (const double ulp = UlpError(got, exact, type); ulp > worst.ulp) {
      worst.ulp = ulp;
      worst.input = ToString(x);
    }
  }
  return worst;
}

WorstError Sample(const OperatorCase& record, aclDataType dtype, uint64_t seed, int64_t count) {
  Random random(seed);
  WorstError worst;
  for (; count > 0; count -= kPointsPerCall) worst.Merge(SampleOneCall(record, dtype, random));
  return worst;
}

}  // namespace foothill::testing
