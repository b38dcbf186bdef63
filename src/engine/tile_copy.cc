#include "engine/tile_copy.h"

#include <cstdlib>
#include <cstring>
#include <type_traits>
#include <utility>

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

bool PrefersColumns(const TileLayout& from, TileShape shape) {
  if (shape.cols < 8) return shape.rows > shape.cols;
  // Use up each line of a transposed source at once: its lines may all share one cache set.
  return shape.rows >= 8 && from.row_stride != 0 &&
         std::abs(from.row_stride) < std::abs(from.col_stride);
}

}  // namespace

void CopyTile(TileLayout from, TileLayout to, TileShape shape, int size) {
  if (from.col_stride == size && to.col_stride == size) {
    // Each row is one long element.
    size *= static_cast<int>(std::exchange(shape.cols, 1));
  }
  if (PrefersColumns(from, shape)) {
    std::swap(from.row_stride, from.col_stride);
    std::swap(to.row_stride, to.col_stride);
    std::swap(shape.rows, shape.cols);
  }
  CopyElementsBySize<4, 8, 2, 1, 16, 12, 24, 32>(from, to, shape, size);
}

}  // namespace foothill
