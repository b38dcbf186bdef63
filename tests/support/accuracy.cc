#include "support/accuracy.h"

#include <algorithm>
#include <bit>
#include <span>
#include <stdexcept>

namespace foothill::testing {
namespace {

constexpr int64_t kPointsPerCall = 67;      // Each call draws its own attributes.
constexpr int64_t kSweptPerCall = 1 << 15;  // Inputs and results stay in the cache.

uint64_t Digest(uint64_t digest, double x) {
  return std::rotl((digest ^ (std::isnan(x) ? 1 : std::bit_cast<uint64_t>(x))) * 0x100000001b3, 23);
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
      worst.digest = Digest(Digest(worst.digest, got->re.ToDouble()), got->im.ToDouble());
      if (const double ulp = UlpError(*got++, expected, worst.result); ulp > worst.ulp) {
        worst.ulp = ulp;
        worst.input = Describe(point);
      }
    }
  }
  return worst;
}

/// An element of FLOAT, of a half type or of BOOL.
double Read(const TypeInfo& type, const std::byte* elements, int64_t i) {
  if (type.dtype == ACL_FLOAT) return reinterpret_cast<const float*>(elements)[i];
  if (type.dtype == ACL_BOOL) return std::to_integer<int>(elements[i]);
  return DecodeFloat(type.dtype, reinterpret_cast<const uint16_t*>(elements)[i]);
}

/// Adds the results of one call to `worst`. `Floats` tells the compiler that both dtypes are FLOAT.
template <bool Floats>
void Judge(double (*reference)(double), const Tensor& input, const Tensor& out, WorstError& worst) {
  constexpr TypeInfo kFloat = {ACL_FLOAT, "", "", 4, Family::kFloat, true, 24, ACL_FLOAT};
  const TypeInfo type = Floats ? kFloat : Info(input.dtype());
  const TypeInfo result = Floats ? kFloat : Info(out.dtype());
  const double smallest_normal = std::ldexp(1, 1 - type.max_exponent());
  const auto* const inputs = input.data<std::byte>();
  const auto* const results = out.data<std::byte>();
  const int64_t count = input.shape()[0];

  // Calls in a loop of their own, so that the other keeps its variables in registers.
  thread_local std::vector<double> buffer(kSweptPerCall);
  double* const exacts = buffer.data();
  for (int64_t i = 0; i < count; ++i) exacts[i] = reference(Read(type, inputs, i));

  double ulp = worst.ulp;
  double relative = worst.relative;
  uint64_t digest = worst.digest;
  int64_t at = -1;
  for (int64_t i = 0; i < count; ++i) {
    const double got = Read(result, results, i);
    const double exact = exacts[i];
    digest = Digest(digest, got);
    if (std::bit_cast<uint64_t>(got) == std::bit_cast<uint64_t>(exact)) continue;
    if (std::abs(got - exact) > relative * std::abs(exact) && std::isfinite(got) &&
        std::abs(exact) >= smallest_normal) [[unlikely]] {
      relative = std::abs((got - exact) / exact);
    }
    const double error = result.is_integral() ? kInf : UlpError(got, exact, result);
    if (error > ulp) [[unlikely]] {
      ulp = error;
      at = i;
    }
  }
  worst.ulp = ulp;
  worst.relative = relative;
  worst.digest = digest;
  if (at >= 0) worst.input = ToString(Read(type, inputs, at));
}

template <class Bits>
void FillWithBits(const Tensor& tensor, uint64_t first, uint64_t step) {
  auto bits = static_cast<Bits>(first);
  for (Bits& element : std::span(tensor.data<Bits>(), tensor.shape()[0])) {
    element = bits;
    bits += static_cast<Bits>(step);
  }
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

bool CanSweep(const OperatorCase& record, aclDataType dtype) {
  const TypeInfo& type = Info(dtype);
  return record.function.in_double != nullptr && Entry(record.op).parameters.size() == 2 &&
         type.family == Family::kFloat && type.size <= 4;
}

WorstError Sweep(const OperatorCase& record, aclDataType dtype, uint64_t first, uint64_t step,
                 int64_t count) {
  WorstError worst;
  worst.result = record.ResultOf({dtype, {}, {}});
  const auto fill = dtype == ACL_FLOAT ? FillWithBits<uint32_t> : FillWithBits<uint16_t>;
  const auto judge = worst.result == ACL_FLOAT && dtype == ACL_FLOAT ? Judge<true> : Judge<false>;
  const Tensor inputs(dtype, {std::min(count, kSweptPerCall)});
  const Tensor results(worst.result, inputs.shape());
  for (int64_t done = 0; done < count; done += kSweptPerCall) {
    const Shape shape = {std::min(count - done, kSweptPerCall)};
    const Tensor input = inputs.View(shape, {1});
    const Tensor out = results.View(shape, {1});
    fill(input, first + done * step, step);
    InvokeOnEngine(record, dtype, {input, out});
    judge(record.function.in_double, input, out, worst);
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
