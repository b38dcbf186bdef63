#pragma once

#include <initializer_list>

#include "core/dtype.h"
#include "engine/kernel.h"

namespace foothill {

/// The kernels of one formula on one instruction set, by the dtype that they compute in.
class KernelTable {
 public:
  struct Entry {
    DType dtype;
    Kernel kernel;
  };

  constexpr KernelTable(std::initializer_list<Entry> entries) {
    for (const Entry& entry : entries) kernels_[IndexOf(entry.dtype)] = entry.kernel;
  }

  constexpr bool has(DType dtype) const { return (*this)[dtype].group != 0; }
  constexpr const Kernel& operator[](DType dtype) const { return kernels_[IndexOf(dtype)]; }

  /// The dtype whose kernel serves `dtype`: its own, or else the widened one.
  constexpr DType ComputeType(DType dtype) const { return has(dtype) ? dtype : Widened(dtype); }

  /// Lets each unsigned kernel serve the signed dtype too, which is right if the formula wraps.
  constexpr KernelTable IgnoringSign() const {
    KernelTable table = *this;
    for (int i = 0; i < 4; ++i) {
      table.kernels_[IndexOf(DType::kInt8) + i] = kernels_[IndexOf(DType::kUInt8) + i];
    }
    return table;
  }

  friend constexpr KernelTable operator+(KernelTable a, const KernelTable& b) {
    for (int i = 0; i < kDTypeCount; ++i) {
      if (b.kernels_[i].group != 0) a.kernels_[i] = b.kernels_[i];
    }
    return a;
  }

 private:
  Kernel kernels_[kDTypeCount];
};

}  // namespace foothill
