// Printing and assertions.
#pragma once

#include <cassert>

#include "tensors.h"

namespace AscendC {

struct ShapeInfo {
  ShapeInfo() = default;
  ShapeInfo(uint8_t rank, const uint32_t* sizes) : shapeDim(rank < 8 ? rank : 8) {
    for (int axis = 0; axis < shapeDim; ++axis) shape[axis] = sizes[axis];
  }

  uint8_t shapeDim = 0;
  uint32_t shape[8] = {};
};

}  // namespace AscendC

namespace foothill::model {

FOOTHILL_MODEL_API void Print(const char* format, ...);
FOOTHILL_MODEL_API void Dump(const Local& tensor, int64_t tag, int64_t count,
                             const AscendC::ShapeInfo& shape, Site site);
FOOTHILL_MODEL_API void Dump(const Global& tensor, int64_t tag, int64_t count,
                             const AscendC::ShapeInfo& shape, Site site);

/// These report, and stop the core.
FOOTHILL_MODEL_API void FailAssertion(const char* condition, FOOTHILL_SITE);
FOOTHILL_MODEL_API void RefuseAsAbsent(const char* instruction, Site site);

inline void Assert(const char* condition, bool holds, FOOTHILL_SITE) {
  if (!holds) FailAssertion(condition, site);
}

template <class T>
auto Printable(T value) {
  if constexpr (TypeOf<T>() == Type::kHalf || TypeOf<T>() == Type::kBFloat16) {
    return static_cast<float>(value);
  } else {
    return value;
  }
}

}  // namespace foothill::model

namespace AscendC {

template <class... Args>
void printf(const char* format, Args... args) {
  foothill::model::Print(format, foothill::model::Printable(args)...);
}

template <class... Args>
void PRINTF(const char* format, Args... args) {
  AscendC::printf(format, args...);
}

/// Prints the first `count` elements, in rows if there is a shape. It is not checked for races.
template <class T>
void DumpTensor(const LocalTensor<T>& tensor, int64_t tag, int64_t count,
                const ShapeInfo& shape = {}, FOOTHILL_SITE) {
  foothill::model::Dump(tensor, tag, count, shape, site);
}

template <class T>
void DumpTensor(const GlobalTensor<T>& tensor, int64_t tag, int64_t count,
                const ShapeInfo& shape = {}, FOOTHILL_SITE) {
  foothill::model::Dump(tensor, tag, count, shape, site);
}

inline void Trap(FOOTHILL_SITE) { foothill::model::FailAssertion("Trap()", site); }

}  // namespace AscendC

using AscendC::PRINTF;

#ifndef ASSERT
#define ASSERT(...) ::foothill::model::Assert(#__VA_ARGS__, FOOTHILL_FIRST(__VA_ARGS__, 0))
#define FOOTHILL_FIRST(condition, ...) static_cast<bool>(condition)
#endif

/// The rest, which logs on the vendor's CPU build, is left out.
#define ASCENDC_ASSERT(condition, ...) ASSERT(condition)
