// With the weights P found again a block at a time, and dS = scale P (dY V' - rowsum(dY Y)):
//   dQ = dS K,  dK' = Q' dS,  dV' = dY' P.
// The last two are kept transposed, so that no block of scores is.
#include "engine/array/array.h"
#include "engine/array/parallel.h"
#include "engine/product/product.h"
#include "ops/attention/attend.h"
#include "ops/attention/weights.h"

namespace foothill::ops {
namespace {

constexpr int64_t kBackwardQueries = 126;
constexpr int64_t kBackwardKeys = 256;

/// One head of keys, with the queries that share it.
template <class T>
class KeyHeadGradients {
 public:
  KeyHeadGradients(const AttentionViews& views, const KeyWindow& window, double scale, int64_t item,
                   int64_t head)
      : views_(views),
        window_(window),
        scale_(scale),
        item_(item),
        head_(head),
        count_(views.key.shape[2]),
        depth_(views.key.shape[3]),
        width_(views.value.shape[3]),
        keys_(Array::Dense(Of(views.key, head), kDType)),
        finite_keys_(Array::Copy(keys_, kDType)),
        values_(Array::Dense(Of(views.value, head), kDType)),
        key_sums_(Zeros(depth_, count_)),
        value_sums_(Zeros(width_, count_)),
        blocks_(Zeros(3 * std::min(kBackwardQueries, views.query.shape[2]),
                      std::min(kBackwardKeys, count_))) {
    // The weight 0 of a hidden key must not meet NaN.
    for (T& x : std::span(finite_keys_.As<T>(), keys_.count())) x = std::isfinite(x) ? x : 0;
  }

  void Run(const AttentionGradients& gradients) {
    const int64_t group = views_.query.shape[1] / views_.key.shape[1];
    const Stretch all = {0, views_.query.shape[2]};
    for (int64_t head = head_ * group; head < (head_ + 1) * group; ++head) {
      for (int64_t first = 0; first < all.count; first += kBackwardQueries)
        RunQueries(gradients, head, all.Piece(first, kBackwardQueries));
    }
    CopyView(Transposed(key_sums_), Of(gradients.key, head_));
    CopyView(Transposed(value_sums_), Of(gradients.value, head_));
  }

 private:
  static constexpr DType kDType = DTypeOf<T>();
  static constexpr T kHidden = -std::numeric_limits<T>::infinity();

  /// Its rows have the room that WeighScores needs, and fall in different sets of the cache.
  static Array Zeros(int64_t rows, int64_t cols) {
    Array array(kDType, {rows, RoundUp(cols, kScoreStep) | kScoreStep});
    std::fill_n(array.As<T>(), array.count(), T{0});
    array.shape[1] = cols;
    return array;
  }

  static Matrix AsMatrix(const View& view) {
    return Matrix::Rows(view.data, kDType, view.strides[0]);
  }

  static void Multiply(const Matrix& left, const Matrix& right, ProductSizes sizes,
                       const Matrix& out, SumMode mode) {
    const StoredFactor rows(left, sizes.rows, kDType, kDType);
    const StoredFactor cols(right.Transposed(), sizes.cols, kDType, kDType);
    RunProducts({kDType, 1, sizes, &rows, &cols, out, mode,
                 mode == SumMode::kSet ? std::nullopt : std::optional<Matrices>(out)});
  }

  View Of(const View& all, int64_t head) const { return all.At(0, item_).At(0, head); }

  /// Marks the keys that each query does not see. Gives how many pairs remain.
  int64_t FindShifts(int64_t head, Stretch places, Stretch keys, const Matrix& shifts) const {
    const View mask = views_.hidden ? Of(*views_.hidden, head) : View();
    int64_t seen = 0;
    for (int64_t i = 0; i < places.count; ++i) {
      const auto [first, end] = window_.SeenFrom(places.first + i, views_.query.shape[2], count_);
      const int64_t from = std::clamp<int64_t>(first - keys.first, 0, keys.count);
      const int64_t to = std::clamp<int64_t>(end - keys.first, 0, keys.count);
      T* const row = shifts.From(i, 0).As<T>();
      std::fill_n(row, keys.count, kHidden);
      std::fill(row + from, row + to, T{0});
      seen += to - from;
      if (!views_.hidden) continue;
      const int64_t step = mask.strides[1];
      const auto* flags =
          mask.As<uint8_t>() + (places.first + i) * mask.strides[0] + keys.first * step;
      for (int64_t j = from; j < to; ++j) {
        row[j] = flags[j * step] != 0 ? kHidden : 0;
        seen -= flags[j * step] != 0 ? 1 : 0;
      }
    }
    return seen;
  }

