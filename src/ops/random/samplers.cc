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

/// RandomStream::Block for a multiple of 16 blocks. Each word has the low half of a 64-bit lane, so
/// that products need no shuffle.
void Blocks(const ops::RandomStream stream, uint64_t first, int64_t count, uint32_t* words) {
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3
  const hn::ScalableTag<uint64_t> d;
  const hn::ScalableTag<uint32_t> halves;
  using V = hn::Vec<decltype(d)>;
  constexpr int kLanes = hn::MaxLanes(decltype(d)());
  constexpr int kChains = 2;  // One alone would wait for its products.
  const auto times = [&](V x, int which) HWY_ATTR {
    return hn::MulEven(hn::BitCast(halves, x),
                       hn::Set(halves, ops::RandomStream::kMultipliers[which]));
  };
  const auto joined = [&](V low, V high) HWY_ATTR {
    return hn::OrAnd(hn::ShiftLeft<32>(high), low, hn::Set(d, 0xffffffff));
  };
  V index = hn::Iota(d, 0) + hn::Set(d, first);
  for (int64_t done = 0; done < count; done += int64_t{kChains} * kLanes) {
    V state[kChains][kWordsPerBlock];
    for (auto& [a, b, c, e] : state) {
      a = index;
      b = hn::ShiftRight<32>(index);
      c = hn::Set(d, stream.offset);
      e = hn::ShiftRight<32>(c);
      index += hn::Set(d, kLanes);
    }
#pragma GCC unroll 10
    for (uint32_t round = 0; round < ops::RandomStream::kRounds; ++round) {
      for (auto& [a, b, c, e] : state) {
        const V of_a = times(a, 0);
        const V of_c = times(c, 1);
        a = hn::ShiftRight<32>(of_c) ^ (b ^ hn::Set(d, stream.Key(round, 0)));
        b = of_c;
        c = hn::ShiftRight<32>(of_a) ^ (e ^ hn::Set(d, stream.Key(round, 1)));
        e = of_a;
      }
    }
    for (const auto& [a, b, c, e] : state) {
      hn::StoreInterleaved2(joined(a, b), joined(c, e), d, reinterpret_cast<uint64_t*>(words));
      words += ptrdiff_t{kLanes} * kWordsPerBlock;
    }
  }
#else
  for (int64_t i = 0; i < count; ++i) stream.Block(first + i, words + i * kWordsPerBlock);
#endif
}

/// The words of a draw, and more up to a multiple of 64 values: whole vectors on any target.
template <class T>
class Words {
 public:
  explicit Words(const Draw& draw) : count_(static_cast<int>(CeilDiv(draw.count, 64) * 64)) {
    Blocks(draw.stream, draw.first * kPerValue / kWordsPerBlock,
           count_ * kPerValue / kWordsPerBlock, words_);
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
  // NOLINTBEGIN(clang-analyzer-core.CallAndMessage): the words are at least as many as the values.
  for (int j = 0; j < count / 2; ++j) {
    out[2 * j] = scaled(x[j]);
    out[2 * j + 1] = scaled(y[j]);
  }
  if (count % 2 != 0) out[count - 1] = scaled(x[count / 2]);
  // NOLINTEND(clang-analyzer-core.CallAndMessage)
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
