// One core's block of a product, as an object of the Matmul class sees it. It is a checked product
// on the CPU engine's kernels, with the events and the costs of the cube unit's pipes.
#pragma once

#include "aicore/cube/arithmetic.h"
#include "aicore/cube/operands.h"
#include "model/matmul.h"

namespace foothill::aicore {

/// Part of the block's result.
struct ResultWindow {
  Stretch rows = {};
  Stretch cols = {};
};

struct MatmulState : Object {
  ResultWindow window;
  std::vector<std::byte> sums;       // Of the window.
  std::optional<ResultWindow> tile;  // What the last Iterate has computed.
  int64_t next_delivery = -1;        // Of its tiles, if it was asynchronous.

  std::vector<std::byte> fetched[2];  // What callbacks have copied of A and B, in dense rows.
};

/// How A or B lies. Its lines are the rows of A or the columns of B.
struct OperandLayout {
  OperandLayout(const model::MatmulSetup& setup, bool is_a);

  const model::MatmulSetup::Operand& operand;
  const char* name;
  bool has_lines_as_rows;
  int64_t rows;  // These two are the block's, as it is stored.
  int64_t cols;
  int64_t whole_rows;
  int64_t whole_cols;
};

/// It lives for one instruction.
class BlockOfProduct {
 public:
  /// Refuses an object that is not ready to multiply.
  BlockOfProduct(Instruction& instruction, model::MatmulSetup& setup);

  MatmulState& state() const { return state_; }

  ResultWindow Whole() const;
  int64_t tiles() const;
  ResultWindow Tile(int64_t index) const;

  /// Sets the sums, or adds to them. The two numbers choose matrices of a batch.
  void Multiply(ResultWindow window, bool adds, int64_t item_of_a = 0, int64_t item_of_b = 0);

  /// Of a part of the window that has sums. Gives the first.
  const std::byte* SumsAt(ResultWindow part) const;

  void Deliver(ResultWindow part, const model::MatmulOutput& output, int64_t item = 0);

 private:
  /// Where a part of the result goes: in rows, or in strips with `width` bytes of each row.
  struct Placement {
    int64_t offset;
    RowBytes to;
    int64_t width;
  };

  static constexpr int64_t kMaxSpan = int64_t{1} << 42;  // Of a matrix. No offset then overflows.
  static constexpr const char* kLastBlockHint =
      "give the last block its own size with SetTail, and return on the cores from usedCoreNum on";

  const std::byte* Read(const char* name, const AnyTensor& tensor, int64_t offset, RowBytes rows);
  Matrix ReadLines(bool is_a, Stretch lines, int64_t item, std::vector<std::byte>& staging);
  bool StartFromBias(ResultWindow window, int64_t item);
  Finishing FinishingFor(ResultWindow part, Type type);
  Placement Place(ResultWindow part, const model::MatmulOutput& output, int64_t item,
                  CubeFormat format);
  Placement PlaceAligned(ResultWindow part, const model::MatmulOutput& output, int64_t item);
  void OrderDelivery(const model::MatmulOutput& output);

  Instruction& instruction_;
  Pipes& pipes_;
  model::MatmulSetup& setup_;
  const TCubeTiling& tiling_;
  MatmulState& state_;
  Type sum_type_;
  int64_t bytes_read_ = 0;
};

}  // namespace foothill::aicore
