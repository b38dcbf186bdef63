#include "native/values.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <optional>

namespace foothill::python {
namespace {

template <class T>
T Load(const std::byte* data, int64_t index) {
  T value;
  std::memcpy(&value, data + index * static_cast<int64_t>(sizeof(T)), sizeof(T));
  return value;
}

template <class T>
std::optional<T> Find(const Operand& array, int axis, int64_t offset, T low, T high) {
  if (axis == array.rank) {
    auto value = Load<T>(static_cast<const std::byte*>(array.data), offset);
    if (array.negative) value = static_cast<T>(-static_cast<uint64_t>(value));
    return value >= low && value <= high ? std::optional(value) : std::nullopt;
  }
  const int64_t stride = array.strides[axis];
  const int64_t size = stride == 0 ? std::min<int64_t>(array.shape[axis], 1) : array.shape[axis];
  if (axis + 1 == array.rank && stride == 1 && !array.negative) {
    int found = 0;  // With no exit, the loop is vectorised.
    for (int64_t i = 0; i < size; ++i) {
      const T value = Load<T>(static_cast<const std::byte*>(array.data), offset + i);
      found |= static_cast<int>(value >= low) & static_cast<int>(value <= high);
    }
    if (found == 0) return std::nullopt;
  }
  for (int64_t i = 0; i < size; ++i) {
    if (const auto value = Find(array, axis + 1, offset + i * stride, low, high)) return value;
  }
  return std::nullopt;
}

template <class T>
nb::object FindAs(const Operand& array, double low, double high) {
  using Limits = std::numeric_limits<T>;
  constexpr auto kLeast = static_cast<double>(Limits::min());
  constexpr auto kMost = static_cast<double>(Limits::max());
  if (high < kLeast || low > kMost) return {};
  const auto held = [](double x) {
    return x <= kLeast ? Limits::min() : x >= kMost ? Limits::max() : static_cast<T>(x);
  };
  const std::optional<T> value = Find(array, 0, 0, held(low), held(high));
  return value ? nb::int_(+*value) : nb::object();
}

template <class T>
nb::object FindWithEitherSign(const Operand& array, double low, double high) {
  return array.dtype->code == dlpack::kInt ? FindAs<T>(array, low, high)
                                           : FindAs<std::make_unsigned_t<T>>(array, low, high);
}

}  // namespace

nb::object FindValueIn(const Operand& operand, double low, double high) {
  if (!operand.is_array()) {
    const double value = PyFloat_AsDouble(operand.object.ptr());
    if (value == -1 && PyErr_Occurred() != nullptr) return PyErr_Clear(), nb::object();
    return value >= low && value <= high ? nb::borrow(operand.object) : nb::object();
  }
  if (std::ranges::count(std::span(operand.shape, operand.rank), 0) > 0) return {};
  switch (operand.dtype->size) {
    case 1:
      return FindWithEitherSign<int8_t>(operand, low, high);
    case 2:
      return FindWithEitherSign<int16_t>(operand, low, high);
    case 4:
      return FindWithEitherSign<int32_t>(operand, low, high);
    default:
      return FindWithEitherSign<int64_t>(operand, low, high);
  }
}

uint64_t SampleOf(nb::handle array) {
  constexpr int64_t kSamples = 32;
  const Operand operand(array);
  if (!operand.is_array()) return 0;
  int64_t count = 1;
  for (const int64_t length : std::span(operand.shape, operand.rank)) count *= length;
  const int64_t step = count / kSamples + 1;
  const int size = operand.dtype->size;
  const int rank = std::min<int>(operand.rank, kMaxRank);
  uint64_t hash = 0;
  for (int64_t next = 0; count > 0 && next < count + step; next += step) {
    int64_t rest = std::min(next, count - 1);
    int64_t offset = 0;
    for (int axis = rank - 1; axis > 0; rest /= operand.shape[axis--]) {
      offset += rest % operand.shape[axis] * operand.strides[axis];
    }
    if (rank > 0) offset += rest * operand.strides[0];
    const auto* element = static_cast<const std::byte*>(operand.data) + offset * size;
    const uint64_t word = size == 1   ? Load<uint8_t>(element, 0)
                          : size == 2 ? Load<uint16_t>(element, 0)
                          : size == 4 ? Load<uint32_t>(element, 0)
                          : size == 8 ? Load<uint64_t>(element, 0)
                                      : Load<uint64_t>(element, 0) + 3 * Load<uint64_t>(element, 1);
    hash = std::rotl(hash, 7) * 3 + word;
  }
  return hash;
}

}  // namespace foothill::python
