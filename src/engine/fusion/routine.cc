#include "engine/fusion/routine.h"

#include <bit>

namespace foothill {

int Routine::AddStream(Stream stream) {
  streams_.push_back(stream);
  return static_cast<int>(streams_.size() - 1);
}

Routine::Result Routine::Add(Code code, int detail, Result a, Result b, Result c) {
  instructions_.push_back({code, static_cast<uint8_t>(detail), {a, b, c}});
  return static_cast<Result>(instructions_.size() - 1);
}

Routine::Result Routine::Bits(uint64_t bits) {
  constants_.push_back(bits);
  return Add(Code::kConstant, static_cast<int>(constants_.size() - 1));
}

Routine::Result Routine::Number(double value) {
  return Bits(lane_bytes_ == 4 ? std::bit_cast<uint32_t>(static_cast<float>(value))
                               : std::bit_cast<uint64_t>(value));
}

Routine::Result Routine::Constant(const std::byte* element, int size) {
  uint64_t bits = 0;
  std::memcpy(&bits, element, size);
  return Bits(size == 1 && bits != 0 ? UINT64_MAX : bits);
}

double Routine::Attribute(const Attributes& attributes, int index) const {
  return lane_bytes_ == 4 ? attributes.Get<float>(index) : attributes.Get<double>(index);
}

/// a + alpha b, rounded once.
Routine::Result Routine::ScaledSum(Result a, double alpha, Result b) {
  if (alpha == 1 || alpha == -1) return Of(alpha == 1 ? Code::kAdd : Code::kSub, a, b);
  return Of(Code::kMulAdd, Number(alpha), b, a);
}

/// `b` if it is NaN or beyond `a`.
Routine::Result Routine::Extreme(Code code, Result a, Result b) {
  const Result beyond = Of(code, b, a);
  return Of(Code::kSelect, Add(Code::kCompare, kUnordered, b, b), b, beyond);
}

Routine::Result Routine::Apply(Primitive primitive, const Attributes& attributes,
                               std::span<const Result> inputs) {
  const Result a = inputs[0];
  const Result b = inputs.size() > 1 ? inputs[1] : kAbsent;
  const uint64_t sign = uint64_t{1} << (8 * lane_bytes_ - 1);
  switch (primitive) {
    case Primitive::kAdd:
      return ScaledSum(a, Attribute(attributes, 0), b);
    case Primitive::kSub:
      return ScaledSum(a, -Attribute(attributes, 0), b);
    case Primitive::kRsub:
      return ScaledSum(b, -Attribute(attributes, 0), a);
    case Primitive::kMul:
      return Of(Code::kMul, a, b);
    case Primitive::kDiv:
      return Of(Code::kDiv, a, b);
    case Primitive::kSquare:
      return Of(Code::kMul, a, a);
    case Primitive::kCube:
      return Of(Code::kMul, Of(Code::kMul, a, a), a);
    case Primitive::kSqrt:
      return Of(Code::kSqrt, a);
    case Primitive::kRsqrt: {
      const Result root = Of(Code::kSqrt, a);
      return Of(Code::kDiv, Number(1), root);
    }
    case Primitive::kReciprocal:
      return Of(Code::kDiv, Number(1), a);
    case Primitive::kNeg:
      return Of(Code::kXor, a, Bits(sign));
    case Primitive::kAbs:
      return Of(Code::kAnd, a, Bits(~sign));
    case Primitive::kRound:
    case Primitive::kFloor:
    case Primitive::kCeil:
    case Primitive::kTrunc:
      return Add(Code::kRound, static_cast<int>(primitive) - static_cast<int>(Primitive::kRound),
                 a);
    case Primitive::kMaximum:
      return Extreme(Code::kMax, a, b);
    case Primitive::kMinimum:
      return Extreme(Code::kMin, a, b);
    case Primitive::kClamp: {
      if (b != kAbsent) return Extreme(Code::kMin, Extreme(Code::kMax, a, b), inputs[2]);
      const Result above = Of(Code::kMax, Number(Attribute(attributes, 0)), a);
      return Of(Code::kMin, Number(Attribute(attributes, 1)), above);
    }
    case Primitive::kEqual:
      return Add(Code::kCompare, kEqual, a, b);
    case Primitive::kUnequal:
      return Add(Code::kCompare, kUnequal, a, b);
    case Primitive::kLess:
      return Add(Code::kCompare, kLess, a, b);
    case Primitive::kAtMost:
      return Add(Code::kCompare, kAtMost, a, b);
    case Primitive::kGreater:
      return Add(Code::kCompare, kLess, b, a);
    case Primitive::kAtLeast:
      return Add(Code::kCompare, kAtMost, b, a);
    case Primitive::kWhere:
      return Of(Code::kSelect, a, b, inputs[2]);
    case Primitive::kAnd:
      return Of(Code::kAnd, a, b);
    case Primitive::kOr:
      return Of(Code::kOr, a, b);
    case Primitive::kNot:
      return Of(Code::kXor, a, Bits(UINT64_MAX));
    case Primitive::kNone:
    case Primitive::kSumInto:
    case Primitive::kCopy:
      break;
  }
  return a;
}

std::string Routine::Key() const {
  std::string key = {static_cast<char>(lane_bytes_), static_cast<char>(streams_.size())};
  key.append(reinterpret_cast<const char*>(streams_.data()), streams().size_bytes());
  return key.append(reinterpret_cast<const char*>(instructions_.data()),
                    instructions().size_bytes());
}

}  // namespace foothill
