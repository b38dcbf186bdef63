#include "ops/attention/attend.h"

#include "engine/array/array.h"
#include "engine/array/parallel.h"
#include "engine/product/tile_product.h"
#include "ops/attention/weights.h"

namespace foothill::ops {
namespace {

constexpr int64_t kQueriesAtOnce = 258;
constexpr int64_t kKeysAtOnce = 512;

/// Some places of some query heads that share their keys. Each head's places follow each other.
struct QueryBlock {
  int64_t rows() const { return heads.count * places.count; }

  /// A row-major matrix of these queries, as [heads, places, width].
  View ViewOf(const Matrix& matrix, int64_t width) const {
    return {matrix.data,
            matrix.dtype,
            {heads.count, places.count, width},
            {places.count * matrix.row_stride, matrix.row_stride, 1}};
  }

  View Of(const View& all) const {
    return all.At(0, item).Slice(0, heads.first, heads.count).Slice(1, places.first, places.count);
  }

  int64_t item;
  int64_t key_head;
  Stretch heads;
  Stretch places;
};

/// The values, with 0 for any that is not finite.
template <class T>
class FiniteValues final : public Factor {
 public:
  explicit FiniteValues(const Factor& values) : values_(values) {
    has_packed_lines = values.has_packed_lines;
  }

  Matrix Read(int64_t item, Stretch lines, Stretch depth, std::byte* staging) const override {
    const Matrix block = values_.Read(item, lines, depth, staging);
    const Matrix copy = Staged(staging, DTypeOf<T>(), lines, depth);
    if (block.data != copy.data) CopyMatrix(block, copy.dtype, copy, lines.count, depth.count);
    for (T& x : std::span(copy.As<T>(), lines.count * depth.count)) x = std::isfinite(x) ? x : 0;
    return copy;
  }

 private:
  const Factor& values_;
};

/// More share the packing of the keys, but fewer can skip more of those that are hidden.
int64_t MostQueries(const AttentionViews& views, const KeyWindow& window) {
  const bool may_skip = views.shift || views.hidden || window.after < KeyWindow::kAll;
  return may_skip ? kQueriesAtOnce / 2 : kQueriesAtOnce;
}

template <class T>
class Attention {
 public:
  Attention(const AttentionViews& views, const KeyWindow& window, double scale)
      : views_(views),
        window_(window),
        scale_(scale),
        group_(views.query.shape[1] / views.key.shape[1]),
        depth_(views.query.shape[3]),
        width_(views.value.shape[3]),
        heads_at_once_(std::min(group_, kQueriesAtOnce / 2)),
        places_at_once_(
            EvenPiece(views.query.shape[2], MostQueries(views, window) / heads_at_once_)),
        rows_(heads_at_once_ * places_at_once_),
        keys_at_once_(std::clamp<int64_t>(views.key.shape[2], 1, kKeysAtOnce)),
        keys_({views.key, BatchOf(views.key)}, views.key.shape[2], views.key.dtype, kDType),
        values_({Transposed(views.value), BatchOf(views.value)}, width_, views.value.dtype, kDType),
        scorer_(kDType, {rows_, keys_at_once_, depth_}, keys_.has_packed_lines),
        adder_(kDType, {rows_, std::max<int64_t>(width_, 1), keys_at_once_},
               values_.has_packed_lines) {}

  void Run() const {
    const int64_t key_heads = views_.key.shape[1];
    const int64_t places = views_.query.shape[2];
    const int64_t across = CeilDiv(group_, heads_at_once_);
    const int64_t down = CeilDiv(places, places_at_once_);
    const int64_t blocks = views_.key.shape[0] * key_heads * across * down;
    const int64_t cost =
        SaturatedProduct(views_.key.shape[2], (rows_ / 4 + 4) * (depth_ + width_ + 32) * sizeof(T));
    const int64_t own_bytes =
        (rows_ * (Padded(depth_) + Padded(width_) + 2 * Padded(keys_at_once_)) + Padded(width_)) *
        sizeof(T);
    const int64_t bytes = own_bytes + std::max(scorer_.scratch_bytes(), adder_.scratch_bytes());
    ParallelForWithScratch(
        blocks, ThreadsForElements(blocks, cost), bytes,
        [&](int64_t begin, int64_t end, std::byte* scratch) {
          for (int64_t i = begin; i < end; ++i) {
            const int64_t head = i / down / across;
            const Stretch group = {head % key_heads * group_, group_};
            const QueryBlock block = {
                head / key_heads, head % key_heads,
                group.Piece(i / down % across * heads_at_once_, heads_at_once_),
                Stretch{0, places}.Piece(i % down * places_at_once_, places_at_once_)};
            if (!RunBlock(block, Values::kAsFinite, scratch))
              RunBlock(block, Values::kWithCare, scratch);
          }
        });
  }

