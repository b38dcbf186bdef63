// Each element-wise instruction, in each form and type, against its definition.
#include "kernels/operands.h"

namespace foothill::testing::instructions {
namespace {

constexpr int kScalarOperand = 3;

/// `d` is what the result held before.
using LaneReference = Real (*)(Real a, Real b, Real d);

struct ElementwiseCase {
  const char* name;
  Element result;
  Element source;
  void (*call)(const Form& form, int first);  // The first source is in slot `first`.
  LaneReference reference;
  Tolerance tolerance = {};
  double least = 0;  // If these are equal, the sources have any value.
  double most = 0;
  double step = 0;
  const char* warning = nullptr;
};

// `types` are the template arguments that come before isSetMask.
#define FOOTHILL_CALL(name, types, params, ...) \
#name, kOf<T>, kOf<U>, [](const Form& form, int first) {                               \
    const auto dst = At<T>(0);                                                           \
    const auto a = At<U>(first);                                                         \
    [[maybe_unused]] const auto b = At<U>(2);                                            \
    if (form.counted()) return name(dst, __VA_ARGS__, form.count);                       \
    const model::Mask mask = form.Mask();                                                \
    if (form.sets_mask()) return name(dst, __VA_ARGS__, mask, form.repeats, form.params()); \
    name<FOOTHILL_##types, false>(dst, __VA_ARGS__, mask, form.repeats, form.params());  \
  }
#define FOOTHILL_ONE_TYPE T
#define FOOTHILL_TWO_TYPES T, U
#define UNARY(name) FOOTHILL_CALL(name, ONE_TYPE, Unary, a)
#define BINARY(name) FOOTHILL_CALL(name, ONE_TYPE, Binary, a, b)
#define WITH_SCALAR(name) FOOTHILL_CALL(name, ONE_TYPE, Unary, a, kScalarOperand)
#define IS(value) \
  [](Real a, [[maybe_unused]] Real b, [[maybe_unused]] Real d) -> Real { return (value); }

Real Least(Real a, Real b) { return std::isnan(a) || std::isnan(b) ? NAN : std::fmin(a, b); }
Real Most(Real a, Real b) { return -Least(-a, -b); }
int64_t Int(Real x) { return static_cast<int64_t>(x); }

void Check(const ElementwiseCase& test, const Slots& before, const Form& form, int first) {
  SCOPED_TRACE(std::string(form.name) + (first == 0 ? ", in place" : ""));
  Slots expected = before;
  for (const Form::Lane lane : form.Lanes()) {
    const int to = form.IndexOf(0, test.result, lane);
    expected[0].Set(to,
                    test.reference(expected[first][form.IndexOf(1, test.source, lane)],
                                   before[2][form.IndexOf(2, test.source, lane)], expected[0][to]));
  }
  OnEachTarget([&] {
    ExpectSlots(RunOn(
                    before, [&] { test.call(form, first); }, test.warning),
                expected, test.tolerance);
  });
}

void Check(std::initializer_list<ElementwiseCase> cases) {
  for (const ElementwiseCase& test : cases) {
    SCOPED_TRACE(test.name + (" of " + NameOf(test.source)));
    Slots before;
    for (const Element element : {test.result, test.source, test.source}) {
      const auto seed = static_cast<uint32_t>(before.size());
      before.push_back(test.least == test.most
                           ? Slot(element, seed)
                           : Slot(element, seed, test.least, test.most, test.step));
    }
    for (Form form : Forms(test.result.per_repeat())) {
      Check(test, before, form, 1);
      // In place, repeats that share their result would compound an inexact one.
      const bool compounds = form.strides[0].repeat == 0 && test.least != test.most;
      if (test.source.bits != test.result.bits || compounds || form.count == 1) continue;
      form.strides[1] = form.strides[0];
      if (form.counted() || form.style == Form::kLeading) Check(test, before, form, 0);
    }
  }
}

template <class T, class U = T>
void CheckNumbers() {
  Check({
      {BINARY(Add), IS(a + b)},
      {BINARY(Sub), IS(a - b)},
      {BINARY(Mul), IS(a * b)},
      {BINARY(Min), IS(Least(a, b)), kEitherZero},
      {BINARY(Max), IS(Most(a, b)), kEitherZero},
      {WITH_SCALAR(Adds), IS(a + kScalarOperand)},
      {WITH_SCALAR(Muls), IS(a * kScalarOperand)},
      {WITH_SCALAR(Mins), IS(Least(a, kScalarOperand))},
      {WITH_SCALAR(Maxs), IS(Most(a, kScalarOperand))},
  });
}

TEST(Elementwise, Numbers) {
  CheckNumbers<float>();
  CheckNumbers<half>();
  CheckNumbers<int16_t>();
  CheckNumbers<int32_t>();
}

template <class T, class U = T>
void CheckFloats() {
  constexpr Tolerance kRough = {0.5, 3e-3};
  Check({
      {BINARY(Div), IS(a / b)},
      {BINARY(AddRelu), IS(Most(a + b, 0)), kEitherZero},
      {BINARY(SubRelu), IS(Most(a - b, 0)), kEitherZero},
      {BINARY(FusedMulAdd), IS(a * d + b), kEitherZero, -2, 2, 0.5},
      {WITH_SCALAR(LeakyRelu), IS(a < 0 ? a * kScalarOperand : a)},
      {UNARY(Abs), IS(std::abs(a))},
      {UNARY(Relu), IS(Most(a, 0)), kEitherZero},
      {UNARY(Sqrt), IS(std::sqrt(a))},
      {UNARY(Exp), IS(std::exp(a))},
      {UNARY(Ln), IS(std::log(a))},
      {UNARY(Reciprocal), IS(1 / a), kRough, -50, 50, 0, "warning[approximate]"},
      {UNARY(Rsqrt), IS(1 / std::sqrt(a)), kRough, -1, 50, 0, "warning[approximate]"},
  });
}

TEST(Elementwise, Floats) {
  CheckFloats<float>();
  CheckFloats<half>();
}

// The values make every product exact, since nothing says whether a device rounds it.
template <class T, class U>
void CheckAccumulating() {
  Check({
      {FOOTHILL_CALL(Axpy, TWO_TYPES, Unary, a, kScalarOperand),
       IS(d + a * kScalarOperand),
       {},
       -5,
       5,
       0.25},
      {FOOTHILL_CALL(MulAddDst, TWO_TYPES, Binary, a, b), IS(d + a * b), {}, -5, 5, 0.25},
  });
}

TEST(Elementwise, Accumulating) {
  CheckAccumulating<float, float>();
  CheckAccumulating<half, half>();
  CheckAccumulating<float, half>();
}

template <class T, class U = T>
void CheckIntegers() {
  Check({
      {WITH_SCALAR(ShiftLeft), IS(a * 8)},
      {WITH_SCALAR(ShiftRight), IS(std::floor(a / 8))},
  });
  if constexpr (sizeof(T) == 2) {
    Check({
        {BINARY(And), IS(Int(a) & Int(b))},
        {BINARY(Or), IS(Int(a) | Int(b))},
        {UNARY(Not), IS(-a - 1)},
    });
  }
  const Slots before(3, Slot(kOf<T>, 1));
  for (const int shift : {0, kOf<T>.bits - 1, kOf<T>.bits}) {
    Slots expected = before;
    for (int i = 0; i < 50; ++i) {
      expected[0].SetBits(i, before[2].Bits(i) << shift);
      expected[1].Set(i, std::floor(std::ldexp(before[2][i], -shift)));
    }
    const auto body = [&] {
      ShiftLeft(At<T>(0), At<T>(2), shift, 50);
      ShiftRight(At<T>(1), At<T>(2), shift, 50);
    };
    OnEachTarget([&] { ExpectSlots(RunOn(before, body), expected); });
  }
}

TEST(Elementwise, Integers) {
  CheckIntegers<int16_t>();
  CheckIntegers<uint16_t>();
  CheckIntegers<int32_t>();
  CheckIntegers<uint32_t>();
}

/// `bits_of` gives the result's bits in a lane.
void CheckLanes(const Slots& before, const Form& form, const std::function<void()>& body,
                const std::function<uint64_t(Form::Lane)>& bits_of) {
  SCOPED_TRACE(form.name);
  Slots expected = before;
  for (const Form::Lane lane : form.Lanes()) {
    expected[0].SetBits(form.IndexOf(0, before[0].element, lane), bits_of(lane));
  }
  EXPECT_TRUE(RunOn(before, body)[0].bytes == expected[0].bytes) << NameOf(before[0].element);
}

// NOLINTBEGIN(bugprone-macro-parentheses): `name` is a template.
#define FOOTHILL_GENERATE(name, value)                                                     \
  [&] {                                                                                    \
    const auto [block, repeat] = form.strides[0];                                          \
    if (form.counted()) return name(At<T>(0), value, form.count);                          \
    const model::Mask mask = form.Mask();                                                  \
    if (form.sets_mask()) return name(At<T>(0), value, mask, form.repeats, block, repeat); \
    name<T, false>(At<T>(0), value, mask, form.repeats, block, repeat);                    \
  }
// NOLINTEND(bugprone-macro-parentheses)

template <class T>
void CheckMoves() {
  const Slots before = {Slot(kOf<T>, 1), Slot(kOf<T>, 2)};
  Slot value = before[0];
  value.Set(0, 77);
  for (const Form& form : Forms(kOf<T>.per_repeat())) {
    CheckLanes(before, form, FOOTHILL_GENERATE(Duplicate, 77),
               [&](Form::Lane) { return value.Bits(0); });
    if (form.counted()) continue;
    const auto copy = [&] {
      const auto& [to, from, unused] = form.strides;
      const CopyRepeatParams params = {to.block, from.block, to.repeat, from.repeat};
      if (form.sets_mask()) return Copy(At<T>(0), At<T>(1), form.Mask(), form.repeats, params);
      Copy<T, false>(At<T>(0), At<T>(1), form.Mask(), form.repeats, params);
    };
    CheckLanes(before, form, copy,
               [&](Form::Lane lane) { return before[1].Bits(form.IndexOf(1, kOf<T>, lane)); });
  }
}

TEST(Elementwise, DuplicateAndCopyKeepTheBits) {
  CheckMoves<float>();
  CheckMoves<half>();
  CheckMoves<bfloat16_t>();
  CheckMoves<int16_t>();
  CheckMoves<uint32_t>();
}

template <class T>
void CheckIndices() {
  const Slots before = {Slot(kOf<T>, 1)};
  Slot value = before[0];
  for (const Form& form : Forms(kOf<T>.per_repeat())) {
    CheckLanes(before, form, FOOTHILL_GENERATE(CreateVecIndex, -9), [&](Form::Lane lane) {
      value.Set(0, lane.serial - 9);
      return value.Bits(0);
    });
  }
}

TEST(Elementwise, CreateVecIndex) {
  OnEachTarget([] {
    CheckIndices<float>();
    CheckIndices<half>();
    CheckIndices<int16_t>();
    CheckIndices<int32_t>();
  });
}

TEST(Elementwise, DefaultStridesAreDense) {
  const Slots before = {Slot(kOf<int32_t>, 1), Slot(kOf<int32_t>, 2), Slot(kOf<int32_t>, 3)};
  Slots expected = before;
  for (int i = 0; i < 128; ++i) {
    expected[0].Set(i, before[1][i] - before[2][i]);
    expected[1].Set(i, before[2][i] + 1);
    expected[2].Set(i, expected[0][i]);
  }
  const auto body = [] {
    uint64_t all[] = {FULL_MASK, 0};
    Sub(At<int32_t>(0), At<int32_t>(1), At<int32_t>(2), 64, 2, {});
    Adds(At<int32_t>(1), At<int32_t>(2), 1, all, 2, {});
    Copy(At<int32_t>(2), At<int32_t>(0), uint64_t{64}, uint8_t{2}, {});
  };
  ExpectSlots(RunOn(before, body), expected);
}

TEST(Elementwise, TheMaskRegisterLastsUntilItIsSetAgain) {
  const Slots before = {Slot(kOf<int16_t>, 1)};
  Slots expected = before;
  const int lengths[] = {128, 5, 5, 128, 9, 200, 0, 3};
  for (int row = 0; row < 8; ++row) {
    for (int i = 0; i < lengths[row]; ++i) expected[0].Set(row * 256 + i, row);
  }
  const auto body = [] {
    const auto fill = [](int row) {
      Duplicate<int16_t, false>(At<int16_t>(0)[row * 256], row, MASK_PLACEHOLDER, 1, 1, 8);
    };
    fill(0);
    SetVectorMask<int16_t>(5);
    fill(1);
    fill(2);
    ResetMask();
    fill(3);
    Duplicate(At<int16_t>(1), 0, 9, 1, 1, 8);
    fill(4);
    SetMaskCount();
    SetVectorMask<int16_t, MaskMode::COUNTER>(0, 200);
    fill(5);
    SetMaskNorm();
    SetVectorMask<int16_t, MaskMode::NORMAL>(0, 0);
    fill(6);
    SetVectorMask<int16_t>(0, 7);
    fill(7);
  };
  ExpectSlots(RunOn(before, body), expected);
}

}  // namespace
}  // namespace foothill::testing::instructions
