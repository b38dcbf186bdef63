// Which lanes a vector instruction works on: a count, or a mask, repeats and strides. Strides here
// are in blocks of 32 bytes, from start to start.
#pragma once

#include "tensors.h"

namespace AscendC {

struct UnaryRepeatParams {
  constexpr UnaryRepeatParams() = default;
  constexpr UnaryRepeatParams(foothill::model::Integer dstBlock, foothill::model::Integer srcBlock,
                              foothill::model::Integer dstRepeat,
                              foothill::model::Integer srcRepeat)
      : dstBlkStride(dstBlock),
        srcBlkStride(srcBlock),
        dstRepStride(dstRepeat),
        srcRepStride(srcRepeat) {}

  foothill::model::Field dstBlkStride = 1;
  foothill::model::Field srcBlkStride = 1;
  foothill::model::Field dstRepStride = 8;
  foothill::model::Field srcRepStride = 8;
};

struct BinaryRepeatParams {
  constexpr BinaryRepeatParams() = default;
  constexpr BinaryRepeatParams(foothill::model::Integer dstBlock,
                               foothill::model::Integer src0Block,
                               foothill::model::Integer src1Block,
                               foothill::model::Integer dstRepeat,
                               foothill::model::Integer src0Repeat,
                               foothill::model::Integer src1Repeat)
      : dstBlkStride(dstBlock),
        src0BlkStride(src0Block),
        src1BlkStride(src1Block),
        dstRepStride(dstRepeat),
        src0RepStride(src0Repeat),
        src1RepStride(src1Repeat) {}

  foothill::model::Field dstBlkStride = 1;
  foothill::model::Field src0BlkStride = 1;
  foothill::model::Field src1BlkStride = 1;
  foothill::model::Field dstRepStride = 8;
  foothill::model::Field src0RepStride = 8;
  foothill::model::Field src1RepStride = 8;
};

enum class MaskMode : uint8_t { NORMAL, COUNTER };

}  // namespace AscendC

namespace foothill::model {

/// A number of leading lanes, or a bit for each lane.
struct Mask {
  enum class Form : uint8_t { kLeading, kBits, kRegister };

  template <class T, class = std::enable_if_t<std::is_integral_v<T> || std::is_enum_v<T>>>
  constexpr Mask(T lanes) : form(Form::kLeading), words{static_cast<uint64_t>(lanes), 0} {}
  constexpr Mask(const uint64_t* bits) : form(Form::kBits), words{bits[0], bits[1]} {}

  /// A call that does not set the mask uses the core's register.
  constexpr Mask If(bool is_set) const {
    Mask mask = *this;
    if (!is_set) mask.form = Form::kRegister;
    return mask;
  }

  Form form;
  uint64_t words[2];
};

struct Strides {
  int64_t block = 1;
  int64_t repeat = 8;
};

struct Lanes {
  static constexpr Lanes Count(int64_t count) { return {true, count, 0, {}}; }

  static constexpr Lanes Repeat(Mask mask, int64_t repeats, Strides dst, Strides src = {}) {
    return {false, repeats, mask, {dst, src, {}}};
  }

  static constexpr Lanes Repeat(Mask mask, int64_t repeats, const AscendC::UnaryRepeatParams& p) {
    return {false,
            repeats,
            mask,
            {{p.dstBlkStride, p.dstRepStride}, {p.srcBlkStride, p.srcRepStride}, {}},
            8};
  }

  static constexpr Lanes Repeat(Mask mask, int64_t repeats, const AscendC::BinaryRepeatParams& p) {
    return {false,
            repeats,
            mask,
            {{p.dstBlkStride, p.dstRepStride},
             {p.src0BlkStride, p.src0RepStride},
             {p.src1BlkStride, p.src1RepStride}},
            8};
  }

  bool by_count;
  int64_t count;  // Of elements, or else of repeats.
  Mask mask;
  Strides strides[3];
  int repeat_stride_bits = 16;  // On a device.
};

FOOTHILL_MODEL_API void SetMaskRegister(Mask mask, Site site);
FOOTHILL_MODEL_API void SetMaskMode(AscendC::MaskMode mode, Site site);

}  // namespace foothill::model

namespace AscendC {

template <class T, MaskMode = MaskMode::NORMAL>
void SetVectorMask(uint64_t high, uint64_t low, FOOTHILL_SITE) {
  const uint64_t words[] = {low, high};
  foothill::model::SetMaskRegister(words, site);
}

template <class T, MaskMode kMode = MaskMode::NORMAL>
void SetVectorMask(int64_t lanes, FOOTHILL_SITE) {
  if (kMode == MaskMode::COUNTER) return SetVectorMask<T>(0, lanes, site);
  foothill::model::SetMaskRegister(lanes, site);
}

inline void ResetMask(FOOTHILL_SITE) { SetVectorMask<void>(~uint64_t{0}, ~uint64_t{0}, site); }
inline void SetMaskCount(FOOTHILL_SITE) { foothill::model::SetMaskMode(MaskMode::COUNTER, site); }
inline void SetMaskNorm(FOOTHILL_SITE) { foothill::model::SetMaskMode(MaskMode::NORMAL, site); }

}  // namespace AscendC

// The parameters that end each of the two forms, and the Lanes that they stand for.
#define FOOTHILL_COUNT_PARAMETERS int64_t count, FOOTHILL_SITE
#define FOOTHILL_COUNT_LANES ::foothill::model::Lanes::Count(count)
#define FOOTHILL_REPEAT_PARAMETERS(Params) \
  ::foothill::model::Mask mask, int64_t repeatTimes, const Params &params, FOOTHILL_SITE
#define FOOTHILL_REPEAT_LANES \
  ::foothill::model::Lanes::Repeat(mask.If(kSetMask), repeatTimes, params)

/// Expands `form(name, parameters, lanes)` for the count form and for the repeat form.
#define FOOTHILL_BOTH_FORMS(form, name, Params)               \
  form(name, FOOTHILL_COUNT_LANES, FOOTHILL_COUNT_PARAMETERS) \
      form(name, FOOTHILL_REPEAT_LANES, FOOTHILL_REPEAT_PARAMETERS(Params))
