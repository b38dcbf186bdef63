#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <new>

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

/// The memory of a new array. Large blocks come from the library, which keeps them for reuse.
class Block {
 public:
  static constexpr int64_t kLargeBytes = 4096;

  explicit Block(int64_t bytes) : large_(bytes >= kLargeBytes) {
    if (large_) {
      Check(aclrtMallocHost(&data_, bytes));
    } else if (data_ = std::malloc(bytes + 1); data_ == nullptr) {
      throw std::bad_alloc();
    }
  }
  ~Block() {
    if (large_) {
      aclrtFreeHost(data_);
    } else {
      std::free(data_);
    }
  }
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;

  void* data() const { return data_; }

 private:
  bool large_;
  void* data_ = nullptr;
};

}  // namespace foothill::python
