#pragma once

#include <cstddef>
#include <cstdint>

namespace foothill {

struct TileShape {
  int64_t rows;
  int64_t cols;

  int64_t count() const { return rows * cols; }
  bool operator==(const TileShape&) const = default;
};

/// Where the elements of a tile lie. Strides are in bytes.
struct TileLayout {
  std::byte* data;
  int64_t row_stride;
  int64_t col_stride;

  static TileLayout Packed(std::byte* data, TileShape shape, int size) {
    return {data, shape.cols * size, size};
  }

  bool IsPacked(TileShape shape, int size) const {
    return (shape.cols == 1 || col_stride == size) &&
           (shape.rows == 1 || row_stride == shape.cols * size);
  }
};

/// Copies elements of `size` bytes, at any alignment. The two sides must not overlap.
void CopyTile(TileLayout from, TileLayout to, TileShape shape, int size);

}  // namespace foothill
