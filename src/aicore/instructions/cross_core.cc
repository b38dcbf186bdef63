// Order between cores.
#include <algorithm>

#include "aicore/instructions/instruction.h"

namespace foothill::model {
namespace {

using namespace aicore;

enum ChannelKind : int { kBarrier, kBlockSignal, kFlagOfAll, kFlagOfPair, kGroup };

constexpr int kCrossCoreFlags = 16;

Channel& ChannelOf(Core& core, Grid::ChannelKey key, int64_t posters, int64_t waiters) {
  return core.grid.channels.try_emplace(key, posters, waiters).first->second;
}

/// Tells the channel of all that `pipe` has been given, and of what S did before it issued this.
void Post(Core& core, Channel& channel, int64_t party, Pipe pipe) {
  const Token token = core.pipes.Signal(pipe);
  Knowledge knowledge = core.others;
  knowledge.Learn(core.index(), token.finished);
  knowledge.Learn(core.index(), core.pipes.Signal(kScalar).finished);
  knowledge.time = token.time + kCrossCoreCycles;
  channel.Post(party, knowledge);
}

void PostAll(Core& core, Channel& channel, int64_t party) {
  core.pipes.Drain();
  Post(core, channel, party, kScalar);
}

void Await(Instruction& instruction, Channel& channel, int64_t party, const char* help) {
  Core& core = instruction.core;
  const auto complete = [&] { return channel.Posts(party) >= channel.posters(); };
  if (!complete() && !core.grid.scheduler.WaitUntil(complete)) {
    if (core.grid.lost_a_core || core.grid.scheduler.out_of_threads()) {
      core.stopped = true;  // The cause has its own report.
      throw Instruction::Refused();
    }
    Report report = instruction.Finding(
        Severity::kError, "deadlock",
        channel.posters() == 1
            ? fmt::format("{} waits for ever: its signal is never sent", instruction.origin.name)
            : fmt::format("{} waits for ever: {} of the {} blocks that it needs {} come",
                          instruction.origin.name, channel.Posts(party), channel.posters(),
                          channel.Posts(party) == 1 ? "has" : "have"),
        help);
    if (!core.grid.scheduler.started_all()) {
      report.note = fmt::format("only {} blocks run at a time", kCores);
      report.help = "launch no more blocks than there are cores";
    }
    instruction.Stop(std::move(report));
  }
  channel.Take(party, core.others);
  // A signal may also tell a core that its own pipes have finished.
  core.others.Learn(core.index(), {});
  core.pipes.Await(kScalar, {core.others.finished[core.index()], core.others.time});
}

/// On a device the blocks count in this memory. The model leaves it as it is.
void CheckCounters(Instruction& instruction, const Global& counters, int64_t blocks) {
  instruction.hint = "the signal needs 32 bytes of global memory for each block";
  const Range bytes = {0, blocks * kBlockBytes};
  const std::byte* data = instruction.Open("gmWorkspace", counters, bytes, false).data;
  if (std::all_of(data, data + bytes.end, [](std::byte byte) { return byte == std::byte{0}; })) {
    return;
  }
  instruction.Warn("uninitialized", "`gmWorkspace` is believed to need zeros, but has other values",
                   "clear it before the launch");
}

Channel& FlagChannel(Instruction& instruction, int mode, int64_t id) {
  Core& core = instruction.core;
  instruction.Require("the flag id", id, 0, kCrossCoreFlags - 1);
  const int64_t blocks = core.grid.blocks();
  if (mode == 0) return ChannelOf(core, {kFlagOfAll, id, 0}, blocks, blocks);
  if (mode == 1) return ChannelOf(core, {kFlagOfPair, id, core.index() / 2}, 2, 2);
  instruction.Stop(instruction.Finding(
      Severity::kError, "unsupported",
      fmt::format("the mode must be 0 or 1, since the model has no cube cores, but is {}", mode)));
}

}  // namespace

void SyncBlocks(const Global* counters, int64_t cores, Site site) {
  Execute("SyncAll", site, kScalar, [&](Instruction& instruction) {
    Core& core = instruction.core;
    instruction.Require("usedCores", cores, 0, core.grid.blocks());
    const int64_t members = cores == 0 ? core.grid.blocks() : cores;
    if (counters != nullptr) CheckCounters(instruction, *counters, members);
    Channel& channel = ChannelOf(core, {kBarrier, members, 0}, members, members);
    PostAll(core, channel, core.index());
    Await(instruction, channel, core.index(),
          "every block must get there, also one that has no work, and equally often");
  });
}

void SignalBlock(bool wait, const Global& counters, int64_t block, int64_t id, Site site) {
  Execute(wait ? "IBWait" : "IBSet", site, kScalar, [&](Instruction& instruction) {
    Core& core = instruction.core;
    instruction.Require("blockIdx", block, 0, core.grid.blocks() - 1);
    CheckCounters(instruction, counters, 1);
    Channel& channel = ChannelOf(core, {kBlockSignal, block, id}, 1, 1);
    if (!wait) return PostAll(core, channel, 0);
    core.pipes.Drain();
    Await(instruction, channel, 0,
          "give each IBWait one IBSet with the same `blockIdx` and `eventID`");
  });
}

void RaiseCrossCoreFlag(int mode, pipe_t pipe, int64_t id, Site site) {
  Execute("CrossCoreSetFlag", site, kScalar, [&](Instruction& instruction) {
    Core& core = instruction.core;
    Channel& channel = FlagChannel(instruction, mode, id);
    core.modes.cross_core_modes[id] = mode;
    if (pipe > PIPE_MTE3) return PostAll(core, channel, core.index());
    Post(core, channel, core.index(), static_cast<Pipe>(pipe));
  });
}

void AwaitCrossCoreFlag(int64_t id, Site site) {
  Execute("CrossCoreWaitFlag", site, kScalar, [&](Instruction& instruction) {
    Core& core = instruction.core;
    Await(instruction, FlagChannel(instruction, core.modes.cross_core_modes[id], id), core.index(),
          "each of those blocks must call CrossCoreSetFlag with this id, once for each wait");
  });
}

void MeetGroup(bool wait, const void* group, int64_t arrivers, int64_t waiters, Site site) {
  Execute(wait ? "GroupBarrier::Wait" : "GroupBarrier::Arrive", site, kScalar,
          [&](Instruction& instruction) {
            Core& core = instruction.core;
            instruction.Require("arriveNum", arrivers, 1, core.grid.blocks());
            instruction.Require("waitNum", waiters, 1, core.grid.blocks());
            Channel& channel =
                ChannelOf(core, {kGroup, reinterpret_cast<intptr_t>(group), 0}, arrivers, waiters);
            if (!wait) return PostAll(core, channel, core.index());
            Await(instruction, channel, core.index(),
                  "`arriveNum` blocks must call Arrive on the same workspace, once for each Wait");
          });
}

}  // namespace foothill::model
