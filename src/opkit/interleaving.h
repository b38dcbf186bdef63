#pragma once

#include "opkit/tiles.h"

namespace foothill::opkit {

/// Fills `table` with the byte offsets that interleave `ways` planes, which are `pitch` elements of
/// `size` bytes apart: element j comes from plane j % ways, at j / ways. `ways` is 2 or 3, and
/// `count` below 2^15.
__aicore__ inline void BuildInterleaving(const LocalTensor<uint32_t>& table,
                                         const LocalTensor<int32_t>& spare, int32_t ways,
                                         int64_t pitch, int32_t size, int64_t count) {
  const auto j = table.ReinterpretCast<int32_t>();
  const auto plane = static_cast<int32_t>(pitch * size);
  AscendC::CreateVecIndex(j, 0, count);
  AscendC::Muls(spare, j, (1 << 17) / ways + ways % 2, count);  // There is no integer division.
  AscendC::ShiftRight(spare, spare, 17, count);
  AscendC::Muls(spare, spare, size - ways * plane, count);
  AscendC::Muls(j, j, plane, count);
  AscendC::Add(j, j, spare, count);
}

}  // namespace foothill::opkit
