#pragma once

#include <array>

namespace foothill {

/// P in asin(s) ~ s + s^3 P(s^2), for floats up to 1/2; see tools/fit/asin.sollya.
inline constexpr std::array kFloatAsinTerms = {0x1.5555c8p-3F, 0x1.330206p-4F, 0x1.747b72p-5F,
                                               0x1.8c415ap-6F, 0x1.5959aap-5F};

}  // namespace foothill
