// The checks that array operators share. As in PyTorch, a tensor of rank 0 counts as having one
// axis wherever an axis must be named.
#pragma once

#include "engine/array/call.h"

namespace foothill {

/// `dim` as an axis of `view`, or of a result that has `added` more. A negative one counts from the
/// end.
Status ResolveAxis(const char* name, int64_t dim, const NamedView& view, int& axis, int added = 0);

/// The same for the call's `dim` and `self`.
Status ResolveDim(const ArrayCall& call, int& axis);

/// Each of `dims` as an axis. None may repeat.
Status ResolveAxes(const char* name, std::span<const int64_t> dims, const NamedView& view,
                   Dims& axes);

/// The axes that the call reduces: its `dim`, which may be a list. With none, all of `self`'s.
Status ResolveReducedAxes(const ArrayCall& call, AxisSet& axes);

/// The shape of `self` after that, by the call's `keepDim`.
Dims ReducedShape(const ArrayCall& call, AxisSet axes);

/// For a reduction with no identity: none of `axes` has size 0.
Status CheckNotEmpty(const NamedView& view, AxisSet axes);

Status CheckDType(const NamedView& view, DTypeSet dtypes);
Status CheckRank(const NamedView& view, int least, int most);
Status CheckBroadcastsTo(const NamedView& view, const Dims& shape);
Status CheckAtLeast(const char* name, int64_t value, int64_t least);

/// `items` has one for each axis of `view`, and may have more for new ones.
Status CheckCoversAxes(const char* name, std::span<const int64_t> items, const NamedView& view);

/// The call's number `name`, which must be real and not NaN.
Status ResolveReal(const ArrayCall& call, const char* name, double& value);

/// The items of the call's list `key`, of which there must be some.
Status ResolveList(const ArrayCall& call, const char* key, std::span<const NamedView>& list);

/// The dtype in which `views` meet, by PyTorch's rules.
DType CommonDType(std::span<const NamedView> views);
DType CommonDType(const NamedView& a, const NamedView& b);

/// Declares a result of indices. The output's dtype must hold every index below `size`.
Status ExpectIndices(ArrayCall& call, const NamedView& output, const Dims& shape, int64_t size,
                     Layout layout = Layout::kContiguous);

/// `dtype` if it is floating or complex. Otherwise FLOAT, or DOUBLE if the output `key` is.
DType FloatingDType(const ArrayCall& call, DType dtype, std::string_view key = "out");

/// The dtype of a sum or product of `self`: the call's `dtype`, or else INT64 for integers.
DType AccumulatedDType(const ArrayCall& call);

}  // namespace foothill
