#include "api/tensor.h"

#include <algorithm>

#include "api/data_types.h"
#include "graph/types.h"

namespace foothill::api {
namespace {

static_assert(int{ge::FORMAT_ND} == ACL_FORMAT_ND && int{ge::FORMAT_NCL} == ACL_FORMAT_NCL);

/// Whether shape and strides alone say where the elements are. Some programs label a plain matrix
/// FRACTAL_NZ; one that is cut into blocks has two more axes in its storage shape.
bool IsPlain(const Tensor::Storage& storage, std::span<const int64_t> shape) {
  if (storage.format != ACL_FORMAT_FRACTAL_NZ) {
    return model::OnlyLabelsAxes(static_cast<ge::Format>(storage.format));
  }
  constexpr int64_t kBlockRows = 16;
  const size_t rank = storage.shape.size();
  return rank < 4 ||
         (std::ranges::equal(storage.shape, shape) && storage.shape[rank - 2] != kBlockRows);
}

int64_t Magnitude(int64_t value) { return std::abs(std::max(value, -INT64_MAX)); }

/// For a view that is not empty.
Status CheckExtent(const View& view, int64_t offset) {
  int64_t reach = Magnitude(offset);
  for (int axis = 0; axis < view.rank(); ++axis) {
    reach =
        SaturatedSum(reach, SaturatedProduct(Magnitude(view.strides[axis]), view.shape[axis] - 1));
  }
  if (std::max(SaturatedCount(view.shape), reach) <= kMaxViewBytes / SizeOf(view.dtype)) return {};
  return InvalidParam(
      "a tensor must hold and span at most 2^56 bytes, but `shape` is {}, `strides` is {} and "
      "`offset` is {}",
      ToString(view.shape), ToString(view.strides), offset);
}

}  // namespace

Status Tensor::Describe(std::span<const int64_t> shape, aclDataType dtype, const int64_t* strides,
                        int64_t offset, Storage storage, void* data) {
  if (std::any_of(shape.begin(), shape.end(), [](int64_t size) { return size < 0; })) {
    return InvalidParam("`shape` must have no negative size, but is {}", ToString(shape));
  }
  view_.shape = {};
  long_shape_.clear();
  offset_bytes_ = 0;
  data_ = data;
  dtype_ = dtype;
  format_ = storage.format;
  plain_ = IsPlain(storage, shape);
  KeepStorageShape(storage.shape);
  if (shape.size() > kMaxRank) {
    long_shape_.assign(shape.begin(), shape.end());
    return {};
  }

  const std::optional<DType> supported = ToDType(dtype);
  usable_ = supported && plain_;
  view_.dtype = supported.value_or(DType::kUInt8);
  for (const int64_t size : shape) view_.shape.push_back(size);
  const bool is_empty = std::ranges::count(shape, 0) > 0;
  view_.strides = is_empty || strides == nullptr ? ContiguousStrides(view_.shape) : view_.shape;
  if (is_empty) return {};

  if (strides != nullptr) std::copy_n(strides, shape.size(), view_.strides.begin());
  FOOTHILL_TRY(CheckExtent(view_, offset));
  for (int axis = 0; axis < view_.rank(); ++axis) {
    if (shape[axis] == 1) view_.strides[axis] = 0;  // It may be anything, and nothing checked it.
  }
  offset_bytes_ = dtype == ACL_INT4 ? offset / 2 : offset * SizeOf(view_.dtype);
  starts_within_byte_ = dtype == ACL_INT4 && offset % 2 != 0;
  goes_backwards_ =
      offset < 0 || std::ranges::any_of(view_.strides, [](int64_t x) { return x < 0; });
  return {};
}

void Tensor::Redescribe(const View& view) {
  view_ = view;
  dtype_ = ToDataType(view.dtype);
  usable_ = true;
  open_ = false;
  delete extension.exchange(nullptr);
  KeepStorageShape(view.shape);
}

void Tensor::KeepStorageShape(std::span<const int64_t> shape) {
  storage_shape_ = {};
  long_storage_shape_.clear();
  if (shape.size() > kMaxRank) return long_storage_shape_.assign(shape.begin(), shape.end());
  for (const int64_t size : shape) storage_shape_.push_back(size);
}

std::span<const int64_t> Tensor::storage_shape() const {
  if (long_storage_shape_.empty()) return storage_shape_;
  return long_storage_shape_;
}

std::span<const int64_t> Tensor::shape() const {
  if (long_shape_.empty()) return view_.shape;
  return long_shape_;
}

Status Tensor::AsPackedArgument(Operand& operand) const {
  if (dtype_ != ACL_INT4 || !plain_ || !long_shape_.empty())
    return AsArgument(operand.name, operand);
  View bytes = view_;
  bytes.dtype = DType::kInt8;
  const int64_t* const unit = std::ranges::find(view_.strides, 1);
  const auto packed = static_cast<int>(unit - view_.strides.begin());
  bool fills_bytes = unit != view_.strides.end() && !starts_within_byte_;
  for (int axis = 0; axis < bytes.rank(); ++axis) {
    int64_t& halved = axis == packed ? bytes.shape[axis] : bytes.strides[axis];
    fills_bytes = fills_bytes && halved % 2 == 0;
    halved /= 2;
  }
  if (!fills_bytes) {
    return InvalidParam(
        "`{}` must fill whole bytes, since it is INT4: an axis of even size needs stride 1, and "
        "the other strides and the offset must be even. But it has shape {}, strides {} and an {} "
        "offset",
        operand.name, ToString(view_.shape), ToString(view_.strides),
        starts_within_byte_ ? "odd" : "even");
  }
  operand.Show(bytes);
  operand.nibble_axis = static_cast<int8_t>(packed);
  return BindData(operand.name, data_, offset_bytes_, bytes, operand.data);
}

Status Tensor::AsStored(const char* name, View& view) const {
  if (plain_ || !long_shape_.empty()) return AsArgument(name, view);
  if (!view_.IsContiguous() || (storage_shape().empty() && !shape().empty())) {
    return InvalidParam(
        "`{}` must be contiguous and have a storage shape, since its format is {}, but has strides "
        "{} and storage shape {}",
        name, model::NameOf(static_cast<ge::Format>(format_)), ToString(view_.strides),
        ToString(storage_shape()));
  }
  Tensor blocks;
  FOOTHILL_TRY(blocks.Describe(storage_shape(), dtype_, nullptr,
                               offset_bytes_ / SizeOf(view_.dtype), {}, data_));
  return blocks.AsArgument(name, view);
}

Status Tensor::Refuse(const char* name) const {
  if (open_) {
    return InvalidParam(
        "`{}` must have a shape and a dtype, but is open, as only the new result of an array "
        "operator may be",
        name);
  }
  if (!long_shape_.empty()) {
    return InvalidParam("`{}` must have rank {} or less, but shape {} has rank {}", name, kMaxRank,
                        ToString(long_shape_), long_shape_.size());
  }
  if (plain_) return UnsupportedDataType(name, dtype_);
  return InvalidParam(
      "`{}` must have format ND, or one that only labels its axes, such as NCHW, but has format {} "
      "with storage shape {}",
      name, model::NameOf(static_cast<ge::Format>(format_)), ToString(storage_shape()));
}

Status BindData(const char* name, void* data, int64_t offset_bytes, const View& view,
                std::byte*& address) {
  if (data == nullptr && view.count() > 0) {
    return Fail(Fault::kNullPointer, "the data of `{}` must not be null, since its shape is {}",
                name, ToString(view.shape));
  }
  int64_t lowest = offset_bytes;
  for (int axis = 0; axis < view.rank(); ++axis) {
    if (view.strides[axis] >= 0 || view.count() == 0) continue;
    lowest += (view.shape[axis] - 1) * view.strides[axis] * SizeOf(view.dtype);
  }
  if (lowest < 0 && Magnitude(lowest) >= reinterpret_cast<intptr_t>(data)) {
    return InvalidParam("`{}` must lie above address 0, but starts {} bytes before its data at {}",
                        name, -lowest, data);
  }
  address = data != nullptr ? static_cast<std::byte*>(data) + offset_bytes : nullptr;
  return {};
}

}  // namespace foothill::api
