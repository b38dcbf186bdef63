// The library routines, against the C library in long double.
#include "kernels/operands.h"

namespace foothill::testing::instructions {
namespace {

constexpr int kCount = 301;
constexpr int kScratch = 3;  // A slot that is not stored.

struct Case {
  const char* name;
  void (*call)(int overload);
  Real (*reference)(Real a, Real b);
  Tolerance tolerance = {};
};

/// Without a count, a routine takes the size of its source.
template <class T>
LocalTensor<T> Source(int slot, bool sized) {
  LocalTensor<T> tensor = At<T>(slot);
  if (sized) tensor.SetSize(kCount);
  return tensor;
}

#define ROUTINE(name, ...) \
#name "(" #__VA_ARGS__ ")", [](int overload) {                                 \
    const auto dst = At<T>(0);                                                   \
    const auto a = Source<T>(1, overload >= 2);                                  \
    [[maybe_unused]] const auto b = Source<T>(2, overload >= 2);                 \
    const auto scratch = At<uint8_t>(kScratch);                                  \
    if (overload == 0) name(dst, __VA_ARGS__, kCount);                           \
    if (overload == 1) name<T, false>(dst, __VA_ARGS__, scratch, kCount);        \
    if (overload == 2) name(dst, __VA_ARGS__);                                   \
    if (overload == 3) name(dst, __VA_ARGS__, scratch);                          \
  }
#define CLAMP(name) \
#name, [](int overload) {                                                      \
    if (overload % 2 == 0) return name(At<T>(0), At<T>(1), 1.5, kCount);         \
    name(At<T>(0), At<T>(1), At<uint8_t>(kScratch), 1.5, kCount);                \
  }
#define IS(value) [](Real a, [[maybe_unused]] Real b) -> Real { return (value); }

void Check(const Slots& before, std::initializer_list<Case> cases) {
  for (const Case& test : cases) {
    SCOPED_TRACE(test.name + (" of " + NameOf(before[0].element)));
    Slots expected = before;
    for (int i = 0; i < kCount; ++i) expected[0].Set(i, test.reference(before[1][i], before[2][i]));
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
  if (overload == 0) return SwiGLU(At<T>(0), At<T>(1), b, 0.75F, kCount);
  if (overload == 1) return SwiGLU(At<T>(0), At<T>(1), b, 0.75F, At<uint8_t>(kScratch), kCount);
  SwiGLU(At<T>(0), Source<T>(1, true), b, 0.75F);
}

template <class T>
void CheckFloats() {
  constexpr Tolerance kOne = {1};
  constexpr Tolerance kVector = {sizeof(T) == 4 ? 3 : 1};
  Check({Slot(kOf<T>, 1), Slot(kOf<T>, 2), Slot(kOf<T>, 3)},
        {
            {ROUTINE(Sin, a), IS(std::sin(a)), kVector},
            {ROUTINE(Cos, a), IS(std::cos(a)), kVector},
            {ROUTINE(Acos, a), IS(std::acos(a)), kVector},
            {ROUTINE(Tan, a), IS(std::tan(a)), kOne},
            {ROUTINE(Asin, a), IS(std::asin(a)), kOne},
            {ROUTINE(Atan, a), IS(std::atan(a)), kOne},
            {ROUTINE(Sinh, a), IS(std::sinh(a)), kOne},
            {ROUTINE(Cosh, a), IS(std::cosh(a)), kOne},
            {ROUTINE(Tanh, a), IS(std::tanh(a)), kOne},
            {ROUTINE(Erf, a), IS(std::erf(a)), kOne},
            {ROUTINE(Log, a), IS(std::log(a)), kOne},
            {ROUTINE(Log2, a), IS(std::log(a) / std::log(2.0L)), kOne},
            {ROUTINE(Log10, a), IS(std::log(a) / std::log(10.0L)), kOne},
            {ROUTINE(Asinh, a), IS(std::asinh(a)), kOne},
            {ROUTINE(Acosh, a), IS(std::acosh(a)), kOne},
            {ROUTINE(Atanh, a), IS(std::atanh(a)), kOne},
            {ROUTINE(Erfc, a), IS(std::erfc(a)), kOne},
            {ROUTINE(Sigmoid, a), IS(1 / (1 + std::exp(-a))), kOne},
            {ROUTINE(Sign, a), IS((a > 0) - (a < 0))},
            {ROUTINE(Round, a), IS(std::rint(a))},
            {ROUTINE(Floor, a), IS(std::floor(a))},
            {ROUTINE(Ceil, a), IS(std::ceil(a))},
            {ROUTINE(Trunc, a), IS(std::trunc(a))},
            {ROUTINE(Fmod, a, b), IS(std::fmod(a, b))},
            {ROUTINE(Power, a, 3), IS(a * a * a), kOne},
            {ROUTINE(Power, 1.5, a), IS(std::pow(1.5L, a)), kOne},
            {CLAMP(ClampMin), IS(a < 1.5 ? 1.5 : a)},
            {CLAMP(ClampMax), IS(a > 1.5 ? 1.5 : a)},
        });
  Check({Slot(kOf<T>, 1), Slot(kOf<T>, 2, -2, 6), Slot(kOf<T>, 3, -5, 5, 0.5)},
        {
            {ROUTINE(Power, a, b), IS(std::pow(a, b)), kOne},
            {ROUTINE(Frac, a), IS(std::fmod(a, 1)), kEitherZero},
            {ROUTINE(Silu, a), IS(a / (1 + std::exp(-a))), kOne},
            {ROUTINE(FasterGelu, a), IS(a / 2 * (1 + std::tanh(0.851L * a))), kOne},
            {ROUTINE(Gelu, a),
             IS(a / 2 * (1 + std::tanh(0.7978845608L * a * (1 + 0.044715L * a * a)))), kOne},
            {"SwiGLU", CallSwiGlu<T>, IS(a * b / (1 + std::exp(-0.75L * b))), kOne},
        });
}

TEST(Routines, Float) { CheckFloats<float>(); }
TEST(Routines, Half) { CheckFloats<half>(); }

TEST(Routines, PowerOfIntegers) {
  using T = int32_t;
  Check({Slot(kOf<T>, 1), Slot(kOf<T>, 2, -9, 9, 1), Slot(kOf<T>, 3, 0, 9, 1)},
        {{ROUTINE(Power, a, b), IS(std::round(std::pow(a, b)))}});
}

template <class T>
void CheckXor() {
  Check({Slot(kOf<T>, 1), Slot(kOf<T>, 2), Slot(kOf<T>, 3)},
        {{ROUTINE(Xor, a, b), IS((T(a) | T(b)) - (T(a) & T(b)))}});
}

TEST(Routines, Xor) {
  CheckXor<int16_t>();
  CheckXor<uint16_t>();
}

template <class T>
void CheckProgression(Real first, Real step) {
  const Slots before = {Slot(kOf<T>, 1), Slot(kOf<T>, 2)};
  Slots expected = before;
  for (int i = 0; i < kCount; ++i) {
    for (Slot& slot : expected) slot.Set(i, first + i * step);
  }
  const auto body = [&] {
    ArithProgression(At<T>(0), static_cast<T>(first), static_cast<T>(step), kCount);
    Arange<T>(At<T>(1), static_cast<T>(first), static_cast<T>(step), kCount);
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
