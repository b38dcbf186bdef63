#pragma once

#include "engine/loop.h"

namespace foothill {

/// Runs tiles of a loop on one thread, and holds that thread's staging buffers.
class TileRunner {
 public:
  explicit TileRunner(const Loop& loop);

  /// Tiles are numbered along the innermost axis first.
  void Run(int64_t begin, int64_t end);

 private:
  struct Stage {
    std::byte* buffer;
    const std::byte* source;  // What an input's buffer holds, so that a broadcast is staged once.
    TileShape shape;
  };

  void RunTile(std::byte* const* origins, TileShape shape);
  TileLayout StageInput(int operand, TileLayout memory, TileShape shape);
  void WriteOutput(int operand, TileLayout memory, TileShape shape);

  const Loop& loop_;
  Stage stages_[kMaxLoopOperands];
  std::byte* spare_[2];
  alignas(kCacheLine) std::byte buffers_[Loop::kStagingBytes];
};

}  // namespace foothill
