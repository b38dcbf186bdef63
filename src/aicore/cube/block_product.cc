#include "aicore/cube/block_product.h"

#include <cstring>

namespace foothill::aicore {
namespace {

using model::MatmulSetup;

constexpr int64_t kMaxBlockSums = int64_t{1} << 30;

MatmulState& StateOf(Instruction& instruction, MatmulSetup& setup) {
  if (!setup.is_started) {
    instruction.Stop(instruction.Finding(
        Severity::kError, "uninitialized", "the Matmul object has no tiling",
        "give it one with REGIST_MATMUL_OBJ or Init, on the core that uses it"));
  }
  auto& objects = instruction.core.objects;
  if (setup.state - 1 >= objects.size() ||
      dynamic_cast<MatmulState*>(objects[setup.state - 1].get()) == nullptr) {
    objects.push_back(std::make_unique<MatmulState>());
    setup.state = static_cast<uint32_t>(objects.size());
  }
  return static_cast<MatmulState&>(*objects[setup.state - 1]);
}

/// To the 11 bits of a half, and to the nearest.
void RoundFloats(std::span<std::byte> floats) {
  for (size_t at = 0; at < floats.size(); at += sizeof(float)) {
    uint32_t bits = 0;
    std::memcpy(&bits, &floats[at], sizeof bits);
    if ((bits >> 23 & 0xff) != 0xff) bits = (bits + 0xfff + (bits >> 13 & 1)) & ~0x1fffU;
    std::memcpy(&floats[at], &bits, sizeof bits);
  }
}

}  // namespace

OperandLayout::OperandLayout(const MatmulSetup& setup, bool is_a)
    : operand(is_a ? setup.a : setup.b),
      name(is_a ? "matrix A" : "matrix B"),
      has_lines_as_rows(is_a != operand.is_transposed) {
  const TCubeTiling& tiling = setup.tiling;
  rows = is_a ? tiling.singleCoreM : tiling.singleCoreN;
  cols = tiling.singleCoreK;
  whole_rows = is_a ? tiling.M : tiling.N;
  whole_cols = is_a ? tiling.Ka : tiling.Kb;
  if (whole_rows <= 0 || operand.tensor.is_local) whole_rows = rows;
  if (whole_cols <= 0 || operand.tensor.is_local) whole_cols = cols;
  if (has_lines_as_rows) return;
  std::swap(rows, cols);
  std::swap(whole_rows, whole_cols);
}

BlockOfProduct::BlockOfProduct(Instruction& instruction, MatmulSetup& setup)
    : instruction_(instruction),
      pipes_(instruction.core.pipes),
      setup_(setup),
      tiling_(setup.tiling),
      state_(StateOf(instruction, setup)) {
  for (const bool is_a : {true, false}) {
    const MatmulSetup::Operand& operand = is_a ? setup.a : setup.b;
    if (!operand.is_given) {
      instruction.Refuse("uninitialized",
                         fmt::format("the product has no matrix {}", is_a ? "A" : "B"),
                         "call SetTensorA and SetTensorB first");
    }
    ElementBytes(instruction, operand.tensor);
    CheckType(instruction, operand.tensor.type(), {{operand.type}, false});
  }
  sum_type_ = SumTypeOf(instruction, setup.a.type, setup.b.type);
  instruction.Require("singleCoreM", tiling_.singleCoreM, 0, INT64_MAX);
  instruction.Require("singleCoreN", tiling_.singleCoreN, 0, INT64_MAX);
  instruction.Require("singleCoreK", tiling_.singleCoreK, 1, INT64_MAX);
  instruction.Require("the size of the block's result",
                      int64_t{tiling_.singleCoreM} * tiling_.singleCoreN, 0, kMaxBlockSums);
}

ResultWindow BlockOfProduct::Whole() const {
  return {{0, tiling_.singleCoreM}, {0, tiling_.singleCoreN}};
}

int64_t BlockOfProduct::tiles() const {
  return CeilDiv(tiling_.singleCoreM, tiling_.baseM) * CeilDiv(tiling_.singleCoreN, tiling_.baseN);
}

ResultWindow BlockOfProduct::Tile(int64_t index) const {
  const int64_t down = CeilDiv(tiling_.singleCoreM, tiling_.baseM);
  const int64_t across = CeilDiv(tiling_.singleCoreN, tiling_.baseN);
  const bool is_across = tiling_.iterateOrder == 1;
  return {Whole().rows.Piece((is_across ? index / across : index % down) * tiling_.baseM,
                             tiling_.baseM),
          Whole().cols.Piece((is_across ? index % across : index / down) * tiling_.baseN,
                             tiling_.baseN)};
}

/// A client has no view of its cube core's pipes, so all its reads count as work of M.
const std::byte* BlockOfProduct::Read(const char* name, const AnyTensor& tensor, int64_t offset,
                                      RowBytes rows) {
  const Pipe reader = instruction_.origin.pipe = setup_.is_client  ? kCube
                                                 : tensor.is_local ? kFeed
                                                                   : kLoad;
  if (tensor.is_local && !setup_.is_client)
    instruction_.RequireMemory(name, tensor.local, {MemoryKind::kL1});
  if (IsInUb(tensor)) {
    for (const Pipe writer : {kScalar, kVector, kLoad}) pipes_.Order(writer, reader);
  }
  const std::byte* data = ReadRows(instruction_, name, tensor, offset, rows);
  const int64_t bytes = rows.rows * rows.length;
  bytes_read_ += bytes;
  const double start = pipes_.ready(reader);
  instruction_.Issue(setup_.is_client  ? Cost()
                     : tensor.is_local ? Cost::Feed(bytes)
                                       : Cost{kCopyCycles, bytes});
  Token token = pipes_.Signal(reader);
  token.time = start + kCopyCycles;  // The product starts with the first tile.
  pipes_.Await(kCube, token);
  if (IsInUb(tensor)) pipes_.Order(kCube, kScalar);  // It is copied out before the call returns.
  return data;
}

Matrix BlockOfProduct::ReadLines(bool is_a, Stretch lines, int64_t item,
                                 std::vector<std::byte>& staging) {
  const OperandLayout layout(setup_, is_a);
  const MatmulSetup::Operand& operand = layout.operand;
  if (operand.is_transposed && !operand.may_transpose) {
    instruction_.Warn(
        "matmul-setup",
        fmt::format("{} is transposed, but its MatmulType does not allow that", layout.name),
        "a device may ignore it; give the type `true` as its fourth argument, and tell the tiling "
        "too");
  }
  instruction_.Require(
      "the span of an operand",
      std::max(layout.rows, layout.whole_rows) * std::max(layout.cols, layout.whole_cols), 0,
      kMaxSpan);
  const int64_t size = SizeOf(operand.type);
  const Stretch rows = layout.has_lines_as_rows ? lines : Stretch{0, layout.rows};
  const Stretch cols = layout.has_lines_as_rows ? Stretch{0, layout.cols} : lines;
  Matrix stored{};
  if (operand.is_fetched) {
    stored = RowsAt(state_.fetched[is_a ? 0 : 1].data(), operand.type, layout.cols)
                 .From(rows.first, cols.first);
  } else if (operand.format == CubeFormat::NZ) {
    const int64_t c0 = kBlockBytes / size;
    const int64_t first = cols.first / c0;
    const RowBytes strips = {CeilDiv(cols.first + cols.count, c0) - first, rows.count * kBlockBytes,
                             WholeFractals(layout.whole_rows) * kBlockBytes};
    const int64_t skipped = first + item * CeilDiv(layout.cols, c0);
    const std::byte* data = Read(layout.name, operand.tensor,
                                 skipped * strips.pitch + rows.first * kBlockBytes, strips);
    staging.resize(strips.rows * strips.length);
    for (int64_t strip = 0; strip < strips.rows; ++strip) {
      CopyPieces(&staging[strip * kBlockBytes], strips.rows * kBlockBytes,
                 data + strip * strips.pitch, kBlockBytes, rows.count, kBlockBytes);
    }
    stored = RowsAt(staging.data(), operand.type, strips.rows * c0).From(0, cols.first % c0);
  } else {
    if (layout.whole_cols > UINT16_MAX) {
      instruction_.Warn("out-of-range",
                        fmt::format("a row of {} has {} elements, and a device takes {} unless the "
                                    "config has `intrinsicsCheck`",
                                    layout.name, layout.whole_cols, UINT16_MAX));
    }
    const int64_t pitch = layout.whole_cols * size;
    const int64_t offset = (item * layout.rows + rows.first) * pitch + cols.first * size;
    stored =
        RowsAt(Read(layout.name, operand.tensor, offset, {rows.count, cols.count * size, pitch}),
               operand.type, layout.whole_cols);
  }
  if (setup_.rounds_floats && operand.type == Type::kFloat) {
    std::vector<std::byte> rounded(rows.count * cols.count * size);
    CopyPieces(rounded.data(), cols.count * size, stored.data, stored.row_stride * size, rows.count,
               cols.count * size);
    RoundFloats(staging = std::move(rounded));
    stored = RowsAt(staging.data(), operand.type, cols.count);
  }
  return layout.has_lines_as_rows ? stored : stored.Transposed();
}

bool BlockOfProduct::StartFromBias(ResultWindow window, int64_t item) {
  const MatmulSetup::Operand& bias = setup_.bias;
  if (bias.is_given != (tiling_.isBias != 0) && (bias.is_given || !setup_.forgoes_bias)) {
    instruction_.Warn("matmul-setup",
                      bias.is_given
                          ? "the kernel sets a bias, but the tiling has none, so it is left out"
                          : "the tiling has a bias, but the kernel sets none",
                      "call SetBias on both the host and the kernel, or on neither");
  }
  if (!bias.is_given || tiling_.isBias == 0) return false;
  const Type type = bias.tensor.type();
  CheckType(instruction_, type,
            {sum_type_ == Type::kInt32 ? TypeSet{Type::kInt32} : kFloats | TypeSet{Type::kBFloat16},
             true});
  const int64_t size = SizeOf(type);
  const int64_t count = window.cols.count;
  if (item > 0 &&
      RoomIn(instruction_, "the bias", bias.tensor) < (item + 1) * tiling_.singleCoreN * size) {
    instruction_.Warn("matmul-setup",
                      "each product of a batch is believed to have a bias of its own, but the "
                      "tensor has too few; the model takes the first",
                      "repeat the bias for each product");
    item = 0;
  }
  const std::byte* row =
      Read("the bias", bias.tensor, (item * tiling_.singleCoreN + window.cols.first) * size,
           {1, count * size, 0});
  std::byte* sums = state_.sums.data();
  ConvertElements(type, row, sum_type_, sums, count);
  CopyPieces(sums + count * kSumBytes, count * kSumBytes, sums, 0, window.rows.count - 1,
             count * kSumBytes);
  return true;
}

void BlockOfProduct::Multiply(ResultWindow window, bool adds, int64_t item_of_a,
                              int64_t item_of_b) {
  const ProductSizes sizes = {window.rows.count, window.cols.count, tiling_.singleCoreK};
  if (adds && (state_.window.rows.count != sizes.rows || state_.window.cols.count != sizes.cols ||
               tiles() > 1)) {
    instruction_.Refuse(
        "matmul-setup",
        "`enPartialSum` needs a block of one tile, and earlier sums of the same size",
        "pass false the first time, and make singleCoreM and singleCoreN the base sizes");
  }
  state_.window = {};  // In case this is refused.
  pipes_.Order(kFix, kCube);
  if (setup_.is_client) pipes_.Order(kStore, kCube);
  instruction_.hint = kLastBlockHint;
  std::vector<std::byte> staging[2];
  const Matrix a = ReadLines(true, window.rows, item_of_a, staging[0]);
  const Matrix b = ReadLines(false, window.cols, item_of_b, staging[1]).Transposed();
  state_.sums.resize(sizes.rows * sizes.cols * kSumBytes);
  const bool goes_on = adds || StartFromBias(window, std::max(item_of_a, item_of_b));
  double cycles = ProductCycles(sizes, SizeOf(setup_.a.type));
  if (setup_.is_client) {  // The clients share their cube core.
    const double loads =
        kCopyCycles + static_cast<double>(std::exchange(bytes_read_, 0)) / kCoreBytesPerCycle;
    cycles = kCrossCoreCycles + std::max(cycles, loads) * instruction_.core.block.ratio;
  }
  instruction_.origin.pipe = kCube;
  instruction_.Issue({cycles});
  aicore::Multiply(a, b, sizes, goes_on, state_.sums.data());
  state_.window = window;
}

const std::byte* BlockOfProduct::SumsAt(ResultWindow part) const {
  const auto [rows, cols] = state_.window;
  if (part.rows.first < rows.first || part.rows.first + part.rows.count > rows.first + rows.count ||
      part.cols.first < cols.first || part.cols.first + part.cols.count > cols.first + cols.count) {
    instruction_.Refuse("matmul-setup", "this tile has not been computed",
                        "call Iterate first, and set no shape between the two");
  }
  return &state_.sums[((part.rows.first - rows.first) * cols.count + part.cols.first - cols.first) *
                      kSumBytes];
}

}  // namespace foothill::aicore
