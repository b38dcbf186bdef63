// The library routines, against the C library in long double.
#include "kernels/operands.h"

namespace foothill::testing::instructions {
namespace {

constexpr int kRoutineCount = 301;
constexpr int kScratch = 3;  // A slot that is not stored.

struct RoutineCase {
  const char* name;
  void (*call)(int overload);
  Real (*reference)(Real a, Real b);
  Tolerance tolerance = {};
};

/// Without a count, a routine takes the size of its source.
template <class T>
LocalTensor<T> Source(int slot, bool sized) {
  LocalTensor<T> tensor = At<T>(slot);
  if (sized) tensor.SetSize(kRoutineCount);
  return tensor;
}

#define ROUTINE(name, ...) \
#name "(" #__VA_ARGS__ ")", [](int overload) {                                 \
    const auto dst = At<T>(0);                                                   \
    const auto a = Source<T>(1, overload >= 2);                                  \
    [[maybe_unused]] const auto b = Source<T>(2, overload >= 2);                 \
    const auto scratch = At<uint8_t>(kScratch);                                  \
    if (overload == 0) name(dst, __VA_ARGS__, kRoutineCount);                           \
    if (overload == 1) name<T, false>(dst, __VA_ARGS__, scratch, kRoutineCount);        \
    if (overload == 2) name(dst, __VA_ARGS__);                                   \
    if (overload == 3) name(dst, __VA_ARGS__, scratch);                          \
  }
#define CLAMP(name) \
#name, [](int overload) {                                                      \
    if (overload % 2 == 0) return name(At<T>(0), At<T>(1), 1.5, kRoutineCount);         \
    name(At<T>(0), At<T>(1), At<uint8_t>(kScratch), 1.5, kRoutineCount);                \
  }
#define GIVES(value) [](Real a, [[maybe_unused]] Real b) -> Real { return (value); }

void Check(const Slots& before, std::initializer_list<RoutineCase> cases) {
  for (const RoutineCase& test : cases) {
    SCOPED_TRACE(test.name + (" of " + NameOf(before[0].element)));
    Slots expected = before;
    for (int i = 0; i < kRoutineCount; ++i)
      expected[0].Set(i, test.reference(before[1][i], before[2][i]));
    OnEachTarget([&] {
      for (int overload = 0; overload < 4; ++overload) {
        SCOPED_TRACE(overload);
        ExpectSlots(RunOn(before, [&] { test.call(overload); }), expected, test.tolerance);
      }
    });
  }
}

template <class T>
void CallSwiGlu(int overload) {
  const auto b = At<T>(2);
  if (overload == 0) return SwiGLU(At<T>(0), At<T>(1), b, 0.75F, kRoutineCount);
  if (overload == 1)
    return SwiGLU(At<T>(0), At<T>(1), b, 0.75F, At<uint8_t>(kScratch), kRoutineCount);
  SwiGLU(At<T>(0), Source<T>(1, true), b, 0.75F);
}

template <class T>
void CheckFloatRoutines() {
  constexpr Tolerance kOne = {1};
  constexpr Tolerance kVector = {sizeof(T) == 4 ? 3 : 1};
  Check({Slot(kOf<T>, 1), Slot(kOf<T>, 2), Slot(kOf<T>, 3)},
        {
            {ROUTINE(Sin, a), GIVES(std::sin(a)), kVector},
            {ROUTINE(Cos, a), GIVES(std::cos(a)), kVector},
            {ROUTINE(Acos, a), GIVES(std::acos(a)), kVector},
            {ROUTINE(Tan, a), GIVES(std::tan(a)), kOne},
            {ROUTINE(Asin, a), GIVES(std::asin(a)), kOne},
            {ROUTINE(Atan, a), GIVES(std::atan(a)), kOne},
            {ROUTINE(Sinh, a), GIVES(std::sinh(a)), kOne},
            {ROUTINE(Cosh, a), GIVES(std::cosh(a)), kOne},
            {ROUTINE(Tanh, a), GIVES(std::tanh(a)), kOne},
            {ROUTINE(Erf, a), GIVES(std::erf(a)), kOne},
            {ROUTINE(Log, a), GIVES(std::log(a)), kOne},
            {ROUTINE(Log2, a), GIVES(std::log(a) / std::log(2.0L)), kOne},
            {ROUTINE(Log10, a), GIVES(std::log(a) / std::log(10.0L)), kOne},
            {ROUTINE(Asinh, a), GIVES(std::asinh(a)), kOne},
            {ROUTINE(Acosh, a), GIVES(std::acosh(a)), kOne},
            {ROUTINE(Atanh, a), GIVES(std::atanh(a)), kOne},
            {ROUTINE(Erfc, a), GIVES(std::erfc(a)), kOne},
            {ROUTINE(Sigmoid, a), GIVES(1 / (1 + std::exp(-a))), kOne},
            {ROUTINE(Sign, a), GIVES((a > 0) - (a < 0))},
            {ROUTINE(Round, a), GIVES(std::rint(a))},
            {ROUTINE(Floor, a), GIVES(std::floor(a))},
            {ROUTINE(Ceil, a), GIVES(std::ceil(a))},
            {ROUTINE(Trunc, a), GIVES(std::trunc(a))},
            {ROUTINE(Fmod, a, b), GIVES(std::fmod(a, b))},
            {ROUTINE(Power, a, 3), GIVES(a * a * a), kOne},
            {ROUTINE(Power, 1.5, a), GIVES(std::pow(1.5L, a)), kOne},
            {CLAMP(ClampMin), GIVES(a < 1.5 ? 1.5 : a)},
            {CLAMP(ClampMax), GIVES(a > 1.5 ? 1.5 : a)},
        });
  Check({Slot(kOf<T>, 1), Slot(kOf<T>, 2, -2, 6), Slot(kOf<T>, 3, -5, 5, 0.5)},
        {
            {ROUTINE(Power, a, b), GIVES(std::pow(a, b)), kOne},
            {ROUTINE(Frac, a), GIVES(std::fmod(a, 1)), kEitherZero},
            {ROUTINE(Silu, a), GIVES(a / (1 + std::exp(-a))), kOne},
            {ROUTINE(FasterGelu, a), GIVES(a / 2 * (1 + std::tanh(0.851L * a))), kOne},
            {ROUTINE(Gelu, a),
             GIVES(a / 2 * (1 + std::tanh(0.7978845608L * a * (1 + 0.044715L * a * a)))), kOne},
            {"SwiGLU", CallSwiGlu<T>, GIVES(a * b / (1 + std::exp(-0.75L * b))), kOne},
        });
}

