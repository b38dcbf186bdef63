// The arguments that the forms of attention share.
#pragma once

#include "engine/operator.h"
#include "ops/attention/attend.h"

namespace foothill::ops {

/// The letters are the batch, the places of the sequence, the heads, their width, and those two as
/// one.
enum class HeadLayout : uint8_t { kBnsd, kBsnd, kBsh };

Status ResolveLayout(std::string_view name, HeadLayout& layout);

/// As [batch, heads, places, width].
View AsHeads(const View& view, HeadLayout layout, int64_t heads);

/// A count of heads, and the parameter that gives it.
struct HeadCount {
  const char* name;
  int64_t count;
};

/// Queries, keys and values that fit together, as AsHeads shows them.
struct Heads {
  /// They start as the caller gave them.
  Status Resolve(HeadLayout layout, HeadCount of_queries, HeadCount of_keys);

  Operand query;
  Operand key;
  Operand value;
  Dims scores = {};
  Dims result = {};  // In the caller's layout.
};

/// `has_band` says whether mode 0 heeds the two counts.
Status ResolveSparseMode(int64_t mode, bool has_band, int64_t before, int64_t after,
                         KeyWindow& window);

/// From mode 2 on, a device's mask is only a fixed pattern.
inline bool ReadsMask(int64_t sparse_mode) { return sparse_mode < 2; }

/// A mask or a shift may have more places and keys than are used. With 3 axes, it lacks the heads.
Status ResolveScoreTerm(const Operand& given, const Dims& scores, Operand& shown);

inline std::optional<View> ViewIfGiven(const View* view) {
  return view != nullptr ? std::optional(*view) : std::nullopt;
}

}  // namespace foothill::ops
