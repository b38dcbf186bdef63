// Every Cast that a device has, in every rounding mode.
#include "kernels/operands.h"

namespace foothill::testing::instructions {
namespace {

using enum RoundMode;

struct Pair {
  Element from;
  Element to;
  void (*call)(const Form& form, RoundMode mode, int source);
  std::vector<RoundMode> modes;
  Real scale = 1;
};

template <class From, class To>
void Call(const Form& form, RoundMode mode, int source) {
  const auto dst = At<To>(0);
  const auto src = At<From>(source);
  if (form.counted()) return Cast(dst, src, mode, form.count);
  if (form.sets_mask()) return Cast(dst, src, mode, form.Mask(), form.repeats, form.Unary());
  Cast<To, From, false>(dst, src, mode, form.Mask(), form.repeats, form.Unary());
}

template <class From, class To>
Pair Of(const std::vector<RoundMode>& modes, Real scale = 1) {
  return {kOf<From>, kOf<To>, Call<From, To>, modes, scale};
}

std::vector<Pair> Pairs() {
  const std::vector none = {CAST_NONE};
  const std::vector five = {CAST_RINT, CAST_ROUND, CAST_FLOOR, CAST_CEIL, CAST_TRUNC};
  std::vector six = five;
  six.push_back(CAST_NONE);
  std::vector all = six;
  all.push_back(CAST_ODD);
  return {
      Of<float, half>(all),        Of<float, bfloat16_t>(five),   Of<float, int16_t>(five),
      Of<float, int32_t>(five),    Of<float, int64_t>(five),      Of<float, float>(five),
      Of<half, float>(none),       Of<half, int16_t>(five),       Of<half, int32_t>(five),
      Of<half, int8_t>(six),       Of<half, uint8_t>(six),        Of<half, int4b_t>(six),
      Of<bfloat16_t, float>(none), Of<bfloat16_t, int32_t>(five), Of<int8_t, half>(none),
      Of<uint8_t, half>(none),     Of<int4b_t, half>(none),       Of<int16_t, half>(six),
      Of<int16_t, float>(none),    Of<int32_t, float>(six),       Of<int32_t, int16_t>(none),
      Of<int32_t, int64_t>(none),  Of<int32_t, half>(none),       Of<int32_t, half>(none, 0.375),
      Of<int64_t, float>(five),    Of<int64_t, int32_t>(none),
  };
}

Real Reference(const Pair& pair, Real x, RoundMode mode) {
  if (pair.from.digits == 24 && pair.to.digits == 24) return Whole(x, mode);
  return Rounded(x * pair.scale, pair.to, mode);
}

/// Ties, the ends of the range, and the source's values next to each, with both signs.
Slot HardValues(const Pair& pair) {
  std::vector<Real> hard = {0, 0.5, 1.5, 2.5, 6.5, 7.5, 8.5, 127.5, 254.5, 8388607.5};
  for (const int bits : {3, 7, 8, 15, 16, 31, 63}) hard.push_back(std::ldexp(1.0L, bits));
  if (pair.to.digits > 0) {
    for (const Real x : {0.0L, 0x1p-14L, 1.0L, 4096.0L, 65472.0L, 0x1p30L, 0x1p62L, 0x1.fcp127L}) {
      for (const Real steps : {0.5, 1.5}) hard.push_back(x + steps * Spacing(x, pair.to));
    }
  }
  Slot slot(pair.from, 7);
  int i = 0;
  for (const Real x : hard) {
    const Real near = Rounded(x, pair.from);
    const Real gap = pair.from.digits > 0 && std::isfinite(near) ? Spacing(near, pair.from) : 1;
    for (const Real value : {near - gap, near - gap / 2, near, near + gap}) {
      slot.Set(i++, Rounded(value, pair.from));
      slot.Set(i++, Rounded(-value, pair.from));
    }
  }
  return slot;
}

void Check(const Pair& pair, const Slots& before, const Form& form, RoundMode mode, int source) {
  SCOPED_TRACE(NameOf(pair.from) + " to " + NameOf(pair.to) + ", " + form.name + ", mode " +
               std::to_string(static_cast<int>(mode)));
  Slots expected = before;
  Slot from = before[source];
  from.element = pair.from;
  for (const Form::Lane lane : form.Lanes()) {
    expected[0].Set(form.IndexOf(0, pair.to, lane),
                    Reference(pair, from[form.IndexOf(1, pair.from, lane)], mode));
  }
  const auto body = [&] {
    SetDeqScale(static_cast<half>(pair.scale));
    pair.call(form, mode, source);
  };
  OnEachTarget([&] { ExpectSlots(RunOn(before, body), expected); });
}

int LanesOf(const Pair& pair) { return std::min(pair.from.per_repeat(), pair.to.per_repeat()); }

TEST(Cast, RoundsAndSaturates) {
  for (const Pair& pair : Pairs()) {
    const Slots before = {Slot(pair.to, 1), HardValues(pair)};
    const Form form = {"count", LanesOf(pair), Form::kCount, 16 * LanesOf(pair) - 1};
    for (const RoundMode mode : pair.modes) Check(pair, before, form, mode, 1);
  }
}

TEST(Cast, TheWiderTypeSetsTheLanes) {
  for (const Pair& pair : Pairs()) {
    const Slots before = {Slot(pair.to, 1), Slot(pair.from, 2)};
    const int lanes = LanesOf(pair);
    std::vector<Form> forms = Forms(lanes);
    forms.push_back({"dense",
                     lanes,
                     Form::kLeading,
                     lanes,
                     5,
                     {{1, lanes / pair.to.per_block()}, {1, lanes / pair.from.per_block()}}});
    for (const Form& form : forms) Check(pair, before, form, pair.modes[0], 1);
  }
}

TEST(Cast, WorksInPlaceUnlessItWidens) {
  for (const Pair& pair : Pairs()) {
    if (pair.to.bits > pair.from.bits) continue;
    Slots before = {Slot(pair.from, 1)};
    before[0].element = pair.to;
    Check(pair, before, {"in place", LanesOf(pair), Form::kCount, 333}, pair.modes[0], 0);
  }
}

// These pin down the reference too.
TEST(Cast, KnownValues) {
  const Real ties[] = {2.5, -2.5, 3.5, -0.25};
  const struct {
    RoundMode mode;
    Real whole[4];
    Real half_of_2049;
    Real half_of_70000;
  } cases[] = {
      {CAST_RINT, {2, -2, 4, 0}, 2048, INFINITY}, {CAST_ROUND, {3, -3, 4, 0}, 2050, INFINITY},
      {CAST_FLOOR, {2, -3, 3, -1}, 2048, 65504},  {CAST_CEIL, {3, -2, 4, 0}, 2050, INFINITY},
      {CAST_TRUNC, {2, -2, 3, 0}, 2048, 65504},
  };
  Slots before = {Slot(kOf<int32_t>, 1), Slot(kOf<half>, 2), Slot(kOf<float>, 3)};
  for (int i = 0; i < 4; ++i) before[2].Set(i, ties[i]);
  before[2].Set(8, 2049);
  before[2].Set(9, 70000);
  for (const auto& test : cases) {
    Slots expected = before;
    for (int i = 0; i < 4; ++i) expected[0].Set(i, test.whole[i]);
    expected[1].Set(0, test.half_of_2049);
    expected[1].Set(1, test.half_of_70000);
    const auto body = [&] {
      Cast(At<int32_t>(0), At<float>(2), test.mode, 4);
      Cast(At<half>(1), At<float>(2)[8], test.mode, 2);
    };
    ExpectSlots(RunOn(before, body), expected);
  }
}

TEST(Cast, OfScalars) {
  EXPECT_EQ((ScalarCast<float, int32_t, CAST_RINT>(2.5F)), 2);
  EXPECT_EQ((ScalarCast<float, int32_t, CAST_ROUND>(-2.5F)), -3);
  EXPECT_EQ((ScalarCast<float, int32_t, CAST_FLOOR>(-0.1F)), -1);
  EXPECT_EQ((ScalarCast<float, int32_t, CAST_CEIL>(0.1F)), 1);
  EXPECT_EQ((ScalarCast<float, int32_t, CAST_TRUNC>(3e9F)), INT32_MAX);
  EXPECT_EQ((ScalarCast<float, half, CAST_ODD>(1.0001F).bits), 0x3c01);
  EXPECT_EQ((ScalarCast<int32_t, float, CAST_CEIL>(16777217)), 16777218.0F);
}

}  // namespace
}  // namespace foothill::testing::instructions
