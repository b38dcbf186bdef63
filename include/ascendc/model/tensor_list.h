// A variable-length input. In words of 8 bytes: the offset in bytes of the pointers; for each
// tensor its rank and index in one word, then its sizes; then a pointer for each tensor.
#pragma once

#include "tensors.h"

namespace foothill::model {

struct ListItem {
  void* data = nullptr;
  const uint64_t* shape = nullptr;
  uint32_t rank = 0;
  uint32_t count = 0;  // Of the whole list.
};

/// As an index, it asks only for the count, which an empty list has too.
inline constexpr int64_t kNoListItem = -1;

FOOTHILL_MODEL_API ListItem FindListItem(const void* list, int64_t index, Site site);

}  // namespace foothill::model

namespace AscendC {

template <class T>
class TensorDesc {
 public:
  /// Where GetDesc copies the sizes.
  void SetShapeAddr(uint64_t* shape) { copy_ = shape; }

  uint64_t GetDim() const { return item_.rank; }
  uint64_t GetIndex() const { return index_; }
  uint64_t GetShape(uint32_t axis) const { return axis < item_.rank ? item_.shape[axis] : 0; }
  T* GetDataPtr() const { return static_cast<T*>(item_.data); }

  GlobalTensor<T> GetDataObj() const {
    uint64_t elements = 1;
    for (uint32_t axis = 0; axis < item_.rank; ++axis) elements *= item_.shape[axis];
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(GetDataPtr(), static_cast<int64_t>(elements));
    return tensor;
  }

 private:
  friend class ListTensorDesc;
  foothill::model::ListItem item_;
  uint32_t index_ = 0;
  uint64_t* copy_ = nullptr;
};

class ListTensorDesc {
 public:
  ListTensorDesc() = default;

  /// The list says itself how long it is.
  ListTensorDesc(void* data, uint32_t /*length*/ = 0, uint32_t /*count*/ = 0) : list_(data) {}
  void Init(void* data, uint32_t /*length*/ = 0, uint32_t /*count*/ = 0) { list_ = data; }

  uint32_t GetSize(FOOTHILL_SITE) const {
    return foothill::model::FindListItem(list_, foothill::model::kNoListItem, site).count;
  }

  template <class T>
  T* GetDataPtr(uint32_t index, FOOTHILL_SITE) const {
    return static_cast<T*>(foothill::model::FindListItem(list_, index, site).data);
  }

  template <class T>
  void GetDesc(TensorDesc<T>& desc, uint32_t index, FOOTHILL_SITE) const {
    desc.item_ = foothill::model::FindListItem(list_, index, site);
    desc.index_ = index;
    for (uint32_t axis = 0; desc.copy_ != nullptr && axis < desc.item_.rank; ++axis) {
      desc.copy_[axis] = desc.item_.shape[axis];
    }
  }

 private:
  void* list_ = nullptr;
};

}  // namespace AscendC