TEST(Routines, Float) { CheckFloatRoutines<float>(); }
TEST(Routines, Half) { CheckFloatRoutines<half>(); }

TEST(Routines, PowerOfIntegers) {
  using T = int32_t;
  Check({Slot(kOf<T>, 1), Slot(kOf<T>, 2, -9, 9, 1), Slot(kOf<T>, 3, 0, 9, 1)},
        {{ROUTINE(Power, a, b), GIVES(std::round(std::pow(a, b)))}});
}

template <class T>
void CheckXor() {
  Check({Slot(kOf<T>, 1), Slot(kOf<T>, 2), Slot(kOf<T>, 3)},
        {{ROUTINE(Xor, a, b), GIVES((T(a) | T(b)) - (T(a) & T(b)))}});
}

TEST(Routines, Xor) {
  CheckXor<int16_t>();
  CheckXor<uint16_t>();
}

template <class T>
void CheckProgression(Real first, Real step) {
  const Slots before = {Slot(kOf<T>, 1), Slot(kOf<T>, 2)};
  Slots expected = before;
  for (int i = 0; i < kRoutineCount; ++i) {
    for (Slot& slot : expected) slot.Set(i, first + i * step);
  }
  const auto body = [&] {
    ArithProgression(At<T>(0), static_cast<T>(first), static_cast<T>(step), kRoutineCount);
    Arange<T>(At<T>(1), static_cast<T>(first), static_cast<T>(step), kRoutineCount);
  };
  OnEachTarget([&] { ExpectSlots(RunOn(before, body), expected, kEitherZero); });
}

TEST(Routines, Progressions) {
  CheckProgression<float>(2.5, -0.125);
  CheckProgression<half>(-20, 0.25);
  CheckProgression<int16_t>(700, -7);
  CheckProgression<int32_t>(1'000'000'001, 3);
}

constexpr CumSumConfig kDownColumns = {false, false, false};

template <class T>
void CheckCumSum() {
  constexpr int kRows = 5;
  constexpr int kColumns = 48;
  const Slots before = {Slot(kOf<T>, 1), Slot(kOf<T>, 2), Slot(kOf<T>, 3, 1, 9, 1)};
  Slots along = before;
  Slots down = before;
  for (int i = 0; i < kRows * kColumns; ++i) {
    along[0].Set(i, before[2][i] + (i % kColumns > 0 ? along[0][i - 1] : 0));
    along[1].Set(i % kColumns, along[0][i]);
    down[0].Set(i, before[2][i] + (i >= kColumns ? down[0][i - kColumns] : 0));
  }
  ExpectSlots(RunOn(before,
                    [] {
                      CumSum(At<T>(0), At<T>(1), At<T>(2), {kRows, kColumns});
                    }),
              along);
  const auto with_scratch = [] {
    CumSum<T, kDownColumns>(At<T>(0), At<T>(1), At<T>(2), At<uint8_t>(kScratch), {kRows, kColumns});
  };
  ExpectSlots(RunOn(before, with_scratch), down);
}

TEST(Routines, CumSum) {
  CheckCumSum<float>();
  CheckCumSum<half>();
}

}  // namespace
}  // namespace foothill::testing::instructions
