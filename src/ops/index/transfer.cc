#include "ops/index/transfer.h"

#include <cstring>

#include "core/elements.h"
#include "core/prefetch.h"
#include "engine/array/parallel.h"
#include "engine/array/walk.h"

namespace foothill::ops {
namespace {

enum Side : uint8_t { kTable, kOffsets, kValues };
using Pairs = Walk<3>;  // In bytes.

struct Patch {
  std::byte* table;
  const std::byte* offsets;
  std::byte* values;
  int64_t step;
  Pairs::Axis rows;
  Pairs::Axis cols;
};

using PatchKernel = void (*)(Patch);

/// Calls `visit(element of the table, value)`.
template <class Visitor>
void ForEachPair(const Patch& patch, const Visitor& visit) {
  const auto [table_stride, offset_stride, value_stride] = patch.cols.strides;
  for (int64_t row = 0; row < patch.rows.size; ++row) {
    std::byte* table = patch.table + row * patch.rows.strides[kTable];
    const std::byte* offsets = patch.offsets + row * patch.rows.strides[kOffsets];
    std::byte* values = patch.values + row * patch.rows.strides[kValues];
#pragma GCC unroll 4
    for (int64_t col = 0; col < patch.cols.size; ++col) {
      const int64_t offset = *reinterpret_cast<const int64_t*>(offsets + col * offset_stride);
      visit(table + col * table_stride + offset * patch.step, values + col * value_stride);
    }
  }
}

/// Reads packed values from scattered places of each row. A table larger than the caches would miss
/// at most of them, so the next row is fetched meanwhile, as far as this one's values reach.
template <int kSize>
void ReadWithinRows(Patch patch) {
  constexpr int64_t kPerLine = kCacheLine / kSize;
  const auto [table_stride, offset_stride, value_stride] = patch.rows.strides;
  for (int64_t row = 0; row < patch.rows.size; ++row) {
    const std::byte* table = patch.table + row * table_stride;
    const auto* offsets = reinterpret_cast<const int64_t*>(patch.offsets + row * offset_stride);
    std::byte* values = patch.values + row * value_stride;
    const auto read = [&](int64_t col) {
      std::memcpy(values + col * kSize, table + offsets[col] * kSize, kSize);
    };
    int64_t col = 0;
    for (; col + kPerLine <= patch.cols.size; col += kPerLine) {
      Prefetch(table, table_stride + col * kSize);
#pragma GCC unroll 16
      for (int64_t i = 0; i < kPerLine; ++i) read(col + i);
    }
    for (; col < patch.cols.size; ++col) read(col);
  }
}

template <int kSize, bool kReads>
void CopyPairs(Patch patch) {
  if (kReads && patch.step == kSize && patch.cols.strides == Pairs::Offsets{0, 8, kSize}) {
    return ReadWithinRows<kSize>(patch);
  }
  const auto copy = [](std::byte* element, std::byte* value, size_t bytes) {
    std::memcpy(kReads ? value : element, kReads ? element : value, bytes);
  };
  const size_t row_bytes = patch.cols.size * kSize;
  if (patch.cols.strides != Pairs::Offsets{kSize, 0, kSize} || row_bytes < 32) {
    return ForEachPair(patch, [&](std::byte* a, std::byte* b) { copy(a, b, kSize); });
  }
  patch.cols = std::exchange(patch.rows, {});
  ForEachPair(patch, [&](std::byte* a, std::byte* b) { copy(a, b, row_bytes); });
}

template <bool kReads>
PatchKernel CopierOf(DType dtype) {
  constexpr PatchKernel kBySize[] = {CopyPairs<1, kReads>, CopyPairs<2, kReads>,
                                     CopyPairs<4, kReads>, CopyPairs<8, kReads>,
                                     CopyPairs<16, kReads>};
  return kBySize[std::countr_zero(static_cast<unsigned>(SizeOf(dtype)))];
}

template <Update kUpdate, class T>
T Updated(T a, T b) {
  constexpr bool kAdds = kUpdate == Update::kAdd;
  if constexpr (std::is_same_v<T, Bool>) {
    const bool either = kAdds || kUpdate == Update::kMax;
    return {either ? a.bits != 0 || b.bits != 0 : a.bits != 0 && b.bits != 0};
  } else if constexpr (kIsComplex<T>) {
    if (kAdds) return {a.re + b.re, a.im + b.im};
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  } else if constexpr (kUpdate == Update::kMax || kUpdate == Update::kMin) {
    return b != b || (kUpdate == Update::kMax ? b > a : b < a) ? b : a;
  } else {
    using Wrapping = std::conditional_t<std::is_integral_v<T>, uint64_t, T>;
    // NOLINTBEGIN(bugprone-signed-char-misuse): INT8 is a number.
    const auto x = static_cast<Wrapping>(a);
    const auto y = static_cast<Wrapping>(b);
    // NOLINTEND(bugprone-signed-char-misuse)
    return static_cast<T>(kAdds ? x + y : x * y);
  }
}

template <Update kUpdate, class T>
void UpdatePairs(Patch patch) {
  ForEachPair(patch, [](std::byte* element, const std::byte* value) {
    T& own = *reinterpret_cast<T*>(element);
    own = Updated<kUpdate>(own, *reinterpret_cast<const T*>(value));
  });
}

PatchKernel UpdaterOf(Update update, DType dtype) {
  PatchKernel kernel = CopierOf<false>(dtype);
  VisitElement(dtype, [&]<class T>(std::type_identity<T>) {
    if constexpr (Widened(DTypeOf<T>()) == DTypeOf<T>()) {
      if (update == Update::kAdd) kernel = UpdatePairs<Update::kAdd, T>;
      if (update == Update::kMultiply) kernel = UpdatePairs<Update::kMultiply, T>;
      if constexpr (!kIsComplex<T>) {
        if (update == Update::kMax) kernel = UpdatePairs<Update::kMax, T>;
        if (update == Update::kMin) kernel = UpdatePairs<Update::kMin, T>;
      }
    }
  });
  return kernel;
}

/// The axis that threads share, or -1. They may write only if each keeps to its own elements.
int SharedAxis(const Pairs& pairs, bool writes, int threads) {
  for (int axis = 0; axis < pairs.axes.size(); ++axis) {
    const int64_t least = axis + 1 < pairs.axes.size() ? threads : threads * kCacheLine;
    if (pairs.axes[axis].size >= least && (!writes || pairs.axes[axis].strides[kTable] != 0)) {
      return axis;
    }
  }
  return -1;
}

void Transfer(const Selection& selection, const View& values, bool writes, PatchKernel kernel) {
  if (values.count() == 0) return;
  const int size = SizeOf(values.dtype);
  Pairs pairs;
  for (int axis = 0; axis < values.rank(); ++axis) {
    pairs.Add(values.shape[axis],
              {selection.table.strides[axis] * size, selection.offsets.strides[axis] * 8,
               values.strides[axis] * size});
  }
  const auto run = [&](Pairs part, Pairs::Offsets start) {
    const Pairs::Axis cols = part.TakeInnermost();
    const Pairs::Axis rows = part.TakeInnermost();
    for (int64_t i = 0, count = part.count(); i < count; ++i) {
      const Pairs::Offsets at = part.OffsetsOf(i);
      kernel({selection.table.data + start[kTable] + at[kTable],
              selection.offsets.data + start[kOffsets] + at[kOffsets],
              values.data + start[kValues] + at[kValues], selection.step * size, rows, cols});
    }
  };
  const int threads = ThreadsForElements(values.count(), 8 + 2 * size);
  const int shared = threads > 1 ? SharedAxis(pairs, writes, threads) : -1;
  if (shared < 0) return run(pairs, {});
  const Pairs::Axis axis = pairs.axes[shared];
  // Each piece of the innermost axis walks all the others, so those should be few.
  const bool few = shared > 0 && shared + 1 == pairs.axes.size();
  const int64_t piece = few ? CeilDiv(axis.size, threads) : 1;
  ParallelFor(CeilDiv(axis.size, piece), threads, [&](int64_t begin, int64_t end) {
    Pairs part = pairs;
    part.axes[shared].size = std::min(end * piece, axis.size) - begin * piece;
    Pairs::Offsets start = axis.strides;
    for (int64_t& offset : start) offset *= begin * piece;
    run(part, start);
  });
}

}  // namespace

void ReadSelected(const Selection& selection, const View& values) {
  Transfer(selection, values, false, CopierOf<true>(values.dtype));
}

void UpdateSelected(const Selection& selection, Update update, const View& values) {
  const DType dtype = selection.table.dtype;
  Transfer(selection, Array::Typed(values, dtype).BroadcastTo(selection.table.shape), true,
           UpdaterOf(update, dtype));
}

}  // namespace foothill::ops
