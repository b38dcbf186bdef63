// The checks that most operators share. An operator with more rules builds its own from these.
#pragma once

#include "engine/call.h"

namespace foothill {

/// The inputs broadcast, and `out` has exactly the shape that they give.
Status CheckBroadcast(const Call& call);

/// Applies the dtype rules of the operator's declaration, and sets the call's dtypes. `weak` is a
/// further scalar that takes part in promotion.
Status ResolveDTypes(Call& call, std::optional<DType> weak = {});

/// Both of the above.
Status CheckElementwise(Call& call);

/// No attribute has an imaginary part.
Status CheckRealAttributes(const Call& call);

/// "`self` of shape [2, 3]".
std::string DescribeShape(const char* name, const View& view);

}  // namespace foothill
