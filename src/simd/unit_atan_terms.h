#pragma once

#include <array>

namespace foothill {

/// Q in atan(r) ~ r + r^3 Q(r^2), for floats up to 1; see tools/fit/unit_atan.sollya.
inline constexpr std::array kUnitAtanTerms = {-0x1.5554dcp-2F, 0x1.9978eep-3F,  -0x1.230abp-3F,
                                              0x1.b4dfdcp-4F,  -0x1.3553f4p-4F, 0x1.61f756p-5F,
                                              -0x1.0c23fep-6F, 0x1.7ec1c4p-9F};

}  // namespace foothill
