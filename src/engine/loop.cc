#include "engine/loop.h"

#include <algorithm>
#include <cstdlib>

#include "engine/tile_runner.h"
#include "runtime/settings.h"
#include "runtime/thread_pool.h"

namespace foothill {
namespace {

constexpr int64_t kShortRow = 256;
constexpr int64_t kLongestMovedRow = 1 << 20;  // In bytes.
constexpr int64_t kMaxStagedTile = 4096;
constexpr int64_t kTransposedRows = 64;
constexpr int64_t kTilesPerThread = 8;

// A unit of LoopOptions::cost takes about as long as moving 4 bytes within the caches.
constexpr int64_t kWorkPerCost = 4;

}  // namespace

Loop::Loop(const Dims& shape, const Kernel& kernel, LoopOptions options)
    : shape_(shape), kernel_(kernel), options_(options) {
  for (int axis = shape.size() - 1; axis >= 0; --axis) {
    if (shape[axis] > 1) axes_.push_back({shape[axis], {}});
  }
}

void Loop::Add(const View& view, const Conversion& conversion) {
  const int index = operand_count_++;
  Operand& operand = operands_[index];
  operand.conversion = conversion;
  operand.size = SizeOf(view.dtype) * options_.width;
  operand.aligned = view.IsAligned();
  origins_[index] = view.data;
  Axis* next = axes_.begin();
  for (int axis = shape_.size() - 1; axis >= 0; --axis) {
    if (shape_[axis] == 1) continue;
    (next++)->strides[index] = view.BroadcastStride(axis, shape_.size()) * SizeOf(view.dtype);
  }
}

void Loop::Add(const Scalar& value, DType dtype) {
  std::byte* constant = operands_[operand_count_].constant;
  value.StoreAs(dtype, constant);
  Add(View{constant, dtype, {}, {}});
}

int64_t Loop::Traffic() const {
  int64_t total = 0;
  for (int i = 0; i < operand_count_; ++i) {
    int64_t bytes = operands_[i].size;
    for (const Axis& axis : axes_) bytes *= axis.strides[i] != 0 ? axis.size : 1;
    total += bytes;
  }
  return total;
}

void Loop::ChooseStaging() {
  const Axis& cols = axes_[0];
  const Axis& rows = axes_[1];
  const int size = operands_[0].size;
  moves_rows_ = options_.copies && !stream_ && cols.strides[0] == size && cols.strides[1] == size &&
                cols.size * size <= kLongestMovedRow && origins_[0] != origins_[1];
  flat_ = rows.size > 1 && cols.size < kShortRow;
  if (moves_rows_) return;
  for (int i = 0; i < operand_count_; ++i) {
    Operand& operand = operands_[i];
    const TileLayout layout{origins_[i], rows.strides[i], cols.strides[i]};
    const bool packed = layout.IsPacked({flat_ ? rows.size : 1, cols.size}, operand.size);
    const bool repeated = layout.col_stride == 0 && (!flat_ || layout.row_stride == 0);
    operand.staged = !operand.conversion.empty() || !(packed || repeated) || !operand.aligned;
    if (operand.staged) {
      staging_size_ += kernel_.sizes[i];
      spare_size_ = std::max(spare_size_, operand.conversion.WidestSize() * options_.width);
    }
  }
  staging_size_ += 2 * spare_size_;
}

void Loop::ChooseTile(int threads, bool transposed) {
  constexpr int64_t kMaxTile = 1 << 24;  // A call can be interrupted only between tiles.
  int64_t elements = ElementCount(shape_);
  if (staging_size_ > 0) {
    elements = std::min<int64_t>(kMaxStagedTile, kStagingBytes / staging_size_ & -kCacheLine);
  } else if (threads > 1) {
    elements = CeilDiv(elements, threads * kTilesPerThread * kCacheLine) * kCacheLine;
  }
  elements = std::min(elements, kMaxTile);
  const int64_t widest =
      transposed && !flat_ ? elements / std::min(kTransposedRows, axes_[1].size) : elements;
  tile_.cols = std::min(axes_[0].size, widest);
  tile_.rows = std::min(axes_[1].size, elements / tile_.cols);
}

void Loop::Run() {
  assert(operand_count_ == kernel_.operands());
  SimplifyAxes(axes_, origins_, operand_count_);
  const bool transposed = ChooseRowAxis(axes_, operand_count_);

  // What has just been read is in the cache already, so streaming in place saves nothing.
  const Settings& settings = Settings::Get();
  const int64_t traffic = Traffic();
  stream_ =
      traffic * options_.parts >= settings.streaming_bytes() && !WritesInPlace(kernel_, origins_);
  ChooseStaging();

  const int64_t work =
      traffic + ElementCount(shape_) * (options_.cost * kWorkPerCost + staging_size_);
  const int threads = ThreadsForWork(work);
  ChooseTile(threads, transposed);

  int64_t tiles = CeilDiv(axes_[0].size, tile_.cols) * CeilDiv(axes_[1].size, tile_.rows);
  for (int axis = 2; axis < axes_.size(); ++axis) tiles *= axes_[axis].size;
  ParallelFor(tiles, threads,
              [this](int64_t begin, int64_t end) { TileRunner(*this).Run(begin, end); });
}

void ConvertView(const View& from, DType via, const View& to, int64_t parts) {
  if (to.count() == 0) return;
  const SimdTarget target = Settings::Get().simd_target();
  Conversion conversion(target, {from.dtype, via, to.dtype});
  const bool copies = conversion.empty();
  if (copies) conversion = Conversion::Copying(target, via);
  Loop loop(to.shape, conversion.TakeFirst(),
            {.cost = copies ? 0 : 1, .parts = parts, .copies = copies});
  loop.Add(from);
  loop.Add(to, conversion);
  loop.Run();
}

}  // namespace foothill
