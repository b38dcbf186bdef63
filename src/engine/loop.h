// The one strided loop. It knows bytes, not types, and so is compiled once. It merges axes, cuts
// the rest into tiles and shares those among threads. An operand that a kernel cannot use where it
// lies, because of its strides or its dtype, is staged: each tile passes through a small buffer.
#pragma once

#include <cstdint>

#include "core/scalar.h"
#include "core/view.h"
#include "engine/axes.h"
#include "engine/conversion.h"
#include "engine/kernel.h"
#include "engine/tile_copy.h"

namespace foothill {

struct LoopOptions {
  /// The work per element, with 1 for an addition. It decides when threads pay.
  int cost = 1;

  /// Adjacent values of each view that the kernel takes as one element.
  int width = 1;

  /// How many loops like this one make up the call. Their total decides on streaming.
  int64_t parts = 1;

  const Attributes* attributes = &kNoAttributes;

  /// The kernel copies its one input, bit for bit.
  bool copies = false;
};

class Loop {
 public:
  /// `shape` must not be empty. The references must outlive the loop.
  Loop(const Dims& shape, const Kernel& kernel, LoopOptions options = {});

  /// Adds the kernel's next operand, which broadcasts to the loop's shape. `conversion` leads to
  /// the kernel's dtype for an input, and from it for an output. An output may be exactly an
  /// input, but must not overlap one otherwise.
  void Add(const View& view, const Conversion& conversion = {});

  /// Adds an input that is one value.
  void Add(const Scalar& value, DType dtype);

  /// May be called once.
  void Run();

 private:
  friend class TileRunner;

  static constexpr int kStagingBytes = 32 << 10;  // On the stack of each thread.

  struct Operand {
    Conversion conversion;
    int size;  // Of one element in memory.
    bool aligned;
    bool staged;  // Set by Run.
    alignas(16) std::byte constant[16];
  };

  bool IsOutput(int operand) const { return operand >= kernel_.inputs; }
  int64_t Traffic() const;
  void ChooseStaging();
  void ChooseTile(int threads, bool transposed);

  const Dims& shape_;
  const Kernel& kernel_;
  LoopOptions options_;
  int operand_count_ = 0;
  Operand operands_[kMaxLoopOperands];
  std::byte* origins_[kMaxLoopOperands];
  Axes axes_;

  bool stream_ = false;
  bool moves_rows_ = false;  // A copy of packed rows within the caches needs no kernel.
  bool flat_ = false;        // The rows are so short that a whole tile is one strip.
  int spare_size_ = 0;       // Bytes per element of each of a conversion's two spare buffers.
  int staging_size_ = 0;     // Bytes per element of all buffers together.
  TileShape tile_{};
};

/// Copies `from`, broadcast, into `to`, converting to `via` on the way. See LoopOptions for
/// `parts`.
void ConvertView(const View& from, DType via, const View& to, int64_t parts = 1);

}  // namespace foothill
