#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <map>

namespace foothill::aicore {

/// [begin, end).
struct Range {
  static constexpr Range Sized(int64_t begin, int64_t size) { return {begin, begin + size}; }

  constexpr int64_t size() const { return end - begin; }
  constexpr bool empty() const { return end <= begin; }
  constexpr bool Contains(Range other) const { return begin <= other.begin && other.end <= end; }
  constexpr bool Overlaps(Range other) const { return !(*this & other).empty(); }

  /// From bytes to bits.
  constexpr Range Bits() const { return {begin * 8, end * 8}; }

  /// From bits to the bytes that they touch.
  constexpr Range Bytes() const { return {begin >> 3, (end + 7) >> 3}; }

  constexpr Range operator+(int64_t offset) const { return {begin + offset, end + offset}; }
  constexpr Range operator&(Range other) const {
    return {std::max(begin, other.begin), std::min(end, other.end)};
  }

  /// The smallest range that holds both.
  constexpr Range operator|(Range other) const {
    if (empty() || other.empty()) return empty() ? other : *this;
    return {std::min(begin, other.begin), std::max(end, other.end)};
  }

  bool operator==(const Range&) const = default;

  int64_t begin = 0;
  int64_t end = 0;
};

/// A value for some of the integers. Neighbours with equal values share one entry, so its size
/// follows the number of accesses that differ, not the number of bytes.
template <class T>
class RangeMap {
 public:
  size_t size() const { return pieces_.size(); }
  void clear() { pieces_.clear(); }

  /// Calls `visit(part, value)` for each part of `range` that has a value, in order.
  template <class Visitor>
  void ForEach(Range range, Visitor visit) const {
    if (range.empty()) return;
    auto piece = pieces_.upper_bound(range.begin);
    if (piece != pieces_.begin() && std::prev(piece)->second.end > range.begin) --piece;
    for (; piece != pieces_.end() && piece->first < range.end; ++piece) {
      visit(range & Range{piece->first, piece->second.end}, piece->second.value);
    }
  }

  void Erase(Range range) {
    if (range.empty()) return;
    const auto first = Cut(range.begin);
    if (first != pieces_.end() && first->first < range.end) pieces_.erase(first, Cut(range.end));
  }

  /// Calls `change(value)` for each part of `range`. A part with no value starts from T().
  template <class Change>
  void Update(Range range, Change change) {
    if (range.empty()) return;
    Cut(range.end);
    auto piece = Cut(range.begin);
    for (int64_t at = range.begin; at < range.end; ++piece) {
      if (piece == pieces_.end() || piece->first > at) {
        const int64_t end = piece == pieces_.end() ? range.end : std::min(piece->first, range.end);
        piece = pieces_.emplace_hint(piece, at, Piece{end, T()});
      }
      change(piece->second.value);
      at = piece->second.end;
      piece = JoinToPrevious(piece);
    }
    if (piece != pieces_.end()) JoinToPrevious(piece);
  }

  void Assign(Range range, const T& value) {
    Update(range, [&](T& old) { old = value; });
  }

  /// Joins neighbours for which `absorb(first, second)` is true. It may change `first`.
  template <class Absorb>
  void Coarsen(Absorb absorb) {
    for (auto piece = pieces_.begin(); piece != pieces_.end(); ++piece) {
      piece = JoinToPrevious(piece, absorb);
    }
  }

 private:
  struct Piece {
    int64_t end;
    T value;
  };
  using Iterator = typename std::map<int64_t, Piece>::iterator;

  /// Makes `at` a boundary, and gives the first piece from there on.
  Iterator Cut(int64_t at) {
    const auto next = pieces_.lower_bound(at);
    if (next == pieces_.begin()) return next;
    Piece& previous = std::prev(next)->second;
    if (previous.end <= at) return next;
    const auto rest = pieces_.emplace_hint(next, at, previous);
    previous.end = at;
    return rest;
  }

  template <class Absorb = std::equal_to<T>>
  Iterator JoinToPrevious(Iterator piece, Absorb absorb = {}) {
    if (piece == pieces_.begin()) return piece;
    const auto previous = std::prev(piece);
    if (previous->second.end != piece->first ||
        !absorb(previous->second.value, piece->second.value)) {
      return piece;
    }
    previous->second.end = piece->second.end;
    pieces_.erase(piece);
    return previous;
  }

  std::map<int64_t, Piece> pieces_;
};

inline constexpr Range kEverything = {0, INT64_MAX};

}  // namespace foothill::aicore
