#include "engine/tile_copy.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <type_traits>
#include <utility>

#include "core/prefetch.h"

namespace foothill {
namespace {

/// `Size` is int, or a constant that lets the compiler turn each copy into one move.
template <class Size>
void CopyElements(TileLayout from, TileLayout to, TileShape shape, Size size) {
  for (int64_t row = 0; row < shape.rows; ++row) {
    const std::byte* __restrict source = from.data + row * from.row_stride;
    std::byte* __restrict target = to.data + row * to.row_stride;
    if (from.col_stride == 0 && to.col_stride == size) {
      for (int64_t col = 0; col < shape.cols; ++col) std::memcpy(target + col * size, source, size);
      continue;
    }
#pragma GCC unroll 4
    for (int64_t col = 0; col < shape.cols; ++col) {
      std::memcpy(target + col * to.col_stride, source + col * from.col_stride, size);
    }
  }
}

template <int... kSizes>
void CopyElementsBySize(TileLayout from, TileLayout to, TileShape shape, int size) {
  const bool copied =
      ((size == kSizes &&
        (CopyElements(from, to, shape, std::integral_constant<int, kSizes>()), true)) ||
       ...);
  if (!copied) CopyElements(from, to, shape, size);
}

/// For a source whose columns are packed and a target whose rows are: squares of 16-byte vectors
/// turn in registers. Returns the part that it copied.
template <class T>
TileShape TransposeSquares(TileLayout from, TileLayout to, TileShape shape) {
  using Vector [[gnu::vector_size(16)]] = T;
  constexpr int kSize = sizeof(T);
  constexpr int kSide = 16 / kSize;
  constexpr int kAhead = 16;  // Columns, whose stride the hardware does not follow.
  shape = {shape.rows / kSide * kSide, shape.cols / kSide * kSide};
  for (int64_t col = 0; col < shape.cols; col += kSide) {
    for (int64_t row = 0; row < shape.rows; row += kSide) {
      Vector lines[kSide];
      for (int i = 0; i < kSide; ++i) {
        const std::byte* source = from.data + (col + i) * from.col_stride + row * kSize;
        if (row * kSize % 64 == 0) Prefetch(source, kAhead * from.col_stride);
        std::memcpy(lines + i, source, 16);
      }
      for (int round = 1; round < kSide; round *= 2) {
        Vector mixed[kSide];
        for (int i = 0; i < kSide / 2; ++i) {
          const Vector a = lines[i];
          const Vector b = lines[i + kSide / 2];
          if constexpr (kSide == 4) {
            mixed[2 * i] = __builtin_shufflevector(a, b, 0, 4, 1, 5);
            mixed[2 * i + 1] = __builtin_shufflevector(a, b, 2, 6, 3, 7);
          } else {
            mixed[2 * i] = __builtin_shufflevector(a, b, 0, 2);
            mixed[2 * i + 1] = __builtin_shufflevector(a, b, 1, 3);
          }
        }
        for (int i = 0; i < kSide; ++i) lines[i] = mixed[i];
      }
      for (int i = 0; i < kSide; ++i) {
        std::memcpy(to.data + (row + i) * to.row_stride + col * kSize, lines + i, 16);
      }
    }
  }
  return shape;
}

TileLayout From(TileLayout tile, int64_t row, int64_t col) {
  tile.data += row * tile.row_stride + col * tile.col_stride;
  return tile;
}

bool PrefersColumns(const TileLayout& from, TileShape shape) {
  if (shape.cols < 8) return shape.rows > shape.cols;
  // Use up each line of a transposed source at once: its lines may all share one cache set.
  return shape.rows >= 8 && from.row_stride != 0 &&
         std::abs(from.row_stride) < std::abs(from.col_stride);
}

void CopyInBestOrder(TileLayout from, TileLayout to, TileShape shape, int size) {
  if (PrefersColumns(from, shape)) {
    std::swap(from.row_stride, from.col_stride);
    std::swap(to.row_stride, to.col_stride);
    std::swap(shape.rows, shape.cols);
  }
  CopyElementsBySize<4, 8, 2, 1, 16, 12, 24, 32>(from, to, shape, size);
}

}  // namespace

void CopyTile(TileLayout from, TileLayout to, TileShape shape, int size) {
  if (from.col_stride == size && to.col_stride == size) {
    // Each row is one long element.
    return CopyInBestOrder(from, to, {shape.rows, 1}, size * static_cast<int>(shape.cols));
  }
  const bool transposes = from.row_stride == size && to.col_stride == size;
  if (!transposes || (size != 4 && size != 8) || std::min(shape.rows, shape.cols) < 4) {
    return CopyInBestOrder(from, to, shape, size);
  }
  const auto [rows, cols] = size == 4 ? TransposeSquares<uint32_t>(from, to, shape)
                                      : TransposeSquares<uint64_t>(from, to, shape);
  if (cols < shape.cols) {
    CopyInBestOrder(From(from, 0, cols), From(to, 0, cols), {rows, shape.cols - cols}, size);
  }
  if (rows < shape.rows) {
    CopyInBestOrder(From(from, rows, 0), From(to, rows, 0), {shape.rows - rows, shape.cols}, size);
  }
}

}  // namespace foothill
