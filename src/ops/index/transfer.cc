#include "ops/index/transfer.h"

#include <cstring>

#include "core/elements.h"
#include "core/prefetch.h"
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
  constexpr int64_t kSize = sizeof(T);
  if (patch.cols.strides != Pairs::Offsets{kSize, 0, kSize} || patch.cols.size < 8) {
    return ForEachPair(patch, [](std::byte* element, const std::byte* value) {
      T& own = *reinterpret_cast<T*>(element);
      own = Updated<kUpdate>(own, *reinterpret_cast<const T*>(value));
    });
  }
  const int64_t count = std::exchange(patch.cols, std::exchange(patch.rows, {})).size;
  ForEachPair(patch, [count](std::byte* elements, const std::byte* values) {
    T* const own = reinterpret_cast<T*>(elements);
    const T* const given = reinterpret_cast<const T*>(values);
    for (int64_t i = 0; i < count; ++i) own[i] = Updated<kUpdate>(own[i], given[i]);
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

/// Value i goes with `table[i]`, moved on by `offsets[i] * step` elements. The two have the values'
/// shape, and `table` has stride 0 on the axes that indices decide.
void TransferPairs(const View& table, const View& offsets, int64_t step, const View& values,
                   bool writes, PatchKernel kernel) {
  const int size = SizeOf(values.dtype);
  Pairs pairs;
  for (int axis = 0; axis < values.rank(); ++axis) {
    pairs.Add(values.shape[axis],
              {table.strides[axis] * size, offsets.strides[axis] * 8, values.strides[axis] * size});
  }
  const auto run = [&](Pairs part, Pairs::Offsets start) {
    const Pairs::Axis cols = part.TakeInnermost();
    const Pairs::Axis rows = part.TakeInnermost();
    for (int64_t i = 0, count = part.count(); i < count; ++i) {
      const Pairs::Offsets at = part.OffsetsOf(i);
      kernel({table.data + start[kTable] + at[kTable],
              offsets.data + start[kOffsets] + at[kOffsets],
              values.data + start[kValues] + at[kValues], step * size, rows, cols});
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

/// Converts all that needs it at once.
void TransferBlock(const Selection& selection, const View& values, bool writes,
                   PatchKernel kernel) {
  View table{selection.table.data, selection.table.dtype, selection.shape, {}};
  for (const int64_t axis : selection.table_axes) {
    table.strides.push_back(axis == Selection::kDecided ? 0 : selection.table.strides[axis]);
  }
  const std::optional<int64_t> stride = selection.OnlyStride();
  const Array offsets = stride ? Array::Typed(selection.indices[0].index, DType::kInt64)
                               : selection.Offsets(selection.VaryingShape());
  TransferPairs(table, offsets.BroadcastTo(selection.shape), stride.value_or(1),
                Array::Typed(values, table.dtype), writes, kernel);
}

/// The shape of what TransferBlock would have to hold in memory of its own.
Dims StagedShape(const Selection& selection, const View& values) {
  const auto suits = [](const View& view, DType dtype) {
    return view.dtype == dtype && view.IsAligned();
  };
  const bool uses_index =
      selection.OnlyStride() && suits(selection.indices[0].index, DType::kInt64);
  const bool uses_values = suits(values, selection.table.dtype);
  Dims staged = selection.VaryingShape();
  for (int axis = 0; axis < staged.size(); ++axis) {
    if (uses_index) staged[axis] = 1;
    if (!uses_values && values.strides[axis] != 0) staged[axis] = values.shape[axis];
  }
  return staged;
}

void Transfer(const Selection& selection, const View& values, bool writes, PatchKernel kernel) {
  if (values.count() == 0) return;
  int64_t block = writes ? kUpdatedElements : kBlockElements;
  if (values.count() <= block) return TransferBlock(selection, values, writes, kernel);
  const Dims staged = StagedShape(selection, values);
  if (ElementCount(staged) <= block) return TransferBlock(selection, values, writes, kernel);
  for (int axis = staged.size() - 1; staged[axis] == 1; --axis) block *= values.shape[axis];
  // With fewer blocks than threads, those do better to share each block.
  const int threads = ThreadsForElements(values.count(), 32);
  const bool takes_turns = writes || values.count() / block < threads;
  ForEachSlab(values.shape, block, takes_turns ? 1 : threads, [&](const Box& box) {
    TransferBlock(selection.Part(box), box.Of(values), writes, kernel);
  });
}

}  // namespace

void ReadSelected(const Selection& selection, const View& values) {
  Transfer(selection, values, false, CopierOf<true>(values.dtype));
}

void UpdateSelected(const Selection& selection, Update update, const View& values) {
  Transfer(selection, values.BroadcastTo(selection.shape), true,
           UpdaterOf(update, selection.table.dtype));
}

}  // namespace foothill::ops
