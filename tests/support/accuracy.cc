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

/// Elements of FLOAT, of a half type or of BOOL.
void Widen(const Tensor& tensor, int64_t first, std::span<double> values) {
  const auto size = std::ssize(values);
  if (tensor.dtype() == ACL_FLOAT) {
    std::copy_n(tensor.data<float>() + first, size, values.data());
  } else if (tensor.dtype() == ACL_BOOL) {
    std::copy_n(tensor.data<uint8_t>() + first, size, values.data());
  } else {
    std::transform(tensor.data<uint16_t>() + first, tensor.data<uint16_t>() + first + size,
                   values.data(), [&](uint16_t bits) { return DecodeFloat(tensor.dtype(), bits); });
  }
}

/// Some inputs of a sweep, with their results.
struct Block {
  static constexpr int64_t kCapacity = 512;

  int64_t count;
  alignas(64) double x[kCapacity];
  double got[kCapacity];
  double exact[kCapacity];
};

/// Adds a block to `worst`. The loops are split so that the compiler vectorises them.
[[gnu::always_inline]] inline void Judge(const Block& block, const TypeInfo type,
                                         WorstError& worst) {
  const double smallest_normal = std::ldexp(1, 1 - type.max_exponent());
  double errors[Block::kCapacity];
  double ratios[Block::kCapacity];
  for (int64_t i = 0; i < block.count; ++i) {
    const double got = block.got[i];
    const double size = std::abs(block.exact[i]);
    const bool normal = (size >= smallest_normal) & (size < kInf) & (std::abs(got) < kInf);
    ratios[i] = normal ? std::abs(got - block.exact[i]) / size : 0;
    errors[i] = UlpError(got, block.exact[i], type);
  }
  int64_t error = 0;  // Errors are in the order of their bits.
  int64_t ratio = 0;
  uint64_t digest = 0;
  for (int64_t i = 0; i < block.count; ++i) {
    error = std::max(error, std::bit_cast<int64_t>(errors[i]));
    ratio = std::max(ratio, std::bit_cast<int64_t>(ratios[i]));
    const uint64_t mixed = Digest(i, block.got[i]);
    digest += mixed * (mixed | 1);
  }
  worst.digest = Digest(worst.digest + digest, 0);
  worst.relative = std::max(worst.relative, std::bit_cast<double>(ratio));
  if (std::bit_cast<double>(error) <= worst.ulp) return;
  worst.ulp = std::bit_cast<double>(error);
  worst.input = ToString(block.x[std::find(errors, errors + block.count, worst.ulp) - errors]);
}

#ifdef __x86_64__
[[gnu::target("avx512dq")]] void JudgeWithAvx512(const Block& block, const TypeInfo& type,
                                                 WorstError& worst) {
  Judge(block, type, worst);
}
#endif

void JudgeQuickly(const Block& block, const TypeInfo& type, WorstError& worst) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512dq")) return JudgeWithAvx512(block, type, worst);
#endif
  Judge(block, type, worst);
}

void JudgeCall(double (*reference)(double), const Tensor& input, const Tensor& out,
               WorstError& worst) {
  // A wrong BOOL is many ULP of a float.
  const TypeInfo& type = Info(out.dtype() == ACL_BOOL ? ACL_FLOAT : out.dtype());
  Block block;
  for (int64_t first = 0; first < input.shape()[0]; first += block.count) {
    block.count = std::min(Block::kCapacity, input.shape()[0] - first);
    Widen(input, first, std::span(block.x, block.count));
    Widen(out, first, std::span(block.got, block.count));
    std::transform(block.x, block.x + block.count, block.exact, reference);
    JudgeQuickly(block, type, worst);
  }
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
  return record.function.in_double != nullptr &&
         Entry(record.op).parameters.size() == (record.swept_number ? 3 : 2) &&
         type.family == Family::kFloat && type.size <= 4;
}

WorstError Sweep(const OperatorCase& record, aclDataType dtype, uint64_t first, uint64_t step,
                 int64_t count) {
  WorstError worst;
  worst.result = record.ResultOf({dtype, {}, {}});
  const auto fill = dtype == ACL_FLOAT ? FillWithBits<uint32_t> : FillWithBits<uint16_t>;
  const Tensor inputs(dtype, {std::min(count, kSweptPerCall)});
  const Tensor results(worst.result, inputs.shape());
  for (int64_t done = 0; done < count; done += kSweptPerCall) {
    const Shape shape = {std::min(count - done, kSweptPerCall)};
    const Tensor input = inputs.View(shape, {1});
    const Tensor out = results.View(shape, {1});
    fill(input, first + done * step, step);
    InvokeOnEngine(record, dtype,
                   record.swept_number ? Args{input, *record.swept_number, out} : Args{input, out});
    JudgeCall(record.function.in_double, input, out, worst);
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
