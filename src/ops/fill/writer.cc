#include "ops/fill/writer.h"

#include <algorithm>

#include "engine/axes.h"
#include "engine/conversion.h"
#include "engine/registry.h"
#include "engine/tile_copy.h"
#include "runtime/thread_pool.h"

namespace foothill::ops {
namespace {

constexpr int64_t kWorkPerThread = 32 << 10;  // Elements times Operator::cost.

class Writer : public Solution {
 public:
  explicit Writer(void (*write)(const Call&)) : write_(write) {}

  Status Run(const Call& call) const override {
    write_(call);
    return {};
  }

 private:
  void (*write_)(const Call&);
};

/// At least two, in row-major order whatever the strides.
Axes AxesOf(const View& view) {
  Axes axes;
  for (int axis = view.rank() - 1; axis >= 0; --axis) {
    if (view.shape[axis] > 1) {
      axes.push_back({view.shape[axis], {view.strides[axis] * SizeOf(view.dtype)}});
    }
  }
  while (axes.size() < 2) axes.push_back({1, {}});
  return axes;
}

/// Copies packed elements to those of `out` from index `first` on.
void Scatter(std::byte* from, const View& out, const Axes& axes, int64_t first, int64_t count) {
  const int size = SizeOf(out.dtype);
  const int64_t cols = axes[0].size;
  while (count > 0) {
    std::byte* to = out.data;
    int64_t rest = first;
    for (const Axis& axis : axes) {
      to += rest % axis.size * axis.strides[0];
      rest /= axis.size;
    }
    TileShape tile = {1, std::min(count, cols - first % cols)};
    if (tile.cols == cols) {
      tile.rows = std::min(count / cols, axes[1].size - first / cols % axes[1].size);
    }
    CopyTile(TileLayout::Packed(from, tile, size), {to, axes[1].strides[0], axes[0].strides[0]},
             tile, size);
    from += tile.count() * size;
    first += tile.count();
    count -= tile.count();
  }
}

}  // namespace

bool RegisterWriter(const Operator& op, void (*write)(const Call&)) {
  return RegisterCpuSolution(op, op.dtypes, std::make_shared<Writer>(write));
}

Status CheckNotNegative(const Attribute& size) {
  if (size.value.integer() >= 0) return {};
  return InvalidParam("`{}` must not be negative, but is {}", size.name, size.value.integer());
}

void WriteSequence(const Call& call, DType dtype, const Generator& generate) {
  const Settings& settings = Settings::Get();
  const View& out = call.out;
  const int64_t total = out.count();
  const int size = SizeOf(out.dtype);
  const bool packed = out.IsContiguous() && out.IsAligned();
  const bool stream = packed && total * size >= settings.streaming_bytes();
  const Conversion conversion = stream && dtype == out.dtype
                                    ? Conversion::Copying(settings.simd_target(), dtype)
                                    : Conversion(settings.simd_target(), {dtype, out.dtype});
  const Axes axes = AxesOf(out);

  // The first block is short, so that the others start cache lines.
  const auto skipped =
      static_cast<int64_t>(reinterpret_cast<uintptr_t>(out.data) % kCacheLine) / size;
  const int64_t blocks = CeilDiv(skipped + total, kSequenceBlock);
  const int threads = ThreadsFor(total * call.op->cost / kWorkPerThread);
  ParallelFor(blocks, threads, [&](int64_t begin, int64_t end) {
    alignas(kCacheLine) std::byte buffers[2][kSequenceBlock * SizeOf(DType::kComplex128)];
    std::byte* const spare[] = {buffers[0], buffers[1]};
    for (int64_t block = begin; block < end; ++block) {
      const int64_t first = std::max<int64_t>(block * kSequenceBlock - skipped, 0);
      const int64_t count = std::min((block + 1) * kSequenceBlock - skipped, total) - first;
      generate(first, count, packed && conversion.empty() ? out.data + first * size : spare[0]);
      if (packed) {
        conversion.Run(spare[0], out.data + first * size, count, spare, stream);
      } else {
        Scatter(conversion.RunToSpare(spare[0], count, spare), out, axes, first, count);
      }
    }
    if (stream) FinishStreaming();
  });
}

}  // namespace foothill::ops
