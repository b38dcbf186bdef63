// How a block's sums leave the Matmul class: their type, their layout and their order.
#include <bit>

#include "aicore/cube/block_product.h"

namespace foothill::aicore {

using model::MatmulOutput;

Finishing BlockOfProduct::FinishingFor(ResultWindow part, Type type) {
  const bool has_floats = sum_type_ == Type::kFloat;
  CheckType(instruction_, type,
            {TypeSet{sum_type_, Type::kHalf, Type::kInt8, Type::kUInt8} |
                 (has_floats ? TypeSet{Type::kBFloat16} : TypeSet{}),
             true});
  Finishing how = {sum_type_, type};
  if (type == sum_type_ || (has_floats && SizeOf(type) > 1)) return how;
  if (setup_.scales.is_given) {
    constexpr int64_t kWord = sizeof(uint64_t);
    how.scales = Read("the scales", setup_.scales.tensor, part.cols.first * kWord,
                      {1, part.cols.count * kWord, 0});
  } else if (setup_.has_scale) {
    how.scale = setup_.scale;
  } else {
    instruction_.Warn("matmul-setup",
                      fmt::format("sums of {} become {} with no scale, which the model takes as 1",
                                  NameOf(sum_type_), NameOf(type)),
                      "call SetQuantScalar or SetQuantVector");
    how.scale = std::bit_cast<uint32_t>(1.0F);
  }
  return how;
}

void BlockOfProduct::OrderDelivery(const MatmulOutput& output) {
  for (const Pipe earlier : {kCube, kFix}) pipes_.Order(earlier, kFix);
  if (setup_.is_client) pipes_.Order(kStore, kFix);
  instruction_.origin.pipe = kFix;
  if (!output.tensor.is_local) return;
  if (!setup_.is_client)
    instruction_.RequireMemory("matrix C", output.tensor.local, {MemoryKind::kL1});
  if (!IsInUb(output.tensor)) return;
  instruction_.origin.pipe = kVector;  // Kernels compute on it with no flag.
  pipes_.Order(kFix, kVector);
  pipes_.Order(kVector, kVector);
}

/// With ND_ALIGN only the pitch is padded here.
BlockOfProduct::Placement BlockOfProduct::Place(ResultWindow part, const MatmulOutput& output,
                                                int64_t item, CubeFormat format) {
  const int64_t size = SizeOf(output.tensor.type());

  // The matrix that the part lies in, and where.
  const bool is_own = output.tensor.is_local || tiling_.N <= 0;
  int64_t rows = is_own ? tiling_.singleCoreM : tiling_.M;
  int64_t cols = setup_.columns_of_c > 0 ? setup_.columns_of_c
                 : is_own                ? tiling_.singleCoreN
                                         : tiling_.N;
  int64_t top = part.rows.first + item * tiling_.singleCoreM;
  int64_t left = part.cols.first;
  if (output.is_packed) rows = part.rows.count, cols = part.cols.count, top = left = 0;
  instruction_.Require("the rows of matrix C", rows, 0, kMaxSpan / std::max(cols, part.cols.count));
  instruction_.Require("the span of the block", tiling_.singleCoreM * cols, 0, kMaxSpan);

  const int64_t length = part.cols.count * size;
  if (format != CubeFormat::NZ) {
    const int64_t pitch = format == CubeFormat::ND_ALIGN ? WholeBlocks(cols * size) : cols * size;
    return {top * pitch + left * size, {part.rows.count, length, pitch}, length};
  }
  const int64_t width = (size == 1 ? kBlockBytes : kFractalRows) * size;
  if (left * size % width != 0) {
    instruction_.Refuse("unsupported",
                        "the model stores a tile of an NZ result only at the start of a strip",
                        "make baseN a multiple of 32 for 8-bit results");
  }
  const RowBytes to = {CeilDiv(length, width), part.rows.count * width,
                       WholeFractals(rows) * width};
  return {left * size / width * to.pitch + top * width, to, width};
}

/// That rows are padded is not confirmed, so it is done only as far as the tensor has room.
BlockOfProduct::Placement BlockOfProduct::PlaceAligned(ResultWindow part,
                                                       const MatmulOutput& output, int64_t item) {
  const Placement plain = Place(part, output, item, CubeFormat::ND);
  Placement padded = Place(part, output, item, CubeFormat::ND_ALIGN);
  const int64_t padding = padded.to.pitch - plain.to.pitch;
  if (padding == 0) return plain;
  const AnyTensor& c = output.tensor;
  const int64_t room = RoomIn(instruction_, "matrix C", c);
  const int64_t end = padded.offset + padded.to.Hull().end;
  bool fits = end <= room;
  if (!output.is_packed) {  // All the tiles and blocks of a matrix must come to one layout.
    const int64_t rows = c.is_local ? tiling_.singleCoreM : tiling_.M;
    const int64_t all =
        c.is_local ? room : instruction_.Open("matrix C", c.global, {0, 1}, false).region.size();
    fits &= all < rows * plain.to.pitch || all >= rows * padded.to.pitch - padding;
  }
  if (!fits) {
    instruction_.Warn("out-of-bounds",
                      "ND_ALIGN is believed to pad each row of matrix C to 32 bytes, but the "
                      "tensor has no room for that; the model leaves the padding out",
                      "make room for it, or use CubeFormat::ND");
    return plain;
  }
  // Another core may have the columns after a block's, so only one of whole rows gets zeros.
  const bool ends_rows = padded.offset % padded.to.pitch + padded.width == plain.to.pitch;
  if (ends_rows && end + padding <= room) padded.to.length = padded.width += padding;
  return padded;
}

void BlockOfProduct::Deliver(ResultWindow part, const MatmulOutput& output, int64_t item) {
  const AnyTensor& c = output.tensor;
  instruction_.Require("enAtomic", output.atomic, 0, static_cast<int>(Atomic::kMin));
  const std::byte* sums = SumsAt(part);
  const Finishing how = FinishingFor(part, c.type());
  const int64_t size = SizeOf(how.to);
  const auto [offset, to, width] = setup_.c.format == CubeFormat::ND_ALIGN
                                       ? PlaceAligned(part, output, item)
                                       : Place(part, output, item, setup_.c.format);

  // A row-major result is a single, wide strip.
  const int64_t strips = CeilDiv(part.cols.count * size, width);
  std::vector<std::byte> finished(strips * width), out(part.rows.count * finished.size());
  for (int64_t row = 0; row < part.rows.count; ++row) {
    Finish(how, sums + row * state_.window.cols.count * kSumBytes, part.cols.count,
           finished.data());
    CopyPieces(&out[row * width], part.rows.count * width, finished.data(), width, strips, width);
  }
  if (c.is_local && output.atomic != 0) {
    instruction_.Warn("matmul-setup",
                      "`enAtomic` is believed to work only in global memory, and is ignored");
  }

  Modes& modes = instruction_.core.modes;
  auto atomic = static_cast<Atomic>(output.atomic);
  if (atomic == Atomic::kNone && !setup_.is_client) atomic = modes.atomic;
  if (modes.atomic == Atomic::kNone) modes.atomic_origin = instruction_.origin;
  OrderDelivery(output);
  instruction_.hint = c.is_local ? "a tile has baseM x baseN elements; pass `enSequentialWrite` to "
                                   "put it at the tensor's start"
                                 : kLastBlockHint;
  WriteRows(instruction_, "matrix C", c, offset, to, out.data(), atomic);
  if (c.is_local) DefineRows(instruction_, c.local, offset, to);
  if (c.is_local && output.is_packed) {
    // The pitch of a ragged tile is not confirmed, so the rest of a whole one is no error.
    const Range tile = {0, std::min(c.local.bytes, tiling_.baseM * size * tiling_.baseN)};
    const Range buffer = instruction_.LiveBuffer("matrix C", c.local).bytes;
    if (part.cols.count < tiling_.baseN)
      instruction_.Derive(Flow{((tile + c.local.address) & buffer).Bits()});
  }
  if (setup_.is_client && output.is_synchronous) pipes_.Order(instruction_.origin.pipe, kScalar);
}

}  // namespace foothill::aicore
