// What the built-in operators' definitions and tiling functions share.
#pragma once

#include <optional>
#include <vector>

#include "opkit/split.h"
#include "register/op_def_registry.h"

namespace foothill::opkit {

using DataTypes = std::vector<ge::DataType>;

inline DataTypes FloatTypes() { return {ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16}; }
inline DataTypes NumberTypes() {
  return {ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16, ge::DT_INT32,
          ge::DT_INT16, ge::DT_INT8,    ge::DT_UINT8};
}

/// For one of NumberTypes.
TypeKey KeyOf(ge::DataType type);

/// An operator with required ND tensors and one output, on Atlas A2 and A3. The output has the
/// inputs' broadcast shape, and the dtype in the first input's column.
class Definition : public ::ops::OpDef {
 public:
  Definition(const char* name, const std::vector<const char*>& inputs, const DataTypes& input_types,
             const char* output, const DataTypes& output_types,
             ge::graphStatus (*tiling)(gert::TilingContext*));
};

struct Chip {
  explicit Chip(const gert::TilingContext& context);

  int64_t cores;
  int64_t ub_bytes;
};

/// Whether a broadcast input can stay in UB. The API layer expands one that cannot, and tiling
/// refuses it.
bool FitsUb(const gert::Tensor& input);

/// Nothing if `input` would have to be broadcast, but does not fit.
std::optional<InputLayout> LayoutOf(const gert::Tensor& input, const gert::Shape& out);

/// The bytes of UB that an input takes, whatever the tile, and for each element of the tile.
int64_t FixedBytes(const InputLayout& layout, int64_t element_bytes);
int64_t BytesPerElement(const InputLayout& layout, int64_t element_bytes);

/// Sets the block count and the key. No built-in kernel needs a workspace.
ge::graphStatus Finish(gert::TilingContext& context, const Split& split, uint64_t key);

/// The tiling of the kernel in opkit/elementwise.h. The caller then fills in the attributes. Null
/// on failure.
ElementwiseTiling* TileElementwise(gert::TilingContext& context, int temporaries);

/// The same as a tiling function, for an operator with no attributes.
template <int kTemporaries>
ge::graphStatus ElementwiseTilingFunc(gert::TilingContext* context) {
  return TileElementwise(*context, kTemporaries) != nullptr ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
}

/// The whole host side of a function of FloatTypes with no attributes.
template <int kInputs, int kTemporaries>
class FloatFunction : public Definition {
 public:
  explicit FloatFunction(const char* name)
      : Definition(name, kInputs == 1 ? std::vector{"x"} : std::vector{"x1", "x2"}, FloatTypes(),
                   "y", FloatTypes(), ElementwiseTilingFunc<kTemporaries>) {}
};

}  // namespace foothill::opkit
