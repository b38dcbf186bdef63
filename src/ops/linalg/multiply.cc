#include "ops/linalg/multiply.h"

#include <optional>

#include "engine/array/blocks.h"
#include "engine/array/walk.h"
#include "ops/linalg/batches.h"

namespace foothill::ops {
namespace {

/// The stride between the rows of each matrix, if BLAS can read them as rows.
std::optional<int> RowStride(const View& view) {
  const int last = view.rank() - 1;
  const int64_t stride = view.shape[last - 1] == 1 ? view.shape[last] : view.strides[last - 1];
  const bool packed = view.shape[last] == 1 || view.strides[last] == 1;
  if (!packed || stride < view.shape[last] || stride > kMaxBlasSize) return std::nullopt;
  return static_cast<int>(stride);
}

/// The matrices in a form that BLAS reads. One that the batch repeats is copied only once.
Array Readable(View view, DType via) {
  for (int axis = 0; axis + 2 < view.rank(); ++axis) {
    if (view.strides[axis] == 0) view.shape[axis] = 1;
  }
  const bool suits = view.dtype == via && via == Widened(via) && view.IsAligned() &&
                     (RowStride(view) || RowStride(Transposed(view)));
  return suits ? Array::Typed(view, via) : Array::Copy(view, via, Widened(via));
}

BlasMatrix FirstMatrix(const View& view) {
  const std::optional<int> stride = RowStride(view);
  return {view.data, !stride, stride ? *stride : RowStride(Transposed(view)).value_or(0)};
}

/// All three have one of BLAS's dtypes, and the inputs are Readable.
void MultiplyReadable(const Blas& blas, const View& a, const View& b, const View& out) {
  const int rank = out.rank();
  const int64_t size = SizeOf(out.dtype);
  Walk<2> batch;
  for (int axis = 0; axis + 2 < rank; ++axis) {
    batch.Add(out.shape[axis],
              {a.BroadcastStride(axis, rank) * size, b.BroadcastStride(axis, rank) * size});
  }
  int64_t m = out.shape[rank - 2];
  const int64_t n = out.shape.back();
  const int64_t k = a.shape.back();
  const BlasMatrix left = FirstMatrix(a);
  const BlasMatrix right = FirstMatrix(b);
  // Matrices that follow each other and share `b` are one taller matrix.
  const Walk<2>::Axis inner = batch.innermost();
  if (inner.strides[1] == 0 && !left.transposed && inner.strides[0] == m * left.stride * size &&
      m * inner.size <= kMaxBlasSize) {
    m *= batch.TakeInnermost().size;
  }
  const int threads = ThreadsForMatrices(batch.count(), SaturatedProduct(m * n, k));
  // Nothing can interrupt a call of BLAS, so a product of many seconds is cut into bands of rows.
  constexpr int64_t kMostProducts = int64_t{1} << 36;
  constexpr int64_t kLeastRows = 1024;
  const int64_t band = std::max(kMostProducts / (n * k), kLeastRows);
  const int64_t bands = CeilDiv(m, band);
  const int64_t row_bytes = (left.transposed ? 1 : left.stride) * size;
  ParallelFor(batch.count() * bands, threads, [&](int64_t begin, int64_t end) {
    for (int64_t at = begin; at < end; ++at) {
      const int64_t i = at / bands;
      const int64_t row = at % bands * band;
      const auto offsets = batch.OffsetsOf(i);
      blas.multiply(out.dtype, static_cast<int>(std::min(band, m - row)), static_cast<int>(n),
                    static_cast<int>(k),
                    {a.data + offsets[0] + row * row_bytes, left.transposed, left.stride},
                    {b.data + offsets[1], right.transposed, right.stride},
                    out.data + (i * m + row) * n * size);
    }
  });
}

constexpr int kDigitBits = 16;
constexpr int64_t kMostDigitTerms = int64_t{1} << 20;  // Their sum is below 2^52, and so exact.

/// The low `count` digits of each integer, as doubles.
std::vector<Array> DigitsOf(const View& view, DType via, int count) {
  const Array whole = Array::Copy(view, via, DType::kUInt64);
  std::vector<Array> digits;
  for (int place = 0; place < count; ++place) {
    auto* digit = digits.emplace_back(DType::kDouble, view.shape).As<double>();
    for (int64_t i = 0, size = view.count(); i < size; ++i) {
      digit[i] = static_cast<uint16_t>(whole.As<uint64_t>()[i] >> place * kDigitBits);
    }
  }
  return digits;
}

/// BLAS has no integers, but it multiplies their digits exactly.
void MultiplyIntegers(const Blas& blas, const View& a, const View& b, const View& out) {
  const int places = static_cast<int>(CeilDiv(SizeOf(out.dtype) * 8, kDigitBits));
  const Array sums(DType::kUInt64, out.shape);
  const Array product(DType::kDouble, out.shape);
  Fill(sums, Scalar::Of(0));
  for (int64_t start = 0; start < a.shape.back(); start += kMostDigitTerms) {
    const int64_t terms = std::min(kMostDigitTerms, a.shape.back() - start);
    const auto left = DigitsOf(a.Slice(a.rank() - 1, start, terms), out.dtype, places);
    const auto right = DigitsOf(b.Slice(b.rank() - 2, start, terms), out.dtype, places);
    for (int i = 0; i < places; ++i) {
      for (int j = 0; i + j < places; ++j) {
        MultiplyReadable(blas, left[i], right[j], product);
        for (int64_t at = 0, count = out.count(); at < count; ++at) {
          const auto part = static_cast<int64_t>(product.As<double>()[at]);
          sums.As<uint64_t>()[at] += static_cast<uint64_t>(part) << (i + j) * kDigitBits;
        }
      }
    }
  }
  CopyView(sums, out);
}

/// Converts the factors `terms` of their common axis at a time.
void MultiplyByParts(const Blas& blas, const View& a, const View& b, int64_t terms,
                     const View& out) {
  const bool is_complex = IsComplex(out.dtype);
  const Array sums(is_complex ? DType::kComplex128 : DType::kDouble, out.shape);
  const Array product(Widened(out.dtype), out.shape);
  Fill(sums, Scalar::Of(0));
  ForEachBlock(a.shape.back(), terms, 1, [&](int64_t first, int64_t count) {
    MultiplyReadable(blas, Readable(a.Slice(a.rank() - 1, first, count), out.dtype),
                     Readable(b.Slice(b.rank() - 2, first, count), out.dtype), product);
    const Array part = Array::Dense(product, sums.dtype);
    for (int64_t i = 0, size = out.count() * (is_complex ? 2 : 1); i < size; ++i) {
      sums.As<double>()[i] += part.As<double>()[i];
    }
  });
  CopyView(sums, out);
}

}  // namespace

void MultiplyMatrices(const Blas& blas, const View& a, const View& b, const View& out) {
  if (out.count() == 0 || a.shape.back() == 0) return Fill(out, Scalar::Of(0));
  if (IsIntegral(out.dtype)) return MultiplyIntegers(blas, a, b, out);
  constexpr int64_t kConvertedAtOnce = 1 << 20;
  constexpr int64_t kFewestTerms = 256;
  const auto converted = [&](const View& factor) {
    return factor.dtype == Widened(out.dtype) ? 0 : factor.count() / a.shape.back();
  };
  const int64_t room = std::max(kConvertedAtOnce, SaturatedProduct(out.count(), 16));
  const int64_t per_term = converted(a) + converted(b);
  const int64_t terms = per_term > 0 ? std::max(room / per_term, kFewestTerms) : a.shape.back();
  if (terms < a.shape.back()) return MultiplyByParts(blas, a, b, terms, out);
  const Array product = Array::StandIn(out, Widened(out.dtype));
  MultiplyReadable(blas, Readable(a, out.dtype), Readable(b, out.dtype), product);
  CopyView(product, out);
}

}  // namespace foothill::ops
