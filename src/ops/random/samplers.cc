#define HWY_TARGET_INCLUDE "ops/random/samplers.cc"
#include <hwy/foreach_target.h>

#include <algorithm>
#include <numbers>

#include "core/shape.h"
#include "ops/random/samplers.h"
#include "runtime/settings.h"
#include "simd/log-inl.h"
#include "simd/sincos-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::HWY_NAMESPACE {
namespace {

using ops::Draw;
using ops::kDrawSize;
using ops::kWordsPerBlock;

/// The words of a draw, and more up to a multiple of 64 values: whole vectors on any target.
template <class T>
class Words {
 public:
  explicit Words(const Draw& draw) : count_(static_cast<int>(CeilDiv(draw.count, 64) * 64)) {
    const ops::RandomStream stream = draw.stream;
    const uint64_t first = draw.first * kPerValue / kWordsPerBlock;
    const int64_t blocks = count_ * kPerValue / kWordsPerBlock;
    for (int64_t i = 0; i < blocks; ++i) stream.Block(first + i, words_ + i * kWordsPerBlock);
  }

  int count() const { return count_; }

  /// In [0, 1): 32 bits for a float, and the high 53 of 64 for a double. Only signed conversions of
  /// 32 bits are vectorised everywhere.
  HWY_INLINE double Fraction(int i) const {
    const auto scaled = [](uint32_t word) HWY_ATTR {
      return static_cast<int32_t>(word ^ 0x80000000) * 0x1p-32 + 0.5;
    };
    if constexpr (kPerValue == 1) return scaled(words_[i]);
    return scaled(words_[2 * i + 1]) + static_cast<int32_t>(words_[2 * i] >> 11) * 0x1p-53;
  }

 private:
  static constexpr int kPerValue = sizeof(T) / sizeof(uint32_t);

  int count_;
  HWY_ALIGN uint32_t words_[kDrawSize * kPerValue];
};

template <class T>
void Uniform(const Draw& draw, const ops::UniformRange& given, void* values) {
  const Words<T> words(draw);
  const ops::UniformRange range = given;
  const auto lowest = static_cast<T>(range.lowest);
  const auto highest = static_cast<T>(range.highest);
  for (int i = 0, count = draw.count; i < count; ++i) {
    const auto x = static_cast<T>(range.from + range.width * words.Fraction(i));
    static_cast<T*>(values)[i] = std::min(std::max(x, lowest), highest);
  }
}

/// Box and Muller's transform: values 2j and 2j + 1 are a point at a random radius and angle.
template <class T>
void Normal(const Draw& draw, double mean, double deviation, void* values) {
  const Words<T> words(draw);
  const int pairs = words.count() / 2;
  HWY_ALIGN T x[kDrawSize / 2];
  HWY_ALIGN T y[kDrawSize / 2];
  for (int j = 0; j < pairs; ++j) {
    x[j] = static_cast<T>(1 - words.Fraction(2 * j));
    y[j] = static_cast<T>((words.Fraction(2 * j + 1) - 0.5) * (2 * std::numbers::pi));
  }
  const hn::ScalableTag<T> d;
  for (int j = 0; j < pairs; j += hn::Lanes(d)) {
    const auto radius = hn::Sqrt(hn::Set(d, -2) * Log(d, hn::Load(d, x + j)));
    const auto direction = SinCos(d, hn::Load(d, y + j));
    hn::Store(radius * direction.cos, d, x + j);
    hn::Store(radius * direction.sin, d, y + j);
  }
  const auto scaled = [=](T z)
                          HWY_ATTR { return static_cast<T>(mean) + static_cast<T>(deviation) * z; };
  T* const out = static_cast<T*>(values);
  const int count = draw.count;
  for (int j = 0; j < count / 2; ++j) {
    out[2 * j] = scaled(x[j]);
    out[2 * j + 1] = scaled(y[j]);
  }
  if (count % 2 != 0) out[count - 1] = scaled(x[count / 2]);
}

constexpr std::array<ops::Sampler, 2> kSamplers = {
    {{Uniform<float>, Normal<float>}, {Uniform<double>, Normal<double>}}};

}  // namespace
}  // namespace foothill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::ops {

const Sampler& SamplerFor(DType dtype) {
  constexpr PerTarget<std::array<Sampler, 2>> kAll = FOOTHILL_PER_TARGET(kSamplers);
  return kAll[Settings::Get().simd_target()][dtype == DType::kDouble ? 1 : 0];
}

}  // namespace foothill::ops
#endif
