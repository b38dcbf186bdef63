#include "aicore/cube/tiling_checks.h"

#include "aicore/cube/arithmetic.h"
#include "aicore/cube/operands.h"

namespace foothill::aicore {
namespace {

using model::kSystemWorkspaceBytes;
using model::MatmulSetup;

void CheckTile(Instruction& instruction, const MatmulSetup& setup) {
  const TCubeTiling& tiling = setup.tiling;
  const auto stop = [&](const char* name, std::string title, const char* help) {
    instruction.Stop(instruction.Finding(Severity::kError, name, std::move(title), help));
  };
  const std::string tile = fmt::format("baseM, baseN and baseK are {}, {} and {}", tiling.baseM,
                                       tiling.baseN, tiling.baseK);
  if (std::min({tiling.baseM, tiling.baseN, tiling.baseK}) < 1) {
    stop("matmul-tiling", "the tiling has no tile: " + tile,
         "check that GetTiling did not give -1, and that the kernel gets all of its result");
  }
  const int64_t bits = setup.a.type == Type::kInt4          ? 4
                       : kComputable.contains(setup.a.type) ? 8 * SizeOf(setup.a.type)
                                                            : 8;
  if (tiling.baseM % kFractalRows != 0 || tiling.baseN % kFractalRows != 0 ||
      tiling.baseK * bits % (int64_t{8} * kBlockBytes) != 0) {
    stop("matmul-tiling", "a tile must be whole fractals, but " + tile,
         "make baseM and baseN multiples of 16, and baseK one of 32 bytes");
  }
  const auto bytes = [](int64_t rows, int64_t cols, int64_t element_bits) {
    return model::BytesOf(rows * cols, static_cast<int>(element_bits));
  };
  const int64_t a = bytes(tiling.baseM, tiling.baseK, bits);
  const int64_t b = bytes(tiling.baseK, tiling.baseN, bits);
  const Chip& chip = instruction.core.grid.chip;
  for (const auto& [memory, one, buffers] :
       {std::tuple{MemoryKind::kL0A, a, tiling.dbL0A},
        {MemoryKind::kL0B, b, tiling.dbL0B},
        {MemoryKind::kL0C, bytes(tiling.baseM, tiling.baseN, 8 * kSumBytes), tiling.dbL0C}}) {
    const int64_t room = chip.bytes(memory);
    if (one > room) {
      stop("cube-overflow",
           fmt::format("a tile takes {} bytes of {}, which has {}: {}", one, NameOf(memory), room,
                       tile),
           "choose a smaller tile");
    }
    // The host may have kept this number from a tiling that is not the vendor's.
    if (one * buffers <= room) continue;
    instruction.Warn("cube-overflow",
                     fmt::format("{} tiles of {} bytes do not fit {}, which has {}", buffers, one,
                                 NameOf(memory), room),
                     "choose a smaller tile, or set the tiling's double buffering to 1");
  }
  if (const int64_t all = tiling.depthA1 * a + tiling.depthB1 * b;
      all > chip.bytes(MemoryKind::kL1)) {
    instruction.Warn("cube-overflow",
                     fmt::format("depthA1 and depthB1 ask for {} bytes of L1, which has {}", all,
                                 chip.bytes(MemoryKind::kL1)));
  }
}

void CheckSystemWorkspace(Instruction& instruction) {
  const std::vector<Region>& regions = instruction.core.grid.regions();
  const auto found = std::ranges::find(regions, "workspace", &Region::name);
  if (found == regions.end() || found->bytes.size() >= kSystemWorkspaceBytes) return;
  instruction.Warn(
      "matmul-setup",
      fmt::format("the workspace has {} bytes, and Matmul is believed to need the system's part",
                  found->bytes.size()),
      "add GetLibApiWorkSpaceSize() to its size in the tiling");
}

void CheckSteps(Instruction& instruction, const TCubeTiling& tiling) {
  for (const auto& [names, depth, tiles] :
       {std::tuple{"depthA1 is {}, but stepM and stepKa", tiling.depthA1,
                   int64_t{tiling.stepM} * tiling.stepKa},
        {"depthB1 is {}, but stepN and stepKb", tiling.depthB1,
         int64_t{tiling.stepN} * tiling.stepKb}}) {
    if (depth <= 0 || tiles <= depth) continue;
    instruction.Warn("matmul-tiling",
                     fmt::format("{} are believed to need {} tiles in L1",
                                 fmt::format(fmt::runtime(names), depth), tiles),
                     "make the depth the product of the two steps, or twice that");
  }
}

/// Fewer cores than blocks are no sign of a mistake, since a kernel may loop over those.
void CheckUsedCores(Instruction& instruction, const TCubeTiling& tiling) {
  if (tiling.usedCoreNum <= 1 ||
      std::min({tiling.singleCoreM, tiling.singleCoreN, tiling.singleCoreK}) < 1)
    return;
  const int64_t cores = instruction.core.grid.roster.count(instruction.core.kind());
  const int64_t blocks = std::min<int64_t>(CeilDiv(tiling.M, tiling.singleCoreM) *
                                               CeilDiv(tiling.N, tiling.singleCoreN),
                                           INT32_MAX) *
                         CeilDiv(tiling.Ka, tiling.singleCoreK);
  if (tiling.usedCoreNum > cores) {
    instruction.Warn(
        "matmul-tiling",
        fmt::format("usedCoreNum is {}, but the launch has {} cores that use this object",
                    tiling.usedCoreNum, cores),
        "unless the kernel loops over the blocks, some are never computed; raise blockDim");
  } else if (tiling.usedCoreNum > blocks) {
    instruction.Warn(
        "matmul-tiling",
        fmt::format(
            "usedCoreNum is {}, but singleCoreM, singleCoreN and singleCoreK make {} blocks",
            tiling.usedCoreNum, blocks),
        "unless the kernel splits the work itself, some cores have no block");
  }
}

}  // namespace

void CheckTiling(Instruction& instruction, const MatmulSetup& setup) {
  CheckTile(instruction, setup);
  CheckSteps(instruction, setup.tiling);
  CheckUsedCores(instruction, setup.tiling);
  if (setup.is_client) CheckSystemWorkspace(instruction);
}

}  // namespace foothill::aicore
