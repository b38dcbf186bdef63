#include "engine/tile_runner.h"

#include <algorithm>

#include "engine/cast_kernels.h"
#include "runtime/settings.h"

namespace foothill {
namespace {

/// Packs a tile. Every other element of a row is what the real parts of complex values are, so
/// those casts can do that case in vectors.
void Pack(TileLayout from, std::byte* to, TileShape shape, int size, bool aligned) {
  constexpr int64_t kShortestRow = 64;
  const DType part = size == 2 ? DType::kFloat16 : size == 4 ? DType::kFloat : DType::kDouble;
  if (from.col_stride != 2 * size || size != SizeOf(part) || !aligned ||
      shape.cols < kShortestRow) {
    return CopyTile(from, TileLayout::Packed(to, shape, size), shape, size);
  }
  const CastKernels& casts = CastKernelsFor(Settings::Get().simd_target());
  const int64_t last = shape.cols - 1;  // Nothing may be read after it.
  for (int64_t row = 0; row < shape.rows;
       ++row, from.data += from.row_stride, to += shape.cols * size) {
    Strip strip(0, false, last, &kNoAttributes);
    strip.data[0] = from.data;
    strip.data[1] = to;
    RunKernel(casts.direct[IndexOf(ComplexOf(part))][IndexOf(part)], strip);
    std::memcpy(to + last * size, from.data + 2 * last * size, size);
  }
}

}  // namespace

TileRunner::TileRunner(const Loop& loop) : loop_(loop) {
  if (loop.staging_size_ == 0) return;
  const int64_t capacity = (loop.tile_.count() + kCacheLine - 1) & -kCacheLine;
  std::byte* next = buffers_;
  for (std::byte*& spare : spare_) spare = std::exchange(next, next + capacity * loop.spare_size_);
  for (int i = 0; i < loop.operand_count_; ++i) {
    if (!loop.operands_[i].staged) continue;
    stages_[i] = {std::exchange(next, next + capacity * loop.kernel_.sizes[i]), nullptr, {}};
  }
}

void TileRunner::Run(int64_t begin, int64_t end) {
  const Axes& axes = loop_.axes_;
  const auto step = [&](int axis) {
    return axis == 0 ? loop_.tile_.cols : axis == 1 ? loop_.tile_.rows : 1;
  };

  int64_t index[kMaxRank] = {};  // Of the tile's first element.
  int64_t rest = begin;
  for (int axis = 0; rest > 0; ++axis) {
    const int64_t tiles = CeilDiv(axes[axis].size, step(axis));
    index[axis] = rest % tiles * step(axis);
    rest /= tiles;
  }

  for (int64_t tile = begin; tile < end; ++tile) {
    std::byte* origins[kMaxLoopOperands];
    for (int i = 0; i < loop_.operand_count_; ++i) {
      origins[i] = loop_.origins_[i];
      for (int axis = 0; axis < axes.size(); ++axis)
        origins[i] += index[axis] * axes[axis].strides[i];
    }
    RunTile(origins, {std::min(step(1), axes[1].size - index[1]),
                      std::min(step(0), axes[0].size - index[0])});
    for (int axis = 0; axis < axes.size(); ++axis) {
      index[axis] += step(axis);
      if (index[axis] < axes[axis].size) break;
      index[axis] = 0;
    }
  }
  if (loop_.stream_) FinishStreaming();
}

void TileRunner::RunTile(std::byte* const* origins, TileShape shape) {
  const Kernel& kernel = loop_.kernel_;
  const auto in_memory = [&](int i) {
    return TileLayout{origins[i], loop_.axes_[1].strides[i], loop_.axes_[0].strides[i]};
  };

  if (loop_.moves_rows_) return CopyTile(in_memory(0), in_memory(1), shape, kernel.sizes[0]);

  Strip strip(0, loop_.stream_, loop_.flat_ ? shape.count() : shape.cols,
              loop_.options_.attributes);
  int64_t row_strides[kMaxLoopOperands] = {};
  for (int i = 0; i < kernel.operands(); ++i) {
    TileLayout layout = in_memory(i);
    if (loop_.operands_[i].staged) {
      layout = loop_.IsOutput(i) ? TileLayout::Packed(stages_[i].buffer, shape, kernel.sizes[i])
                                 : StageInput(i, layout, shape);
      if (loop_.IsOutput(i)) strip.stream = false;
    }
    strip.data[i] = layout.data;
    row_strides[i] = layout.row_stride;
    if (layout.col_stride == 0 && !loop_.IsOutput(i)) strip.repeated |= 1U << i;
  }

  RunKernelOnRows(kernel, strip, row_strides, loop_.flat_ ? 1 : shape.rows);

  for (int i = kernel.inputs; i < kernel.operands(); ++i) {
    if (loop_.operands_[i].staged) WriteOutput(i, in_memory(i), shape);
  }
}

TileLayout TileRunner::StageInput(int operand, TileLayout memory, TileShape shape) {
  // Stage a repeated value once, if the kernel can be told that it repeats.
  const bool expand = loop_.flat_ && (memory.row_stride != 0 || memory.col_stride != 0);
  const bool one_row = memory.row_stride == 0 && !expand;
  const bool one_col = memory.col_stride == 0 && !expand;
  shape = {one_row ? 1 : shape.rows, one_col ? 1 : shape.cols};

  Stage& stage = stages_[operand];
  if (stage.source != memory.data || stage.shape != shape) {
    stage = {stage.buffer, memory.data, shape};
    const Conversion& conversion = loop_.operands_[operand].conversion;
    const int size = loop_.operands_[operand].size;
    std::byte* packed = memory.data;
    if (conversion.empty() || !memory.IsPacked(shape, size) || !loop_.operands_[operand].aligned) {
      packed = conversion.empty() ? stage.buffer : spare_[0];
      Pack(memory, packed, shape, size,
           loop_.operands_[operand].aligned && loop_.options_.width == 1);
    }
    conversion.Run(packed, stage.buffer, shape.count() * loop_.options_.width, spare_, false);
  }
  const int size = loop_.kernel_.sizes[operand];
  return {stage.buffer, one_row ? 0 : shape.cols * size, one_col ? 0 : size};
}

void TileRunner::WriteOutput(int operand, TileLayout memory, TileShape shape) {
  const Conversion& conversion = loop_.operands_[operand].conversion;
  const int size = loop_.operands_[operand].size;
  const int64_t count = shape.count() * loop_.options_.width;
  std::byte* results = stages_[operand].buffer;
  if (!conversion.empty() && memory.IsPacked(shape, size) && loop_.operands_[operand].aligned) {
    conversion.Run(results, memory.data, count, spare_, loop_.stream_);
  } else {
    std::byte* packed = conversion.RunToSpare(results, count, spare_);
    CopyTile(TileLayout::Packed(packed, shape, size), memory, shape, size);
  }
}

}  // namespace foothill
