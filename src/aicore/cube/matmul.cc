// The calls of the Matmul class: who runs them, and in what order they go through the tiles.
#include "aicore/cube/matmul_callbacks.h"
#include "aicore/cube/tiling_checks.h"
#include "aicore/instructions/cross_core.h"

namespace foothill::model {
namespace {

using namespace aicore;

constexpr const char* kBothMustCall = "with shared operands, both vector cores must make each call";

/// Whether the calling core is the one that this object is for.
bool IsOwnCall(const char* name, const MatmulSetup& setup, Site site) {
  bool is_own = false;
  Execute(name, site, kScalar, [&](Instruction& instruction) {
    const Core& core = instruction.core;
    if (setup.is_client == core.block.is_cube || !core.grid.roster.has_cubes()) instruction.Skip();
    is_own = true;
  });
  return is_own;
}

void ClaimWorkspace(Instruction& instruction, const MatmulSetup& setup) {
  if (!setup.workspace.is_given) return;
  const int64_t elements = int64_t{setup.tiling.singleCoreM} * setup.tiling.singleCoreN;
  instruction.hint = "an asynchronous Iterate keeps the whole block's result there";
  const Range bytes = {0, elements * (setup.c.type < Type::kInt4 ? SizeOf(setup.c.type) : 1)};
  const auto place = instruction.Open("the workspace", setup.workspace.tensor.global, bytes, false);
  // The model leaves its values, but nothing else may use it meanwhile.
  instruction.origin.pipe = kFix;
  instruction.core.pipes.Order(kCube, kFix);
  instruction.Touch(place, bytes, place.data);
  instruction.Issue({});
}

/// With both operands shared, the two vector cores ask for one product.
bool IsJoint(const MatmulSetup& setup) {
  return setup.is_client && setup.a.is_shared && setup.b.is_shared;
}

void RefuseIfJoint(Instruction& instruction, const MatmulSetup& setup) {
  if (!IsJoint(setup)) return;
  instruction.Stop(instruction.Finding(
      Severity::kError, "unsupported",
      "with both operands shared, the model has only IterateAll, and no callback that stores"));
}

/// The cube core serves a pair's request once. The first that is not fake stands for both.
bool VoteToCompute(bool is_fake, Site site) {
  struct Ballot : Object {
    bool is_first_fake = false;
  };
  bool computes = false;
  Execute("IterateAll", site, kScalar, [&](Instruction& instruction) {
    Core& core = instruction.core;
    std::unique_ptr<Object>& shared = core.grid.objects[-1 - core.block.index / core.block.ratio];
    if (!shared) shared = std::make_unique<Ballot>();
    bool& is_first_fake = static_cast<Ballot&>(*shared).is_first_fake;
    const bool is_first = AscendC::GetSubBlockIdx() == 0;
    if (is_first) is_first_fake = is_fake;
    MeetPartner(instruction, kBothMustCall);
    computes = !is_fake && (is_first || is_first_fake);
  });
  return computes;
}

void MeetForProduct(Site site) {
  Execute("IterateAll", site, kScalar,
          [&](Instruction& instruction) { MeetPartner(instruction, kBothMustCall); });
}

}  // namespace

bool ServesClients(Site site) {
  if (!ThisBlock().is_cube) return false;
  Execute("REGIST_MATMUL_OBJ", site, kScalar, [](Instruction& instruction) { instruction.Skip(); });
  return true;
}

void StartMatmul(MatmulSetup& setup, Site site) {
  TCubeTiling& tiling = setup.tiling;
  for (const auto& [whole, block] : {std::pair{&tiling.M, tiling.singleCoreM},
                                     {&tiling.N, tiling.singleCoreN},
                                     {&tiling.Ka, tiling.singleCoreK},
                                     {&tiling.Kb, tiling.singleCoreK}}) {
    if (*whole <= 0) *whole = block;
  }
  if (ThisBlock().is_cube == setup.is_client) return;  // Both kinds of core may pass here.
  Execute("Matmul::Init", site, kScalar, [&](Instruction& instruction) {
    CheckTiling(instruction, setup);
    setup.is_started = true;
    setup.next_tile = 0;
  });
}

bool MultiplyTile(MatmulSetup& setup, bool adds, bool is_synchronous, Site site) {
  if (!IsOwnCall("Iterate", setup, site)) return false;
  FetchOperands(setup, site);
  bool has_tile = false;
  Execute("Iterate", site, kScalar, [&](Instruction& instruction) {
    BlockOfProduct block(instruction, setup);
    MatmulState& state = block.state();
    if (setup.next_tile >= block.tiles() ||
        (is_synchronous && setup.next_tile > 0 && state.next_delivery >= 0))
      return;
    RefuseIfJoint(instruction, setup);
    const bool takes_all = setup.is_client && !is_synchronous;
    if (takes_all && setup.next_tile > 0 &&
        state.next_delivery >= 0) {  // In a loop, for each tile.
      has_tile = state.next_delivery < block.tiles();
      ++setup.next_tile;
      return;
    }
    state.tile = takes_all ? block.Whole() : block.Tile(setup.next_tile);
    ++setup.next_tile;
    state.next_delivery = takes_all ? 0 : -1;
    block.Multiply(*state.tile, adds);
    if (takes_all) ClaimWorkspace(instruction, setup);
    if (setup.is_client && is_synchronous) instruction.core.pipes.Order(kCube, kScalar);
    has_tile = true;
  });
  return has_tile;
}

void DeliverTile(MatmulSetup& setup, const MatmulOutput& output, Site site) {
  if (!IsOwnCall("GetTensorC", setup, site)) return;
  std::optional<ResultWindow> tile;
  Execute("GetTensorC", site, kScalar, [&](Instruction& instruction) {
    BlockOfProduct block(instruction, setup);
    MatmulState& state = block.state();
    if (!state.tile || state.next_delivery >= block.tiles()) {
      instruction.Refuse("matmul-setup", "no tile is waiting to be taken",
                         "call GetTensorC once for each tile that Iterate has computed");
    }
    tile = state.next_delivery < 0 ? *state.tile : block.Tile(state.next_delivery++);
    if (setup.copy_out == nullptr) block.Deliver(*tile, output);
  });
  if (tile && setup.copy_out != nullptr) HandOverTile(setup, *tile, output, site);
}

void MultiplyBlock(MatmulSetup& setup, MatmulOutput output, bool is_fake, Site site) {
  if (!IsOwnCall("IterateAll", setup, site)) return;
  output.is_synchronous |= IsJoint(setup);
  // Of two that share a product, the one that means it computes it.
  if (IsJoint(setup) ? VoteToCompute(is_fake, site) : !is_fake) {
    setup.next_tile = 0;
    if (setup.copy_out != nullptr) {
      while (MultiplyTile(setup, false, true, site)) DeliverTile(setup, output, site);
    } else {
      FetchOperands(setup, site);
      Execute("IterateAll", site, kScalar, [&](Instruction& instruction) {
        BlockOfProduct block(instruction, setup);
        if (block.tiles() == 0) return;
        block.Multiply(block.Whole(), false);
        block.Deliver(block.Whole(), output);
      });
    }
    setup.Restart();
  }
  if (IsJoint(setup)) MeetForProduct(site);
}

void MultiplyBatch(MatmulSetup& setup, const MatmulOutput& output, int64_t of_a, int64_t of_b,
                   Site site) {
  if (!IsOwnCall("IterateBatch", setup, site)) return;
  Execute("IterateBatch", site, kScalar, [&](Instruction& instruction) {
    if (setup.a.layout != LayoutMode::NORMAL || setup.b.layout != LayoutMode::NORMAL ||
        setup.c.format == CubeFormat::NZ || setup.copy_out != nullptr ||
        setup.copy_in[0] != nullptr || setup.copy_in[1] != nullptr) {
      instruction.Stop(
          instruction.Finding(Severity::kError, "unsupported",
                              "the model's IterateBatch takes only LayoutMode::NORMAL, with no "
                              "callbacks, and gives no NZ"));
    }
    RefuseIfJoint(instruction, setup);
    instruction.Require("batchA", of_a, 1, UINT16_MAX);
    instruction.Require("batchB", of_b, 1, UINT16_MAX);
    BlockOfProduct block(instruction, setup);
    const int64_t items = block.tiles() > 0 ? std::max(of_a, of_b) : 0;
    for (int64_t item = 0; item < items; ++item) {
      block.Multiply(block.Whole(), false, item * of_a / items, item * of_b / items);
      block.Deliver(block.Whole(), output, item);
    }
  });
}

void AwaitMatmul(const MatmulSetup& setup, bool needs_answer, Site site) {
  if (!setup.is_client || ThisBlock().is_cube) return;
  Execute(needs_answer ? "WaitIterateAll" : "End", site, kScalar, [&](Instruction& instruction) {
    if (needs_answer && !setup.has_asked_for_answer) {
      instruction.Warn(
          "matmul-setup",
          "no call has asked for the answer that this waits for, which may hang a device",
          "pass true for `waitIterateAll`");
    }
    for (const Pipe pipe : {kCube, kFix}) instruction.core.pipes.Order(pipe, kScalar);
  });
}

}  // namespace foothill::model
