#define HWY_TARGET_INCLUDE "ops/attention/weights.cc"
#include <hwy/foreach_target.h>

#include "ops/attention/weights.h"
#include "runtime/settings.h"
#include "simd/exp-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {
namespace {

/// For x <= 0 or NaN. A subnormal weight would slow the product down, so it counts as 0.
template <class D, class V>
HWY_INLINE V WeightOf(D d, V x) {
  const auto is_tiny = hn::Lt(x, hn::Set(d, sizeof(hn::TFromD<D>) == 4 ? -87 : -708));
  const ReducedExp<V> e = ReduceExp(d, hn::IfThenZeroElse(is_tiny, x));
  const V power = ScaleNormal(d, hn::Set(d, 1), e.k);  // As a factor, it lets a NaN through.
  return hn::IfThenZeroElse(is_tiny, TimesExp(d, e.power, e.high + e.low) * power);
}

template <class T>
void WeighRows(const ops::ScoreBlock block) {
  const hn::ScalableTag<T> d;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  constexpr T kHidden = -std::numeric_limits<T>::infinity();
  const auto hidden = hn::Set(d, kHidden);
  const auto scale = hn::Set(d, static_cast<T>(block.scale));
  for (int64_t row = 0; row < block.rows; ++row) {
    T* const scores = block.scores.As<T>() + row * block.scores.row_stride;
    const T* const shifts = block.shifts.data != nullptr
                                ? block.shifts.As<T>() + row * block.shifts.row_stride
                                : nullptr;
    ops::RunningSoftmax& state = block.states[row];
    const auto before = hn::Set(d, static_cast<T>(state.largest));
    auto largest = before;
    for (int64_t i = 0; i < block.keys; i += kLanes) {
      auto score = hn::LoadU(d, scores + i) * scale;
      if (shifts != nullptr) {
        const auto shift = hn::LoadU(d, shifts + i);
        score = hn::IfThenElse(hn::Eq(shift, hidden), hidden, score + shift);
      }
      if (i + kLanes > block.keys)
        score = hn::IfThenElse(hn::FirstN(d, block.keys - i), score, hidden);
      hn::StoreU(score, d, scores + i);
      largest = hn::Max(score, largest);
    }
    largest = hn::MaxOfLanes(d, largest);
    const auto base = hn::IfThenZeroElse(hn::Eq(largest, hidden), largest);
    auto total = hn::Zero(d);
#pragma GCC unroll 2
    for (int64_t i = 0; i < block.keys; i += kLanes) {
      const auto weight = WeightOf(d, hn::LoadU(d, scores + i) - base);
      hn::StoreU(weight, d, scores + i);
      total = total + weight;
    }
    if (hn::GetLane(largest) != state.largest && state.total != 0) {
      const auto shrinking = WeightOf(d, before - base);
      T* const sums = block.sums.As<T>() + row * block.sums.row_stride;
      for (int64_t i = 0; i < block.width; i += kLanes)
        hn::StoreU(hn::LoadU(d, sums + i) * shrinking, d, sums + i);
      state.total *= hn::GetLane(shrinking);
    }
    state = {hn::GetLane(largest), state.total + hn::GetLane(hn::SumOfLanes(d, total))};
  }
}

template <class T>
void DifferentiateRow(const ops::ScoreRow row) {
  const hn::ScalableTag<T> d;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  const auto all = [&](double x) { return hn::Set(d, static_cast<T>(x)); };
  for (int64_t i = 0; i < row.keys; i += kLanes) {
    const auto weight = hn::LoadU(d, row.weights.As<T>() + i) * all(row.share);
    const auto slope = (hn::LoadU(d, row.slopes.As<T>() + i) - all(row.level)) * all(row.scale);
    hn::StoreU(weight, d, row.weights.As<T>() + i);
    hn::StoreU(hn::IfThenZeroElse(hn::Eq(weight, hn::Zero(d)), weight * slope), d,
               row.slopes.As<T>() + i);
  }
}

void DifferentiateAnyRow(const ops::ScoreRow& row) {
  row.weights.dtype == DType::kFloat ? DifferentiateRow<float>(row) : DifferentiateRow<double>(row);
}

void WeighBlock(const ops::ScoreBlock& block) {
  block.scores.dtype == DType::kFloat ? WeighRows<float>(block) : WeighRows<double>(block);
}

}  // namespace
}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::ops {

void WeighScores(const ScoreBlock& block) {
  static constexpr PerTarget<decltype(WeighScores)> kAll = FOOTHILL_PER_TARGET(WeighBlock);
  kAll[Settings::Get().simd_target()](block);
}

void DifferentiateScores(const ScoreRow& row) {
  static constexpr PerTarget<decltype(DifferentiateScores)> kAll =
      FOOTHILL_PER_TARGET(DifferentiateAnyRow);
  kAll[Settings::Get().simd_target()](row);
}

}  // namespace foothill::ops
#endif
