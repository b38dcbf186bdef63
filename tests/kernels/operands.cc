#include "kernels/operands.h"

#include <algorithm>
#include <random>

namespace foothill::testing::instructions {
namespace {

int MaxExponent(Element element) { return (1 << (element.bits - element.digits - 1)) - 1; }

int ExponentOf(Real x, Element element) {
  return std::max(x == 0 ? INT32_MIN : std::ilogb(x), 1 - MaxExponent(element));
}

uint64_t Encode(Real x, Element element) {
  const int fraction = element.digits - 1;
  const uint64_t infinity = static_cast<uint64_t>(2 * MaxExponent(element) + 1) << fraction;
  const uint64_t sign = uint64_t{std::signbit(x)} << (element.bits - 1);
  if (std::isnan(x)) return infinity | uint64_t{1} << (fraction - 1);
  if (std::isinf(x)) return sign | infinity;
  // The hidden bit carries into the exponent.
  const uint64_t exponent = ExponentOf(x, element) + MaxExponent(element) - 1;
  return sign | ((exponent << fraction) + static_cast<uint64_t>(std::abs(x) / Spacing(x, element)));
}

Real Decode(uint64_t bits, Element element) {
  const uint64_t sign = uint64_t{1} << (element.bits - 1);
  if (element.digits == 0) {
    return static_cast<Real>(bits) - (element.is_signed ? 2 * static_cast<Real>(bits & sign) : 0);
  }
  const uint64_t hidden = uint64_t{1} << (element.digits - 1);
  const auto exponent = static_cast<int>(bits % sign / hidden);
  Real size = std::ldexp(static_cast<Real>(bits % hidden + (exponent > 0 ? hidden : 0)),
                         std::max(exponent, 1) - MaxExponent(element) - element.digits + 1);
  if (exponent > 2 * MaxExponent(element)) size = bits % hidden == 0 ? INFINITY : NAN;
  return (bits & sign) != 0 ? -size : size;
}

bool Close(Real actual, Real expected, Element element, Tolerance tolerance) {
  if (std::isnan(actual) && std::isnan(expected)) return true;
  if (element.digits == 0 || !std::isfinite(expected) || tolerance.ulps == 0) return false;
  return std::abs(actual - expected) <=
         tolerance.ulps * Spacing(expected, element) + tolerance.relative * std::abs(expected);
}

}  // namespace

std::string NameOf(Element element) { return element.name + std::to_string(element.bits); }

Real Spacing(Real x, Element element) {
  return std::ldexp(1.0L, ExponentOf(x, element) - element.digits + 1);
}

Real Whole(Real x, RoundMode mode) {
  switch (mode) {
    case RoundMode::CAST_FLOOR:
      return std::floor(x);
    case RoundMode::CAST_CEIL:
      return std::ceil(x);
    case RoundMode::CAST_ROUND:
      return std::round(x);
    case RoundMode::CAST_TRUNC:
      return std::trunc(x);
    case RoundMode::CAST_ODD:
      return std::fmod(std::floor(x), 2) == 0 ? std::ceil(x) : std::floor(x);
    default:
      return std::rint(x);
  }
}

Real Rounded(Real x, Element to, RoundMode mode) {
  if (to.digits == 0) {
    const Real limit = std::ldexp(1.0L, to.is_signed ? to.bits - 1 : to.bits);
    return std::isnan(x) ? 0 : std::clamp(Whole(x, mode), to.is_signed ? -limit : 0, limit - 1);
  }
  if (!std::isfinite(x)) return x;
  const Real spacing = Spacing(x, to);
  const Real rounded = Whole(x / spacing, mode) * spacing;
  const Real most = std::ldexp(2 - std::ldexp(1.0L, 1 - to.digits), MaxExponent(to));
  if (std::abs(rounded) <= most) return rounded;
  const bool inward = mode == RoundMode::CAST_TRUNC || mode == RoundMode::CAST_ODD ||
                      mode == (x > 0 ? RoundMode::CAST_FLOOR : RoundMode::CAST_CEIL);
  return std::copysign(inward ? most : INFINITY, x);
}

Slot::Slot(Element type, uint32_t seed) : element(type) {
  constexpr Real kSpecial[] = {0, -0.0L, INFINITY, -INFINITY, NAN, 1, -1, 0.5, 1.5, -2.5};
  std::mt19937 random(seed);
  for (uint8_t& byte : bytes) byte = random();
  for (int i = 0; element.digits > 0 && i < size(); ++i) {
    const uint32_t kind = random() % 8;
    if (kind == 0) Set(i, kSpecial[random() % std::size(kSpecial)]);
    if (kind > 3) Set(i, random() * 0x1p-28L - 8);
  }
}

Slot::Slot(Element type, uint32_t seed, double least, double most, double step) : element(type) {
  std::mt19937 random(seed);
  for (int i = 0; i < size(); ++i) {
    const double x = least + (most - least) * 0x1p-32 * random();
    Set(i, step == 0 ? x : std::round(x / step) * step + 0.0);
  }
}

uint64_t Slot::Bits(int64_t index) const {
  uint64_t bits = 0;
  for (int done = 0; done < element.bits; done += 8) {
    const int64_t at = index * element.bits + done;
    bits |= static_cast<uint64_t>(bytes.at(at / 8) >> at % 8) << done;
  }
  return element.bits < 8 ? bits % (1U << element.bits) : bits;
}

void Slot::SetBits(int64_t index, uint64_t bits) {
  const uint32_t ones = (1U << std::min(element.bits, 8)) - 1;
  for (int done = 0; done < element.bits; done += 8) {
    const int64_t at = index * element.bits + done;
    uint8_t& byte = bytes.at(at / 8);
    byte = (byte & ~(ones << at % 8)) | (bits >> done & ones) << at % 8;
  }
}

Real Slot::operator[](int64_t index) const { return Decode(Bits(index), element); }

void Slot::Set(int64_t index, Real value) {
  SetBits(index, element.digits > 0 ? Encode(Rounded(value, element), element)
                                    : static_cast<int64_t>(value));
}

Slots RunOn(const Slots& slots, const std::function<void()>& body, const char* warning) {
  const int count = static_cast<int>(slots.size());
  const Gm<uint8_t> memory(count * Slot::kBytes);
  for (int i = 0; i < count; ++i) {
    std::ranges::copy(slots[i].bytes, memory.data() + i * Slot::kBytes);
  }
  const auto kernel = [&] {
    const LocalTensor<uint8_t> all(TPosition::VECCALC, 0, count * Slot::kBytes);
    DataCopy(all, memory.tensor(), all.GetSize());
    PipeBarrier<PIPE_ALL>();
    body();
    SetMaskNorm();
    ResetMask();
    PipeBarrier<PIPE_ALL>();
    DataCopy(memory.tensor(), all, all.GetSize());
  };
  if (warning == nullptr) {
    LaunchCleanly(1, kernel);
  } else {
    const Outcome outcome = Launch(1, kernel);
    EXPECT_EQ(outcome.status, ACL_SUCCESS) << outcome.reports;
    EXPECT_THAT(outcome.reports, ::testing::HasSubstr(warning));
  }
  Slots after = slots;
  for (int i = 0; i < count; ++i) {
    std::copy_n(memory.data() + i * Slot::kBytes, Slot::kBytes, after[i].bytes.begin());
  }
  return after;
}

void ExpectSlots(const Slots& actual, const Slots& expected, Tolerance tolerance) {
  ASSERT_EQ(actual.size(), expected.size());
  for (size_t slot = 0; slot < actual.size(); ++slot) {
    const Slot& got = actual[slot];
    const Slot& wanted = expected[slot];
    if (got.bytes == wanted.bytes) continue;
    for (int i = 0; i < got.size(); ++i) {
      if (got.Bits(i) == wanted.Bits(i)) continue;
      ASSERT_TRUE(Close(got[i], wanted[i], got.element, tolerance))
          << NameOf(got.element) << " " << i << " of slot " << slot << " is " << got[i]
          << " and not " << wanted[i] << std::hex << " (bits " << got.Bits(i) << " and "
          << wanted.Bits(i) << ")";
    }
  }
}

void OnEachTarget(const std::function<void()>& test) {
  const std::string before = foothillGetSimdTarget();
  for (const char* cap : {"baseline", "avx512"}) {
    EXPECT_EQ(foothillSetSimdTarget(cap), ACL_SUCCESS);
    SCOPED_TRACE(foothillGetSimdTarget());
    test();
  }
  EXPECT_EQ(foothillSetSimdTarget(before.c_str()), ACL_SUCCESS);
}

model::Mask Form::Mask() const {
  if (style == kCounter || style == kCounterInRegister) SetMaskCount();
  if (style == kCounterInRegister) SetVectorMask<float, MaskMode::COUNTER>(count);
  if (style == kLeadingInRegister) SetVectorMask<half>(count);
  if (style == kBitsInRegister) SetVectorMask<half>(bits[1], bits[0]);
  if (style == kBits) return bits;
  if (sets_mask()) return count;
  return MASK_PLACEHOLDER;
}

UnaryRepeatParams Form::Unary() const {
  return {strides[0].block, strides[1].block, strides[0].repeat, strides[1].repeat};
}

BinaryRepeatParams Form::Binary() const {
  return {strides[0].block,  strides[1].block,  strides[2].block,
          strides[0].repeat, strides[1].repeat, strides[2].repeat};
}

std::vector<Form::Lane> Form::Lanes() const {
  const bool total = style == kCount || style == kCounter || style == kCounterInRegister;
  const bool by_bit = style == kBits || style == kBitsInRegister;
  std::vector<Lane> lanes;
  for (int i = 0; i < (total ? count : repeats * per_repeat); ++i) {
    const int lane = i % per_repeat;
    if (total || (by_bit ? (bits[lane / 64] >> lane % 64 & 1) != 0 : lane < count)) {
      lanes.push_back({i / per_repeat, lane, i});
    }
  }
  return lanes;
}

int Form::IndexOf(int operand, Element element, Lane lane) const {
  if (counted()) return lane.serial;
  const int width = element.per_block();
  const Strides of = strides[operand];
  return (lane.repeat * of.repeat + lane.lane / width * of.block) * width + lane.lane % width;
}

std::vector<Form> Forms(int lanes) {
  using enum Form::Style;
  std::vector<Form> forms = {
      {"count 0", lanes, kCount, 0},
      {"count 1", lanes, kCount, 1},
      {"odd count", lanes, kCount, 333},
      {"whole repeats", lanes, kLeading, lanes, 3},
      {"no repeat", lanes, kLeading, lanes, 0},
      {"leading lanes, strides", lanes, kLeading, lanes - 11, 4, {{2, 17}, {1, 9}, {3, 1}}},
      {"bits, strides of 0", lanes, kBits, 0, 3, {{1, 10}, {0, 1}, {1, 0}}},
      {"one place for all repeats", lanes, kLeading, 27, 3, {{1, 0}, {2, 16}, {0, 2}}},
      {"leading lanes in the register", lanes, kLeadingInRegister, lanes - 3, 2},
      {"bits in the register", lanes, kBitsInRegister, 0, 2, {{3, 1}, {1, 8}, {2, 1}}},
      {"counter", lanes, kCounter, 2 * lanes + 5, 1},
      {"counter in the register", lanes, kCounterInRegister, 3 * lanes - 7, 0, {{1, 9}, {2, 3}}},
  };
  for (Form& form : forms) {
    if (lanes <= 64) form.bits[1] = 0;
    if (lanes <= 32) form.bits[0] &= UINT32_MAX;
  }
  return forms;
}

}  // namespace foothill::testing::instructions
