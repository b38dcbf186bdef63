#include "engine/fusion/producer.h"

#include "engine/loop.h"

namespace foothill {

Producer::Producer(const View& result, Operands leaves, const CompiledSweep& values,
                   const CompiledSweep* sum)
    : dtype_(result.dtype), leaves_(leaves), values_(values), sum_(sum) {
  for (int axis = 0; axis < result.rank(); ++axis) {
    Leaves::Offsets strides{};
    for (int i = 0; const View& leaf : leaves) {
      strides[i++] = leaf.BroadcastStride(axis, result.rank()) * SizeOf(leaf.dtype);
    }
    walk_.Add(result.shape[axis], strides);
  }
  run_ = walk_.innermost();
  for (int i = 0; const View& leaf : leaves) {
    const int64_t stride = run_.strides[i];
    repeated_ |= uint32_t{stride == 0} << i++;
    is_direct_ &= leaf.IsAligned() && (stride == 0 || stride == SizeOf(leaf.dtype));
  }
}

Strip Producer::StripAt(int64_t first, int64_t count, const Program& program) const {
  Strip strip(repeated_, false, count, &program.attributes());
  if (walk_.axes.size() == 1) {
    for (size_t i = 0; i < leaves_.size(); ++i) {
      strip.data[i] = leaves_[i].data + first * run_.strides[i];
    }
    return strip;
  }
  const Leaves::Offsets offsets = walk_.OffsetsOf(first);
  for (size_t i = 0; i < leaves_.size(); ++i) strip.data[i] = leaves_[i].data + offsets[i];
  return strip;
}

void Producer::Write(int64_t first, int64_t count, std::byte* to) const {
  const Program& program = values_.program;
  const Leaves::Axis runs = walk_.axes.size() > 1 ? walk_.axes[walk_.axes.size() - 2] : run_;
  for (const int64_t end = first + count; first < end;) {
    Dims piece = {1, std::min(run_.size - first % run_.size, end - first)};
    if (piece[1] == run_.size) {
      piece[0] = std::min(runs.size - first / run_.size % runs.size, (end - first) / run_.size);
    }
    Strip strip = StripAt(first, piece[1], program);
    if (is_direct_ && piece[0] == 1) {
      strip.data[leaves_.size()] = to;
      RunKernel(program.kernel(), strip);
    } else {
      Loop loop(piece, program.kernel(), {.cost = 0, .attributes = &program.attributes()});
      for (size_t i = 0; i < leaves_.size(); ++i) {
        const DType dtype = leaves_[i].dtype;
        const Dims strides = {runs.strides[i] / SizeOf(dtype), run_.strides[i] / SizeOf(dtype)};
        loop.Add(View{strip.data[i], dtype, piece, strides});
      }
      loop.Add(View::Contiguous(to, dtype_, piece));
      loop.Run();
    }
    first += ElementCount(piece);
    to += ElementCount(piece) * SizeOf(dtype_);
  }
}

int64_t Producer::SumRows(int64_t first, int64_t length, int64_t rows, double* lanes) const {
  if (sum_ == nullptr || !is_direct_) return 0;
  const Kernel& kernel = sum_->program.kernel();
  const int64_t count = length & -int64_t{kernel.group};
  if (count == 0) return 0;
  std::fill_n(lanes, rows * Routine::kSumLanes, 0.0);
  for (; rows > 0; --rows, first += length, lanes += Routine::kSumLanes) {
    if (walk_.axes.size() > 1 && first % run_.size + count > run_.size) return 0;
    Strip strip = StripAt(first, count, sum_->program);
    strip.data[leaves_.size()] = reinterpret_cast<std::byte*>(lanes);
    RunKernel(kernel, strip);
  }
  return count;
}

}  // namespace foothill
