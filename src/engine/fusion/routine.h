// A loop over cheap steps, as the vector instructions that generated code keeps in registers.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/kernel.h"
#include "engine/primitive.h"

namespace foothill {

/// Each instruction's result is named by its index. A BOOL value is a mask of the routine's lanes.
class Routine {
 public:
  using Result = int16_t;
  static constexpr Result kAbsent = -1;

  /// A sum has this many lanes of doubles, and value i goes to lane i % kSumLanes.
  static constexpr int kSumLanes = 32;

  /// The block of a program that ends in a sum. It can be large, since the sum reads ahead.
  static constexpr int kSumBlockBytes = 4096;

  enum class Code : uint8_t {
    kConstant,  // `detail` is its index.
    kLoad,      // For these three, `detail` is the index of a stream.
    kStore,
    kSumInto,
    kAdd,
    kSub,
    kMul,
    kDiv,
    kMulAdd,
    kSqrt,
    kMax,  // These two give the second operand, unless the first is beyond it.
    kMin,
    kAnd,
    kOr,
    kXor,
    kCompare,  // `detail` is a Relation.
    kSelect,   // Of a mask, what it gives where that is set, and what elsewhere.
    kRound,    // `detail` is 0 for the nearest, 1 for down, 2 for up and 3 for toward zero.
  };

  enum Relation : uint8_t { kEqual, kLess, kAtMost, kUnordered, kUnequal };

  struct Instruction {
    Code code;
    uint8_t detail;
    Result operands[3];
  };

  /// One of the kernel's operands.
  struct Stream {
    uint8_t size;     // Of an element: 1 for BOOL, and 0 for the lanes of a sum.
    bool is_operand;  // Of the program too, and so no buffer that stays in the cache.
  };

  /// Lanes have 4 or 8 bytes.
  explicit Routine(int lane_bytes) : lane_bytes_(lane_bytes) {}

  /// All inputs come before the first output.
  int AddStream(Stream stream);

  Result Load(int stream) { return Add(Code::kLoad, stream); }
  void Store(int stream, Result value) { Add(Code::kStore, stream, value); }
  void SumInto(int stream, Result value) { Add(Code::kSumInto, stream, value); }

  /// `size` is that of a lane, or 1 for a BOOL.
  Result Constant(const std::byte* element, int size);

  Result Apply(Primitive primitive, const Attributes& attributes, std::span<const Result> inputs);

  int lane_bytes() const { return lane_bytes_; }
  std::span<const Stream> streams() const { return streams_; }
  std::span<const Instruction> instructions() const { return instructions_; }

  /// Each is in the low bytes. The code reads them when it runs, and so suits any others.
  const std::vector<uint64_t>& constants() const { return constants_; }

  /// Routines with one key have the same code.
  std::string Key() const;

 private:
  Result Add(Code code, int detail, Result a = kAbsent, Result b = kAbsent, Result c = kAbsent);
  Result Of(Code code, Result a, Result b = kAbsent, Result c = kAbsent) {
    return Add(code, 0, a, b, c);
  }
  Result Bits(uint64_t bits);
  Result Number(double value);
  double Attribute(const Attributes& attributes, int index) const;
  Result ScaledSum(Result a, double alpha, Result b);
  Result Extreme(Code code, Result a, Result b);

  int lane_bytes_;
  std::vector<Stream> streams_;
  std::vector<Instruction> instructions_;
  std::vector<uint64_t> constants_;
};

}  // namespace foothill