 private:
  /// A hidden key's weight of 0 would make NaN of a value that is not finite.
  enum class Values : bool { kAsFinite, kWithCare };

  static constexpr DType kDType = DTypeOf<T>();
  static constexpr T kHidden = -std::numeric_limits<T>::infinity();

  static int64_t EvenPiece(int64_t total, int64_t most) {
    return CeilDiv(total, CeilDiv(total, most));
  }
  static int64_t Padded(int64_t count) { return RoundUp(count, kScoreStep) | kScoreStep; }

  std::pair<int64_t, int64_t> WindowOf(int64_t item, int64_t place) const {
    const auto count = [&](const std::vector<int64_t>& counts, const View& all) {
      return counts.empty() ? all.shape[2] : counts[counts.size() == 1 ? 0 : item];
    };
    return window_.SeenFrom(place, count(window_.query_counts, views_.query),
                            count(window_.key_counts, views_.key));
  }

  /// Fills the shifts of `heads` heads. Gives the part of `keys` that any query sees.
  Stretch FindShifts(const QueryBlock& block, int64_t heads, Stretch keys,
                     const Matrix& shifts) const {
    const auto part = [&](const View& all) {
      return block.Of(all).Slice(0, 0, heads).Slice(2, keys.first, keys.count);
    };
    const View shift = views_.shift ? part(*views_.shift) : View();
    const View hidden = views_.hidden ? part(*views_.hidden) : View();
    int64_t first = keys.count;
    int64_t end = 0;
    for (int64_t head = 0; head < heads; ++head) {
      const Matrix own = shifts.From(head * block.places.count, 0);
      if (views_.shift)
        CopyMatrix(Matrices(shift.At(0, head), {}).first, kDType, own, block.places.count,
                   keys.count);
      for (int64_t place = 0; place < block.places.count; ++place) {
        T* const row = own.From(place, 0).As<T>();
        const auto [seen, unseen] = WindowOf(block.item, block.places.first + place);
        const int64_t from = std::clamp<int64_t>(seen - keys.first, 0, keys.count);
        const int64_t to = std::clamp<int64_t>(unseen - keys.first, 0, keys.count);
        if (!views_.shift) std::fill(row + from, row + to, T{0});
        std::fill(row, row + from, kHidden);
        std::fill(row + to, row + keys.count, kHidden);
        if (views_.hidden)
          Hide(hidden.As<uint8_t>() + head * hidden.strides[0] + place * hidden.strides[1],
               hidden.strides[2], {from, to - from}, row);
        int64_t i = from;
        while (i < std::min(first, to) && row[i] == kHidden) ++i;
        if (i < to) first = std::min(first, i);
        for (i = to; i > std::max(end, from) && row[i - 1] == kHidden;) --i;
        if (i > from) end = std::max(end, i);
      }
    }
    first -= first % kScoreStep;
    return {keys.first + first, std::max<int64_t>(end - first, 0)};
  }

  static void Hide(const uint8_t* hidden, int64_t stride, Stretch keys, T* row) {
    for (int64_t i = keys.first; i < keys.first + keys.count; ++i)
      row[i] = hidden[i * stride] != 0 ? kHidden : row[i];
  }

  /// Adds the values that FiniteValues leaves out, for the queries that see them. Row r has the
  /// shifts of row `r % shifted_rows`.
  void AddOtherValues(const QueryBlock& block, Stretch keys, const Matrix& weights,
                      const Matrix& shifts, int64_t shifted_rows, const Matrix& sums,
                      std::byte* scratch) const {
    const Matrix all = Matrices(views_.value.At(0, block.item).At(0, block.key_head), {}).first;
    const Matrix copy = Matrix::Rows(scratch, kDType, width_);
    const std::span value(copy.As<T>(), width_);
    for (int64_t key = 0; key < keys.count; ++key) {
      CopyMatrix(all.From(keys.first + key, 0), kDType, copy, 1, width_);
      if (std::ranges::all_of(value, [](T x) { return std::isfinite(x); })) continue;
      for (T& x : value) x = std::isfinite(x) ? 0 : x;
      for (int64_t row = 0; row < block.rows(); ++row) {
        if (*shifts.From(row % shifted_rows, key).As<T>() == kHidden) continue;
        const T weight = *weights.From(row, key).As<T>();
        T* const own = sums.From(row, 0).As<T>();
        for (int64_t i = 0; i < width_; ++i) own[i] += weight * value[i];
      }
    }
  }

  bool HasNan(const Matrix& sums, int64_t rows) const {
    int found = 0;
    for (int64_t row = 0; row < rows; ++row) {
      for (const T sum : std::span(sums.From(row, 0).As<T>(), width_))
        found |= std::isnan(sum) ? 1 : 0;
    }
    return found != 0;
  }

