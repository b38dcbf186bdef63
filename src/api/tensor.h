#pragma once

#include <optional>
#include <span>
#include <vector>

#include "acl/acl_base.h"
#include "api/handles.h"
#include "engine/operand.h"

namespace foothill::api {

/// Sets `address` to `data` plus `offset_bytes`, if `view` can lie there. Only an empty view may
/// have no data.
Status BindData(const char* name, void* data, int64_t offset_bytes, const View& view,
                std::byte*& address);

/// What an aclTensor names. A rank, dtype or format that no operator takes can be described, and
/// is refused by the operator, as programs expect.
class Tensor {
 public:
  static constexpr HandleType kType = {HandleKind::kTensor, "aclTensor"};
  static constexpr uint64_t kMaxDescribedRank = 64;

  Tensor() {}  // NOLINT(modernize-use-equals-default): that would clear the unused axes.

  /// How the memory under the view is laid out.
  struct Storage {
    aclFormat format = ACL_FORMAT_ND;
    std::span<const int64_t> shape = {};
  };

  /// What op_api adds to a descriptor when it first meets it.
  struct Extension {
    virtual ~Extension() = default;
  };

  /// It belongs to the handle, so a copy of the descriptor has none.
  struct OwnedExtension : std::atomic<Extension*> {
    OwnedExtension() : atomic(nullptr) {}
    OwnedExtension(const OwnedExtension& /*other*/) : OwnedExtension() {}
    OwnedExtension& operator=(const OwnedExtension&) = delete;
    ~OwnedExtension() { delete load(std::memory_order_relaxed); }
  };

  Status Describe(std::span<const int64_t> shape, aclDataType dtype, const int64_t* strides,
                  int64_t offset, Storage storage, void* data);

  /// The tensor as the operator's parameter `name`.
  Status AsArgument(const char* name, View& view) const {
    if (!usable_) return Refuse(name);
    view = view_;
    if (PlainView() == nullptr) return BindData(name, data_, offset_bytes_, view_, view.data);
    view.data = static_cast<std::byte*>(data_) + offset_bytes_;
    return {};
  }

  /// Without its data. Null unless AsArgument is sure to succeed.
  const View* PlainView() const {
    return usable_ && data_ != nullptr && !goes_backwards_ ? &view_ : nullptr;
  }

  /// The same for a parameter that takes INT4 too.
  Status AsPackedArgument(Operand& operand) const;

  /// The same for a user's kernel, which gets a blocked format's storage as it lies.
  Status AsStored(const char* name, View& view) const;

  /// Notes in `argument`, which has the tensor's view, that it came from `handle`.
  void Attach(Value& argument, const void* handle, size_t index) const {
    argument.address =
        data_ != nullptr && !open_ ? static_cast<std::byte*>(data_) + offset_bytes_ : nullptr;
    argument.descriptor = {handle, index, static_cast<size_t>(std::max(argument.item, 0)),
                           offset_bytes_};
  }

  /// An open tensor has neither shape nor dtype until an array operator gives it a result's.
  void Open() { open_ = true; }
  bool is_open() const { return open_; }

  /// Takes the dtype, shape and strides of `view`, and keeps its data.
  void Redescribe(const View& view);

  std::span<const int64_t> shape() const;
  std::span<const int64_t> storage_shape() const;
  aclFormat format() const { return format_; }
  bool is_blocked() const { return !plain_; }
  aclDataType dtype() const { return dtype_; }
  void* data() const { return data_; }
  void set_data(void* data) { data_ = data; }
  const View& view() const { return view_; }
  int64_t offset_bytes() const { return offset_bytes_; }

  OwnedExtension extension;

 private:
  [[gnu::cold]] Status Refuse(const char* name) const;
  void KeepStorageShape(std::span<const int64_t> shape);

  View view_;  // Without its data.
  void* data_ = nullptr;
  int64_t offset_bytes_ = 0;
  bool usable_ = false;
  bool goes_backwards_ = false;  // Its offset or a stride is negative.
  bool starts_within_byte_ = false;
  bool plain_ = true;
  bool open_ = false;
  aclDataType dtype_ = ACL_DT_UNDEFINED;
  aclFormat format_ = ACL_FORMAT_ND;
  Dims storage_shape_;
  std::vector<int64_t> long_shape_;  // These two only above kMaxRank.
  std::vector<int64_t> long_storage_shape_;
};

}  // namespace foothill::api