  void RunQueries(const AttentionGradients& gradients, int64_t head, Stretch places) {
    const int64_t rows = places.count;
    const auto part = [&](const View& all) { return Of(all, head).Slice(0, places.first, rows); };
    const Array queries = Array::Dense(part(views_.query), kDType);
    const Array grads = Array::Dense(part(gradients.out), kDType);
    const Array turned_queries = Array::Copy(Transposed(queries), kDType);
    const Array turned_grads = Array::Copy(Transposed(grads), kDType);
    const Array results = Array::Dense(part(views_.out), kDType);
    const Array largest = Array::Dense(part(*views_.largest).At(1, 0), kDType);
    const Array totals = Array::Dense(part(*views_.totals).At(1, 0), kDType);
    const Array sums = Zeros(rows, depth_);
    std::array<double, kBackwardQueries> levels = {};
    for (int64_t i = 0; i < rows; ++i) {
      for (int64_t j = i * width_; j < (i + 1) * width_; ++j)
        levels[i] += double{grads.As<T>()[j]} * results.As<T>()[j];
    }
    const Matrix weights = AsMatrix(blocks_);
    const Matrix slopes = weights.From(rows, 0);
    const Matrix shifts = weights.From(2 * rows, 0);
    const int64_t begin = window_.SeenFrom(places.first, views_.query.shape[2], count_).first;
    const int64_t end =
        window_.SeenFrom(places.first + rows - 1, views_.query.shape[2], count_).second;
    for (int64_t first = begin; first < end; first += kBackwardKeys) {
      const Stretch keys = {first, std::min(kBackwardKeys, end - first)};
      const int64_t seen = FindShifts(head, places, keys, shifts);
      if (seen == 0) continue;
      const auto rows_of = [&](const View& all, int64_t length) {
        return Matrix::Rows(all.data, kDType, length);
      };
      Multiply(rows_of(queries, depth_), rows_of(keys_, depth_).From(first, 0).Transposed(),
               {rows, keys.count, depth_}, weights, SumMode::kSet);
      Multiply(rows_of(grads, width_), rows_of(values_, width_).From(first, 0).Transposed(),
               {rows, keys.count, width_}, slopes, SumMode::kSet);
      std::array<RunningSoftmax, kBackwardQueries> states;
      for (int64_t i = 0; i < rows; ++i) states[i].largest = largest.As<T>()[i];
      WeighScores({weights,
                   seen < rows * keys.count ? shifts : Matrix{},
                   scale_,
                   rows,
                   keys.count,
                   states.data(),
                   {},
                   0});
      for (int64_t i = 0; i < rows; ++i) {
        // A score may have been rounded in another way than before, and be the new largest.
        const double total = totals.As<T>()[i];
        const double share =
            total == 0 ? 0 : std::exp(states[i].largest - largest.As<T>()[i]) / total;
        DifferentiateScores(
            {weights.From(i, 0), slopes.From(i, 0), keys.count, share, levels[i], scale_});
      }
      Multiply(slopes, rows_of(finite_keys_, depth_).From(first, 0), {rows, depth_, keys.count},
               AsMatrix(sums), SumMode::kAdd);
      Multiply(AsMatrix(turned_queries), slopes, {depth_, keys.count, rows},
               AsMatrix(key_sums_).From(0, first), SumMode::kAdd);
      Multiply(AsMatrix(turned_grads), weights, {width_, keys.count, rows},
               AsMatrix(value_sums_).From(0, first), SumMode::kAdd);
    }
    CopyView(sums, part(gradients.query));
  }

  const AttentionViews& views_;
  const KeyWindow& window_;
  double scale_;
  int64_t item_;
  int64_t head_;
  int64_t count_;
  int64_t depth_;
  int64_t width_;
  Array keys_;
  Array finite_keys_;
  Array values_;
  Array key_sums_;
  Array value_sums_;
  Array blocks_;  // Of weights, of their gradients, and of shifts.
};

}  // namespace

void AttendBackward(const AttentionViews& views, const KeyWindow& window, double scale,
                    const AttentionGradients& gradients) {
  const int64_t heads = views.key.shape[1];
  const int64_t count = views.key.shape[0] * heads;
  const int threads = ThreadsForElements(views.query.count(), 4 * views.key.shape[2]);
  // A few heads are better shared within each product.
  ParallelForEach(count, 2 * count > threads ? threads : 1, [&](int64_t i) {
    if (views.query.dtype == DType::kDouble) {
      KeyHeadGradients<double>(views, window, scale, i / heads, i % heads).Run(gradients);
    } else {
      KeyHeadGradients<float>(views, window, scale, i / heads, i % heads).Run(gradients);
    }
  });
}

}  // namespace foothill::ops
