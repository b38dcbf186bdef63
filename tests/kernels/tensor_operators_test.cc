// Operators on whole tensors.
#include "kernels/mistakes.h"
#include "kernels/operands.h"

namespace foothill::testing::instructions {
namespace {

constexpr int kCount = 128;

template <class T>
LocalTensor<T> Part(int slot) {
  LocalTensor<T> tensor = At<T>(slot);
  tensor.SetSize(kCount);
  return tensor;
}

template <class T, class Formula>
void CheckArithmetic(Formula formula) {
  const Slots before = {Slot(kOf<T>, 1), Slot(kOf<T>, 2, 1, 99, 1), Slot(kOf<T>, 3, 1, 99, 1)};
  Slots expected = before;
  for (int i = 0; i < kCount; ++i) expected[0].Set(i, formula(T(before[1][i]), T(before[2][i])));
  ExpectSlots(RunOn(before, [&] { Part<T>(0) = formula(At<T>(1), At<T>(2)); }), expected);
}

template <class Formula>
void CheckComparison(Formula formula) {
  const Slots before = {Slot(kBit, 1), Slot(kOf<float>, 2, 0, 2, 1), Slot(kOf<float>, 3, 0, 2, 1)};
  Slots expected = before;
  for (int i = 0; i < kCount; ++i) expected[0].Set(i, formula(before[1][i], before[2][i]));
  ExpectSlots(RunOn(before, [&] { At<uint8_t>(0) = formula(Part<float>(1), Part<float>(2)); }),
              expected);
}

TEST(TensorOperators, ArithmeticFillsTheResult) {
  CheckArithmetic<float>(std::plus());
  CheckArithmetic<int32_t>(std::minus());
  CheckArithmetic<int16_t>(std::multiplies());
  CheckArithmetic<float>(std::divides());
  CheckArithmetic<uint16_t>(std::bit_and());
  CheckArithmetic<int16_t>(std::bit_or());
}

TEST(TensorOperators, AComparisonGivesABitForEachElement) {
  CheckComparison([](auto a, auto b) { return a < b; });
  CheckComparison([](auto a, auto b) { return a > b; });
  CheckComparison([](auto a, auto b) { return a == b; });
  CheckComparison([](auto a, auto b) { return a <= b; });
  CheckComparison([](auto a, auto b) { return a >= b; });
  CheckComparison([](auto a, auto b) { return a != b; });
}

TEST_F(Mistakes, AnOperatorIsReportedAtItsOwnLine) {
  Expect("error[unaligned]", "Mul", [](bool faulty) {
    Floats result = Unfilled(0);
    result.SetSize(8);
    const Floats source = Filled(1);
    BLAMED(result = source * source[faulty ? 1 : 8]);
  });
}

}  // namespace
}  // namespace foothill::testing::instructions
