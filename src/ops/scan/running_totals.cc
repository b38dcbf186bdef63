// Running sums and products, in double precision or 64 bits.
#include "engine/array/parallel.h"
#include "engine/array/walk.h"
#include "engine/loop.h"
#include "ops/scan/declarations.h"
#include "ops/scan/scanner.h"

namespace foothill::ops {
namespace {

constexpr int64_t kScanChunk = 4096;
constexpr int64_t kScanColumns = 2048;
constexpr int64_t kLargestState = 16;

/// `in` and `out` are dense, and of the scanner's dtype.
class Scan {
 public:
  Scan(const Scanner& scanner, const View& in, const View& out, int axis)
      : scanner_(scanner),
        in_(in.data),
        out_(out.data),
        size_(SizeOf(scanner.dtype)),
        around_(in.shape, axis),
        threads_(ThreadsForElements(in.count(), 4 * size_)) {}

  void Run() const {
    if (around_.inner > 1) return DownColumns();
    if (scanner_.chunk == nullptr || around_.outer >= threads_) {
      return ParallelFor(around_.outer, threads_, [&](int64_t begin, int64_t end) {
        for (int64_t row = begin; row < end; ++row) AlongRow(row);
      });
    }
    for (int64_t row = 0; row < around_.outer; ++row) AlongSharedRow(row);
  }

 private:
  void DownColumns() const {
    const auto [outer, length, inner] = around_;
    const int64_t pieces = std::max(CeilDiv(threads_, outer), CeilDiv(inner, kScanColumns));
    const int64_t width = CeilDiv(inner, pieces * kCacheLine) * kCacheLine;
    const int64_t tiles = CeilDiv(inner, width);
    const auto run = [&, length = length, inner = inner](int64_t begin, int64_t end,
                                                         std::byte* states) {
      for (int64_t task = begin; task < end; ++task) {
        const int64_t first = task % tiles * width;
        const int64_t offset = (task / tiles * length * inner + first) * size_;
        scanner_.columns(in_ + offset, out_ + offset, length, std::min(width, inner - first), inner,
                         states);
      }
    };
    ParallelForWithScratch(outer * tiles, threads_, width * kLargestState, run);
  }

  double OnChunk(decltype(Scanner::chunk) kernel, int64_t row, int64_t chunk, double carry) const {
    const int64_t first = chunk * kScanChunk;
    const int64_t offset = (row * around_.length + first) * size_;
    return kernel(in_ + offset, out_ + offset, std::min(kScanChunk, around_.length - first), carry);
  }

  int64_t chunks() const { return CeilDiv(around_.length, kScanChunk); }

  void AlongRow(int64_t row) const {
    const int64_t offset = row * around_.length * size_;
    if (scanner_.chunk == nullptr) return scanner_.row(in_ + offset, out_ + offset, around_.length);
    double carry = -0.0;
    for (int64_t chunk = 0; chunk < chunks(); ++chunk) {
      carry += OnChunk(scanner_.chunk, row, chunk, carry);
    }
  }

  void AlongSharedRow(int64_t row) const {
    std::vector<double> carries(chunks());
    ParallelFor(chunks(), threads_, [&](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) carries[i] = OnChunk(scanner_.total, row, i, 0);
    });
    double carry = -0.0;
    for (double& total : carries) total = std::exchange(carry, carry + total);
    ParallelFor(chunks(), threads_, [&](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) OnChunk(scanner_.chunk, row, i, carries[i]);
    });
  }

  const Scanner& scanner_;
  const std::byte* in_;
  std::byte* out_;
  int64_t size_;
  AroundAxis around_;
  int threads_;
};

void ScanInto(bool multiplies, const View& in, const View& out, int axis) {
  if (out.count() == 0) return;
  const Scanner& scanner = ScannerFor(multiplies, out.dtype);
  const Array results = Array::StandIn(out, scanner.dtype);
  const bool reads_in_place =
      in.dtype == out.dtype && in.dtype == scanner.dtype && in.IsContiguous() && in.IsAligned();
  if (!reads_in_place) ConvertView(in, out.dtype, results);
  Scan(scanner, reads_in_place ? in : results, results, axis).Run();
  CopyView(results, out);
}

Status PlanRunningTotal(ArrayCall& call, bool multiplies) {
  int axis = 0;
  FOOTHILL_TRY(ResolveDim(call, axis));
  FOOTHILL_TRY(
      call.Expect(call["out"], call["self"].shape, AccumulatedDType(call), Layout::kAnyStrides));
  const bool exclusive = call.Flag("exclusive");
  const bool reverse = call.Flag("reverse");
  if (!exclusive) call.AllowInPlace();
  return call.Then([=](Tensors& t) {
    View in = t["self"].AtLeast1D();
    View out = t["out"].AtLeast1D();
    if (reverse) in = in.Reversed(axis), out = out.Reversed(axis);
    if (!exclusive) return ScanInto(multiplies, in, out, axis);
    const int64_t rest = in.shape[axis] - 1;
    ScanInto(multiplies, in.Slice(axis, 0, rest), out.Slice(axis, 1, rest), axis);
    Fill(out.Slice(axis, 0, 1), Scalar::Of(0));
  });
}

}  // namespace

Status PlanCumsum(ArrayCall& call) { return PlanRunningTotal(call, false); }
Status PlanCumprod(ArrayCall& call) { return PlanRunningTotal(call, true); }

}  // namespace foothill::ops