  /// False, with nothing written, if the values need care.
  bool RunBlock(const QueryBlock& block, Values values, std::byte* scratch) const {
    const auto take = [&](int64_t cols) {
      return Matrix::Rows(std::exchange(scratch, scratch + rows_ * Padded(cols) * sizeof(T)),
                          kDType, Padded(cols));
    };
    const Matrix queries = take(depth_);
    const Matrix sums = take(width_);
    const Matrix scores = take(keys_at_once_);
    const Matrix shifts = take(keys_at_once_);
    std::byte* const one_value = std::exchange(scratch, scratch + Padded(width_) * sizeof(T));
    const int64_t rows = block.rows();
    const int64_t places = block.places.count;
    const int64_t key_item = block.item * views_.key.shape[1] + block.key_head;
    CopyView(block.Of(views_.query), block.ViewOf(queries, depth_));
    std::fill_n(sums.As<T>(), rows * sums.row_stride, T{0});
    RunningSoftmax states[kQueriesAtOnce];

    int64_t begin = views_.key.shape[2];
    int64_t end = 0;
    std::pair<int64_t, int64_t> common = {0, begin};  // The keys that no window hides.
    for (int64_t place = 0; place < places; ++place) {
      const auto [seen, unseen] = WindowOf(block.item, block.places.first + place);
      if (seen < unseen) begin = std::min(begin, seen), end = std::max(end, unseen);
      common = {std::max(common.first, seen), std::min(common.second, unseen)};
    }
    const auto varies = [](const std::optional<View>& view) {
      return view && view->strides[1] != 0;
    };
    const bool heads_differ = varies(views_.shift) || varies(views_.hidden);

    bool hides_keys = false;
    for (int64_t first = begin; first < end; first += keys_at_once_) {
      Stretch keys = {first, std::min(keys_at_once_, end - first)};
      const bool has_shifts = views_.shift || views_.hidden || first < common.first ||
                              first + keys.count > common.second;
      if (has_shifts) keys = FindShifts(block, heads_differ ? block.heads.count : 1, keys, shifts);
      if (keys.count == 0) continue;
      scorer_.Run(StoredFactor(queries, rows, kDType, kDType), keys_,
                  {key_item, {0, rows}, keys, {0, depth_}}, scores, SumMode::kSet, scratch);
      for (int64_t row = 0; row < rows; row += places) {
        const Matrix own =
            has_shifts ? shifts.From(heads_differ ? row : 0, keys.first - first) : Matrix{};
        WeighScores({scores.From(row, 0), own, scale_, places, keys.count, states + row,
                     sums.From(row, 0), width_});
      }
      const StoredFactor weights(scores, rows, kDType, kDType, keys.first);
      const ProductTile tile = {key_item, {0, rows}, {0, width_}, keys};
      hides_keys |= has_shifts;
      if (has_shifts && values == Values::kWithCare) {
        adder_.Run(weights, FiniteValues<T>(values_), tile, sums, SumMode::kAdd, scratch);
        AddOtherValues(block, keys, scores, shifts.From(0, keys.first - first),
                       heads_differ ? rows : places, sums, one_value);
      } else {
        adder_.Run(weights, values_, tile, sums, SumMode::kAdd, scratch);
      }
    }
    if (hides_keys && values == Values::kAsFinite && HasNan(sums, rows)) return false;
    Finish(block, states, sums, scores);
    return true;
  }

  void Finish(const QueryBlock& block, const RunningSoftmax* states, const Matrix& sums,
              const Matrix& spare) const {
    for (int64_t row = 0; row < block.rows(); ++row) {
      const auto [largest, total] = states[row];
      const T factor = static_cast<T>(1 / total);
      for (T& sum : std::span(sums.From(row, 0).As<T>(), width_))
        sum = total == 0 ? 0 : sum * factor;
      T* const own = spare.From(row, 0).As<T>();
      own[0] = static_cast<T>(largest);
      own[1] = static_cast<T>(total);
      if (views_.log_totals) own[2] = static_cast<T>(largest + std::log(total));
    }
    CopyView(block.ViewOf(sums, width_), block.Of(views_.out));
    for (int col = 0; const auto* to : {&views_.largest, &views_.totals, &views_.log_totals}) {
      if (*to) CopyView(block.ViewOf(spare.From(0, col), 1), block.Of(**to));
      ++col;
    }
  }

  const AttentionViews& views_;
  const KeyWindow& window_;
  double scale_;
  int64_t group_;
  int64_t depth_;
  int64_t width_;
  int64_t heads_at_once_;
  int64_t places_at_once_;
  int64_t rows_;
  int64_t keys_at_once_;
  StoredFactor keys_;
  StoredFactor values_;
  TileProduct scorer_;
  TileProduct adder_;
};

}  // namespace

void Attend(const AttentionViews& views, const KeyWindow& window, double scale) {
  if (views.query.dtype == DType::kDouble) return Attention<double>(views, window, scale).Run();
  Attention<float>(views, window, scale).Run();
}

}  // namespace foothill::ops
