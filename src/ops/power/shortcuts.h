// Operators that a power of floats with a common scalar exponent is handed to.
#pragma once

#include <array>

#include "ops/power/declarations.h"

namespace foothill::ops {

/// Twice the exponents that have a formula of their own.
inline constexpr std::array kShortcutHalves = {4, 6, 1, 2, -1, -2, -4};

/// In the same order. Each takes only the base.
inline constexpr auto kShortcuts = [] {
  Operator cheap = kPowTensorTensor;
  cheap.cost = 2;
  std::array<Operator, kShortcutHalves.size()> shortcuts{};
  shortcuts.fill(cheap);
  shortcuts[0].primitive = Primitive::kSquare;
  shortcuts[1].primitive = Primitive::kCube;
  return shortcuts;
}();

}  // namespace foothill::ops
