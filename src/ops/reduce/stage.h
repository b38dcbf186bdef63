#pragma once

#include "engine/array/walk.h"
#include "engine/conversion.h"
#include "engine/fusion/producer.h"
#include "engine/tile_copy.h"
#include "ops/reduce/reducer.h"

namespace foothill::ops {

/// Brings up to kChunk values into the form that a kernel reads: aligned, of its dtype, and packed
/// along each row. Each thread has its own.
class Stage {
 public:
  static constexpr int64_t kBufferBytes = kChunk * 16;
  static constexpr int64_t kBytes = 3 * kBufferBytes;

  /// `size` is that of a value in memory, and `converted_size` that after `conversion`.
  Stage(const Conversion& conversion, int size, int converted_size, bool aligned, std::byte* memory)
      : conversion_(conversion),
        size_(size),
        converted_size_(converted_size),
        aligned_(aligned),
        memory_(memory) {}

  /// The tile itself if it has that form, and then it may have any size.
  TileLayout Fetch(TileLayout tile, TileShape shape) const;

  /// The same for rows that are positions [first, first + shape.cols) of a walk in bytes.
  TileLayout Fetch(std::byte* data, int64_t row_stride, const Walk<1>& walk, int64_t first,
                   TileShape shape) const;

  /// The same for packed rows of a producer, from its element `first` on.
  TileLayout Fetch(const Producer& producer, int64_t first, TileShape shape) const {
    producer.Write(first, shape.count(), memory_);
    return Converted(memory_, shape);
  }

  /// Room for kChunk values, which no fetched tile uses.
  std::byte* spare() const { return memory_ + kBufferBytes; }

 private:
  TileLayout Converted(std::byte* packed, TileShape shape) const;

  const Conversion& conversion_;
  int size_;
  int converted_size_;
  bool aligned_;
  std::byte* memory_;
};

}  // namespace foothill::ops
