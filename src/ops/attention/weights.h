// Softmax over rows that arrive a block at a time.
#pragma once

#include <cmath>

#include "engine/product/matrix.h"

namespace foothill::ops {

/// What a query has seen so far.
struct RunningSoftmax {
  double largest = -HUGE_VAL;
  double total = 0;  // Of exp(score - largest).
};

/// Rows of scores, shifts and sums have room for a multiple of this many.
inline constexpr int64_t kScoreStep = 16;

/// The matrices are row-major, and all FLOAT or all DOUBLE.
struct ScoreBlock {
  Matrix scores;
  Matrix shifts;  // Its data may be null. Minus infinity hides a key, whatever its score.
  double scale;
  int64_t rows;
  int64_t keys;
  RunningSoftmax* states;
  Matrix sums;  // Of the weighted values so far.
  int64_t width;
};

/// Turns each score into exp(scale * score + shift - largest). Where a row's largest grows, its
/// total and its sums shrink to match.
void WeighScores(const ScoreBlock& block);

/// One query's row of a block, in the backward pass.
struct ScoreRow {
  Matrix weights;
  Matrix slopes;  // The gradients of the weights.
  int64_t keys;
  double share;
  double level;
  double scale;
};

/// Multiplies each weight by `share`, and turns its slope into scale * weight * (slope - level), or
/// 0 where the weight is.
void DifferentiateScores(const ScoreRow& row);

}  // namespace foothill::ops
