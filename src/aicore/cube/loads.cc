// The way in: from global memory to L1, and from there to L0A and L0B.
#include <cstring>

#include "aicore/cube/operands.h"

namespace foothill::model {
namespace {

using namespace aicore;

constexpr int kPadding = -1;

/// Fills `count` fractals of L0A or L0B from L1. Fractal i goes to fractal `place_of(i)`, and its
/// lane j, of `kLane` bytes, comes from the byte `source_of(i, j)` or is kPadding.
template <int kLane, class PlaceOf, class SourceOf>
void MoveLanes(Instruction& instruction, const Local& dst, const Local& src, int64_t count,
               PlaceOf place_of, SourceOf source_of, const std::byte* padding) {
  constexpr int kLanes = kFractalBytes / kLane;
  std::vector<std::array<int64_t, kLanes>> sources(count);
  std::vector<Range> hulls(count);
  std::byte* to = nullptr;
  const std::byte* from = nullptr;
  for (int64_t i = 0; i < count; ++i) {
    Range hull = {INT64_MAX, 0};
    for (int lane = 0; lane < kLanes; ++lane) {
      const int64_t source = sources[i][lane] = source_of(i, lane);
      if (source != kPadding)
        hull = {std::min(hull.begin, source), std::max(hull.end, source + kLane)};
    }
    if (!hull.empty()) from = instruction.Read("src", src, hulls[i] = hull);
    to = instruction.Write("dst", dst, Range::Sized(place_of(i) * kFractalBytes, kFractalBytes),
                           kFractalBytes);
  }
  instruction.Issue(Cost::Feed(count * kFractalBytes));
  for (int64_t i = 0; i < count; ++i) {
    const Range fractal = Range::Sized(place_of(i) * kFractalBytes, kFractalBytes);
    const Range bits = BitsOf(src, hulls[i]);
    const std::function<int64_t(int64_t)> bit_of = [&](int64_t lane) {
      return sources[i][lane] == kPadding ? -1 : (src.address + sources[i][lane]) * 8;
    };
    instruction.Derive(Shuffle{BitsOf(dst, fractal), {&bits, 1}, kLanes, bit_of});
    for (int64_t lane = 0; const int64_t source : sources[i]) {
      std::memcpy(to + fractal.begin + lane++ * kLane, source == kPadding ? padding : from + source,
                  kLane);
    }
  }
}

/// The same in elements: `source_of(i, row, column)` gives the number of one.
template <class PlaceOf, class SourceOf>
void MoveElements(Instruction& instruction, const Local& dst, const Local& src, int64_t count,
                  PlaceOf place_of, SourceOf source_of, Immediate padding = {}) {
  const auto move = [&]<int kSize>() {
    const auto byte_of = [&](int64_t i, int lane) {
      const int64_t element =
          source_of(i, lane / (kBlockBytes / kSize), lane % (kBlockBytes / kSize));
      return element == kPadding ? element : element * kSize;
    };
    MoveLanes<kSize>(instruction, dst, src, count, place_of, byte_of,
                     reinterpret_cast<const std::byte*>(&padding.bits));
  };
  if (src.bits == 8) return move.template operator()<1>();
  if (src.bits == 16) return move.template operator()<2>();
  move.template operator()<4>();
}

/// Gives the memory of `dst`.
MemoryKind RequireLoad(Instruction& instruction, const Local& dst, const AnyTensor& src) {
  const MemoryKind memory =
      src.is_local ? instruction.RequireMemory("dst", dst, {MemoryKind::kL0A, MemoryKind::kL0B})
                   : instruction.RequireMemory(
                         "dst", dst, {MemoryKind::kL1, MemoryKind::kL0A, MemoryKind::kL0B});
  if (src.is_local) instruction.RequireMemory("src", src.local, {MemoryKind::kL1});
  RequireKnownCube(instruction);
  ElementBytes(instruction, src);
  CheckType(instruction, dst.type, {kMiddleSizes | TypeSet{Type::kInt8, Type::kUInt8}, true});
  return memory;
}

template <class Params>
void RequireSteps(Instruction& instruction, const Params& params) {
  instruction.RequireField("startIndex", params.startIndex, 16);
  instruction.RequireField("repeatTimes", params.repeatTimes, 8);
  instruction.RequireField("srcStride", params.srcStride, 16);
  instruction.RequireField("dstGap", params.dstGap, 16);
  if (params.addrMode != 0)
    instruction.Refuse("unsupported", "the model takes only 0 for `addrMode`");
}

void LoadFromGlobal(Instruction& instruction, const Local& dst, const AnyTensor& src,
                    const AscendC::LoadData2DParams& params, int alignment) {
  const RowBytes from = {params.repeatTimes, kFractalBytes, params.srcStride * kFractalBytes};
  const RowBytes to = {params.repeatTimes, kFractalBytes, (params.dstGap + 1) * kFractalBytes};
  std::byte* target = TouchRows(instruction, "dst", dst, 0, to, true, alignment);
  const std::byte* source =
      ReadRows(instruction, "src", src, params.startIndex * kFractalBytes, from);
  instruction.Issue({kCopyCycles, to.rows * kFractalBytes});
  DefineRows(instruction, dst, 0, to);
  CopyPieces(target, to.pitch, source, from.pitch, to.rows, kFractalBytes);
}

/// The element of an Nz image that a cell of its unfolded matrix has.
class Unfolding {
 public:
  Unfolding(const ImageWindow& window, int64_t c0)
      : w_(window),
        c0_(c0),
        columns_(
            (w_.l1W + w_.padList[0] + w_.padList[1] - w_.dilationFilterW * (w_.filterW - 1) - 1) /
                w_.strideW +
            1) {}

