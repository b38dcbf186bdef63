#pragma once

#include <cstdint>

struct SlowTiling {
  int64_t length;
  int64_t tile;
  int64_t buffers;
  int64_t first_share;  // How many times as much as each other block the first one gets.
  int64_t steps;
  bool scalar;
  bool barrier;
  bool race;
};
