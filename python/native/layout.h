#pragma once

#include <cstdint>
#include <memory>

#include "acl/acl_rt.h"
#include "foothill/fusion.h"
#include "native/dtype.h"
#include "native/errors.h"

namespace foothill::python {

inline constexpr int kMaxRank = FOOTHILL_MAX_RANK;

/// Where an array's elements are.
struct Layout {
  void* data = nullptr;
  const DType* dtype = nullptr;
  int rank = 0;
  int64_t shape[kMaxRank];
  int64_t strides[kMaxRank];  // In elements.

  /// It saturates, far beyond what memory holds.
  int64_t count() const {
    constexpr int64_t kMost = int64_t{1} << 58;
    int64_t product = 1;
    for (int axis = 0; axis < rank; ++axis) {
      if (__builtin_mul_overflow(product, shape[axis], &product) || product > kMost) {
        product = kMost;
      }
    }
    return product;
  }

  int64_t bytes() const { return count() * dtype->size; }
};

inline nb::tuple ShapeOf(const Layout& layout) {
  nb::list shape;
  for (int axis = 0; axis < layout.rank; ++axis) shape.append(layout.shape[axis]);
  return nb::tuple(shape);
}

/// From this size on, a new array's memory comes from the library, which aligns it and keeps large
/// blocks for reuse.
inline constexpr int64_t kLargeBytes = 4096;

struct FreeLarge {
  void operator()(void* block) const noexcept { aclrtFreeHost(block); }
};

inline std::unique_ptr<void, FreeLarge> AllocateLarge(int64_t bytes) {
  void* block = nullptr;
  Check(aclrtMallocHost(&block, bytes));
  return std::unique_ptr<void, FreeLarge>(block);
}

}  // namespace foothill::python