  int64_t columns() const { return columns_; }

  int64_t operator()(int64_t m, int64_t k) const {
    m += w_.mStartPt;
    k += w_.kStartPt;
    const int64_t tap = k / c0_ % (w_.filterH * w_.filterW);
    const int64_t strip = k / c0_ / (w_.filterH * w_.filterW);
    const int64_t y =
        m / columns_ * w_.strideH + tap / w_.filterW * w_.dilationFilterH - w_.padList[2];
    const int64_t x =
        m % columns_ * w_.strideW + tap % w_.filterW * w_.dilationFilterW - w_.padList[0];
    if (y < 0 || y >= w_.l1H || x < 0 || x >= w_.l1W || strip * c0_ >= w_.channelSize)
      return kPadding;
    return ((strip * w_.l1H + y) * w_.l1W + x) * c0_ + k % c0_;
  }

 private:
  const ImageWindow& w_;
  int64_t c0_;
  int64_t columns_;  // Places of the filter in a row.
};

}  // namespace

void CopyToFractals(const Local& dst, const AnyTensor& src, const AscendC::Nd2NzParams& params,
                    Site site) {
  Execute("DataCopy", site, src.is_local ? kStore : kLoad, [&](Instruction& instruction) {
    instruction.RequireMemory("dst", dst, {MemoryKind::kL1, MemoryKind::kUb});
    if (src.is_local) instruction.RequireMemory("src", src.local, {MemoryKind::kUb});
    for (const auto& [name, value] : {std::pair{"ndNum", params.ndNum},
                                      {"nValue", params.nValue},
                                      {"dValue", params.dValue},
                                      {"srcNdMatrixStride", params.srcNdMatrixStride},
                                      {"srcDValue", params.srcDValue},
                                      {"dstNzC0Stride", params.dstNzC0Stride},
                                      {"dstNzNStride", params.dstNzNStride},
                                      {"dstNzMatrixStride", params.dstNzMatrixStride}}) {
      instruction.Require(name, value, 0, INT32_MAX >> 8);
      if (value <= UINT16_MAX) continue;
      instruction.Warn("out-of-range", fmt::format("`{}` is {}, but is believed to have 16 bits",
                                                   name, value.value));
    }
    const int64_t size = ElementBytes(instruction, src);
    const RowBytes from = {params.nValue, params.dValue * size, params.srcDValue * size};
    const RowBytes blocks = {params.nValue, kBlockBytes, params.dstNzNStride * kBlockBytes};
    const int64_t strips = CeilDiv(from.length, kBlockBytes);
    if (params.ndNum == 0 || from.rows == 0 || strips == 0) return;
    instruction.Require("the number of blocks",
                        params.ndNum * std::min(from.rows * strips, kMaxLanes), 1, kMaxLanes - 1);
    instruction.hint = "`dstNzC0Stride` is the rows of the whole result, rounded up to 16";
    const auto strip_at = [&](int64_t matrix, int64_t strip) {
      return matrix * params.dstNzMatrixStride * size + strip * params.dstNzC0Stride * kBlockBytes;
    };
    const auto for_each_run = [&](auto visit) {
      const RowBytes runs = blocks.Joined();
      for (int64_t at = 0; at < params.ndNum * strips; ++at) {
        for (int64_t row = 0; row < runs.rows; ++row)
          visit(runs.Row(row) + strip_at(at / strips, at % strips));
      }
    };
    std::byte* target = instruction.Open(
        "dst", dst, {0, strip_at(params.ndNum - 1, strips - 1) + blocks.Hull().end});
    instruction.hint =
        "`nValue` counts rows, `dValue` columns, and `srcDValue` the columns of the whole source";
    const std::byte* source = ReadRows(instruction, "src", src, 0, from);
    for (int64_t matrix = 1; matrix < params.ndNum; ++matrix) {
      ReadRows(instruction, "src", src, matrix * params.srcNdMatrixStride * size, from);
    }
    for_each_run([&](Range run) { instruction.Touch(dst, run, true); });
    instruction.hint = nullptr;
    instruction.Issue({kCopyCycles, params.ndNum * from.rows * strips * kBlockBytes});
    for_each_run([&](Range run) { instruction.Derive(Flow{BitsOf(dst, run)}); });
    constexpr std::byte kZeros[kBlockBytes] = {};
    for (int64_t at = 0; at < params.ndNum * strips; ++at) {
      const int64_t column = at % strips * kBlockBytes;
      const int64_t length = std::min<int64_t>(kBlockBytes, from.length - column);
      std::byte* strip = target + strip_at(at / strips, at % strips);
      if (length < kBlockBytes) CopyPieces(strip, blocks.pitch, kZeros, 0, from.rows, kBlockBytes);
      CopyPieces(strip, blocks.pitch,
                 source + at / strips * params.srcNdMatrixStride * size + column, from.pitch,
                 from.rows, length);
    }
  });
}

void FillBlocks(const Local& dst, const Rows& rows, Immediate value, Site site) {
  const bool is_l1 = dst.address < BaseOf(MemoryKind::kL0A);
  Execute("InitConstValue", site, is_l1 ? kLoad : kFeed, [&](Instruction& instruction) {
    instruction.RequireMemory("dst", dst, {MemoryKind::kL1, MemoryKind::kL0A, MemoryKind::kL0B});
    instruction.RequireField("repeatTimes", rows.count, 16);
    instruction.RequireField("blockNum", rows.length, 16);
    instruction.RequireField("dstGap", rows.dst_gap, 16);
    CheckType(instruction, value.type, {kMiddleSizes, false});
    const int64_t unit = is_l1 ? kBlockBytes : kFractalBytes;
    const RowBytes to =
        RowBytes{rows.count, rows.length * unit, (rows.length + rows.dst_gap) * unit}.Joined();
    if (to.rows == 0 || to.length == 0) return;
    std::byte* target = TouchRows(instruction, "dst", dst, 0, to, true);
    instruction.Issue(Cost::Feed(to.rows * to.length));
    DefineRows(instruction, dst, 0, to);
    const int size = SizeOf(value.type);
    for (int64_t row = 0; row < to.rows; ++row) {
      CopyPieces(target + to.Row(row).begin, size, reinterpret_cast<const std::byte*>(&value.bits),
                 0, to.length / size, size);
    }
  });
}

void LoadFractals(const Local& dst, const AnyTensor& src, const AscendC::LoadData2DParams& params,
                  Site site) {
  Execute("LoadData", site, src.is_local ? kFeed : kLoad, [&](Instruction& instruction) {
    const MemoryKind memory = RequireLoad(instruction, dst, src);
    RequireSteps(instruction, params);
    if (params.repeatTimes == 0) return;
    if (params.ifTranspose != 0 && (dst.bits != 16 || !src.is_local)) {
      instruction.Refuse("unsupported-type",
                         fmt::format("`ifTranspose` is for 16-bit types in L1, but `src` has {}{}",
                                     NameOf(dst.type), src.is_local ? "" : " in global memory"),
                         "use LoadDataWithTranspose");
    }
    instruction.hint = "LoadData counts fractals of 512 bytes";
    if (!src.is_local) {
      return LoadFromGlobal(instruction, dst, src, params,
                            memory == MemoryKind::kL1 ? kBlockBytes : kFractalBytes);
    }
    const auto place_of = [&](int64_t i) { return i * (params.dstGap + 1); };
    const auto start_of = [&](int64_t i) {
      return (params.startIndex + i * params.srcStride) * kFractalBytes;
    };
    if (params.ifTranspose == 0) {
      const auto source_of = [&](int64_t i, int64_t row) {
        return start_of(i) + row * kBlockBytes;
      };
      return MoveLanes<kBlockBytes>(instruction, dst, src.local, params.repeatTimes, place_of,
                                    source_of, nullptr);
    }
    const auto source_of = [&](int64_t i, int64_t lane) {
      return start_of(i) + lane % kFractalRows * kBlockBytes + lane / kFractalRows * 2;
    };
    MoveLanes<2>(instruction, dst, src.local, params.repeatTimes, place_of, source_of, nullptr);
  });
}

void LoadSquares(const Local& dst, const Local& src,
                 const AscendC::LoadData2dTransposeParams& params, Site site) {
  Execute("LoadDataWithTranspose", site, kFeed, [&](Instruction& instruction) {
    RequireLoad(instruction, dst, src);
    RequireSteps(instruction, params);
    instruction.RequireField("dstFracGap", params.dstFracGap, 16);
    instruction.hint =
        "`startIndex` and `srcStride` count squares, which for 8 and 32 bits are two fractals";
    const int64_t c0 = kBlockBytes * 8 / src.bits;
    const int64_t side = std::max(c0, kFractalRows);
    const int64_t fractals = side * side / (kFractalRows * c0);  // Stacked, or else side by side.
    const auto place_of = [&](int64_t i) {
      return i / fractals * (params.dstGap + 1) + i % fractals * (params.dstFracGap + 1);
    };
    const auto source_of = [&](int64_t i, int64_t row, int64_t column) {
      if (c0 > kFractalRows) row += i % fractals * kFractalRows;
      if (c0 < kFractalRows) column += i % fractals * c0;
      const int64_t square = params.startIndex + i / fractals * params.srcStride;
      return square * side * side + row / c0 * side * c0 + column * c0 + row % c0;
    };
    MoveElements(instruction, dst, src, params.repeatTimes * fractals, place_of, source_of);
  });
}

void LoadWindow(const Local& dst, const Local& src, const ImageWindow& window, Immediate padding,
                Site site) {
  Execute("LoadData", site, kFeed, [&](Instruction& instruction) {
    const MemoryKind memory = RequireLoad(instruction, dst, src);
    for (const auto& [name, value] : {std::pair{"l1H", window.l1H},
                                      {"l1W", window.l1W},
                                      {"channelSize", window.channelSize},
                                      {"strideW", window.strideW},
                                      {"strideH", window.strideH},
                                      {"filterW", window.filterW},
                                      {"filterH", window.filterH},
                                      {"dilationFilterW", window.dilationFilterW},
                                      {"dilationFilterH", window.dilationFilterH}}) {
      instruction.Require(name, value, 1, UINT16_MAX);
    }
    for (const auto& [name, value] : {std::pair{"mExtension", window.mExtension},
                                      {"kExtension", window.kExtension},
                                      {"mStartPt", window.mStartPt},
                                      {"kStartPt", window.kStartPt}}) {
      instruction.RequireField(name, value, 16);
    }
    if (window.enSmallK != 0) instruction.Refuse("unsupported", "the model lacks `enSmallK`");
    const int64_t c0 = kBlockBytes * 8 / src.bits;
    const Unfolding unfolded(window, c0);
    instruction.Require("the number of places for the filter in a row", unfolded.columns(), 1,
                        INT64_MAX);
    // L0B always gets the transpose, whose Nz is the window's Zn.
    const bool is_turned = memory == MemoryKind::kL0B || window.enTranspose != 0;
    const int64_t down = CeilDiv(is_turned ? window.kExtension : window.mExtension, kFractalRows);
    const int64_t across = CeilDiv(is_turned ? window.mExtension : window.kExtension, c0);
    if (down * across == 0) return;
    instruction.Open("dst", dst, {0, down * across * kFractalBytes}, kFractalBytes);
    const auto source_of = [&](int64_t i, int64_t row, int64_t column) {
      row += (memory == MemoryKind::kL0B ? i % down : i / across) * kFractalRows;
      column += (memory == MemoryKind::kL0B ? i / down : i % across) * c0;
      return is_turned ? unfolded(column, row) : unfolded(row, column);
    };
    MoveElements(instruction, dst, src, down * across, std::identity(), source_of, padding);
  });
}

}  // namespace foothill::model
