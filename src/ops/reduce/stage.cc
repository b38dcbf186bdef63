#include "ops/reduce/stage.h"

namespace foothill::ops {

TileLayout Stage::Converted(std::byte* packed, TileShape shape) const {
  if (conversion_.empty()) return TileLayout::Packed(packed, shape, size_);
  std::byte* const spare[] = {memory_, memory_ + kBufferBytes};
  std::byte* result = memory_ + 2 * kBufferBytes;
  conversion_.Run(packed, result, shape.count(), spare, false);
  return TileLayout::Packed(result, shape, converted_size_);
}

TileLayout Stage::Fetch(TileLayout tile, TileShape shape) const {
  if (aligned_ && conversion_.empty() && tile.IsPacked({1, shape.cols}, size_)) return tile;
  if (aligned_ && tile.IsPacked(shape, size_)) return Converted(tile.data, shape);
  CopyTile(tile, TileLayout::Packed(memory_, shape, size_), shape, size_);
  return Converted(memory_, shape);
}

TileLayout Stage::Fetch(std::byte* data, int64_t row_stride, const Walk<1>& walk, int64_t first,
                        TileShape shape) const {
  const auto run = walk.innermost();
  if (first % run.size + shape.cols <= run.size) {
    return Fetch({data + walk.OffsetsOf(first)[0], row_stride, run.strides[0]}, shape);
  }
  const auto runs = walk.axes[walk.axes.size() - 2];
  for (int64_t done = 0; done < shape.cols;) {
    const int64_t position = first + done;
    TileShape piece{1, std::min(run.size - position % run.size, shape.cols - done)};
    if (piece.cols == run.size) {
      piece.rows =
          std::min(runs.size - position / run.size % runs.size, (shape.cols - done) / run.size);
    }
    std::byte* from = data + walk.OffsetsOf(position)[0];
    for (int64_t row = 0; row < shape.rows; ++row) {
      std::byte* to = memory_ + (row * shape.cols + done) * size_;
      CopyTile({from + row * row_stride, runs.strides[0], run.strides[0]},
               TileLayout::Packed(to, piece, size_), piece, size_);
    }
    done += piece.count();
  }
  return Converted(memory_, shape);
}

}  // namespace foothill::ops
