// The tensors of an array operator's call, by their parameters' names.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/array/array.h"

namespace foothill {

/// What the work of an operator needs of an output's memory, besides its dtype and alignment.
enum class Layout : uint8_t {
  kUnused,
  kContiguous,
  kAnyStrides,
  kDelivered,  // The size depends on the data. See Tensors::Deliver.
};

struct NamedView : View {
  NamedView(std::string_view called, const char* parameter) : key(called), name(parameter) {}

  /// "`self`", or "`tensors[2]`".
  std::string Label() const;

  /// "`self` of shape [2, 3]".
  std::string Describe() const;

  std::string_view key;  // `selfRef` is there twice: as "self" and as "out".
  const char* name;
  int item = -1;  // In a list.

  bool is_scalar = false;
  bool may_be_output = false;  // The work allows an output to be this very view.

  bool is_output = false;
  bool is_open = false;  // It takes the shape and dtype of the result.
  Layout layout = Layout::kUnused;
  DType result_dtype = DType::kFloat;
  Dims result_shape;
};

class Tensors {
 public:
  /// Null for an optional tensor that is absent.
  const NamedView* Find(std::string_view key) const;
  const NamedView& operator[](std::string_view key) const;
  std::span<const NamedView> List(std::string_view key) const;

  /// Where to build a result for Deliver, once the work can no longer fail: contiguous elements of
  /// `dtype`, in the output's own memory if that will do.
  Array RoomFor(std::string_view key, DType dtype, const Dims& shape) const;

  /// Gives the result for an output of Layout::kDelivered. It is copied when the work has ended.
  void Deliver(std::string_view key, Array result);

  std::vector<NamedView> all;  // In the order of the parameters.
  std::vector<std::pair<std::string_view, Array>> delivered;
};

}  // namespace foothill
