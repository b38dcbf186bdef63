// Operands for the tests of instructions, and the arithmetic of their references. It decodes and
// rounds by itself, so that it shares no mistake with the library.
#pragma once

#include <cmath>

#include "kernels/harness.h"

namespace foothill::testing::instructions {

using namespace AscendC;

/// It holds every element exactly.
using Real = long double;

struct Element {
  const char* name;
  int bits;
  int digits;  // Of a float's significand; 0 for an integer.
  bool is_signed = true;

  int per_block() const { return 256 / bits; }
  int per_repeat() const { return 2048 / bits; }
};

template <class T>
inline constexpr Element kOf = {std::is_signed_v<T> ? "int" : "uint", 8 * sizeof(T), 0,
                                std::is_signed_v<T>};
template <>
inline constexpr Element kOf<float> = {"float", 32, 24};
template <>
inline constexpr Element kOf<half> = {"half", 16, 11};
template <>
inline constexpr Element kOf<bfloat16_t> = {"bfloat", 16, 8};
template <>
inline constexpr Element kOf<int4b_t> = {"int", 4, 0};
inline constexpr Element kBit = {"bit", 1, 0, false};

std::string NameOf(Element element);

Real Whole(Real x, RoundMode mode);

/// Integers saturate, and NaN gives 0.
Real Rounded(Real x, Element to, RoundMode mode = RoundMode::CAST_RINT);

/// The gap between the values of a float type around `x`.
Real Spacing(Real x, Element element);

/// The contents of one tensor in the Unified Buffer.
class Slot {
 public:
  static constexpr int kBytes = 4096;

  /// Any values: small, huge, subnormal, zeros, infinities and NaN.
  Slot(Element type, uint32_t seed);

  /// From `least` to `most`, and multiples of `step` unless that is 0.
  Slot(Element type, uint32_t seed, double least, double most, double step = 0);

  int size() const { return kBytes * 8 / element.bits; }
  Real operator[](int64_t index) const;
  uint64_t Bits(int64_t index) const;

  /// Floats round to nearest, and integers wrap.
  void Set(int64_t index, Real value);
  void SetBits(int64_t index, uint64_t bits);

  Element element;
  std::vector<uint8_t> bytes = std::vector<uint8_t>(kBytes);
};

using Slots = std::vector<Slot>;

/// In a kernel: the tensor of a slot. Those past the slots given start as garbage.
template <class T>
LocalTensor<T> At(int slot) {
  return {TPosition::VECCALC, slot * Slot::kBytes, Slot::kBytes / sizeof(T)};
}

/// Loads the slots, runs `body` between barriers, and gives what they then hold. It must report
/// nothing, or else no error and `warning`.
Slots RunOn(const Slots& slots, const std::function<void()>& body, const char* warning = nullptr);

/// With none, even the sign of a zero counts. All NaNs are alike.
struct Tolerance {
  double ulps = 0;
  double relative = 0;
};
inline constexpr Tolerance kEitherZero = {0.1};

/// Every element of every slot counts, so it also finds writes to the wrong place.
void ExpectSlots(const Slots& actual, const Slots& expected, Tolerance tolerance = {});

/// Calls `test` with the baseline instruction set, and with the widest.
void OnEachTarget(const std::function<void()>& test);

/// A way to say which lanes an instruction works on.
struct Form {
  enum Style : uint8_t {
    kCount,
    kLeading,
    kBits,
    kLeadingInRegister,
    kBitsInRegister,
    kCounter,
    kCounterInRegister,
  };

  struct Strides {
    int block = 1;
    int repeat = 8;
  };

  struct Lane {
    int repeat;
    int lane;
    int serial;  // Counting every lane of every repeat.
  };

  bool counted() const { return style == kCount; }
  bool sets_mask() const { return style == kLeading || style == kBits || style == kCounter; }

  /// In a kernel: sets the mask register and mode as needed, and gives the call's `mask`.
  model::Mask Mask() const;

  UnaryRepeatParams Unary() const;
  BinaryRepeatParams Binary() const;

  /// Those that are on, in order.
  std::vector<Lane> Lanes() const;

  /// Where `lane` is in the result (operand 0) or a source.
  int IndexOf(int operand, Element element, Lane lane) const;

  const char* name;
  int per_repeat;
  Style style;
  int count;  // Of elements, or of leading lanes.
  int repeats = 0;
  Strides strides[3] = {};
  uint64_t bits[2] = {0x80f0'0ff0'a5ff'00c6, 0x8001'ffff'0000'3c71};
};

/// For repeats of `lanes` lanes. Each stays within a slot.
std::vector<Form> Forms(int lanes);

}  // namespace foothill::testing::instructions
