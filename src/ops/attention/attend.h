#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "core/view.h"

namespace foothill::ops {

/// Which keys a query sees, by their places alone.
struct KeyWindow {
  static constexpr int64_t kAll = int64_t{1} << 60;

  /// The first key that a place sees, and the one after the last.
  std::pair<int64_t, int64_t> SeenFrom(int64_t place, int64_t queries, int64_t keys) const {
    const int64_t own = place + (ends_align ? keys - queries : 0);
    const int64_t first = std::clamp<int64_t>(own - before, 0, keys);
    return {first, place < queries ? std::clamp(own + after + 1, first, keys) : first};
  }

  int64_t before = kAll;  // How far a key may lie from the query's own place.
  int64_t after = kAll;
  bool ends_align =
      false;  // The last query's place is then the last key's, and not the first's the first's.

  /// How many of each are in use, for each item of the batch or for all. Empty if all are in use.
  std::vector<int64_t> query_counts;
  std::vector<int64_t> key_counts;
};

/// Every view is [batch, heads, places, width]. Runs of query heads share a head of `key`.
struct AttentionViews {
  View query;
  View key;
  View value;
  std::optional<View> shift;  // These two are as wide as there are keys.
  std::optional<View> hidden;
  View out;
  std::optional<View> log_totals = {};  // Of width 1.
  std::optional<View> largest = {};     // These two are RunningSoftmax's, at any width.
  std::optional<View> totals = {};
};

/// It holds the scores of only one block of queries and keys at a time.
void Attend(const AttentionViews& views, const KeyWindow& window, double scale);

/// Of the result, which is given, and of the three inputs.
struct AttentionGradients {
  View out;
  View query;
  View key;
  View value;
};

/// `views` has what Attend has written, with `largest` and `totals`, and no shift. This too holds
/// only a block of scores.
void AttendBackward(const AttentionViews& views, const KeyWindow& window, double scale,
                    const AttentionGradients& gradients);

}  // namespace foothill::ops
