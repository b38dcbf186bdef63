#include "aicore/launch/recorder.h"

#include <fmt/format.h>

#include <utility>

#include "aicore/checkers/checkers.h"
#include "core/text.h"

namespace foothill::aicore {
namespace {

using model::Detail;

constexpr uint32_t kMaxBuffers = 256;

thread_local Detail recording = Detail::kNone;
thread_local std::string records;

std::string Array(const std::vector<std::string>& items) {
  return fmt::format("[{}]", fmt::join(items, ","));
}

std::string Place(std::string_view file, int line) {
  return fmt::format(R"("file":{},"line":{})", JsonString(file), line);
}

std::string CallSite(std::string_view file, int line, std::string_view name, int pipe) {
  return fmt::format(R"({},"instruction":{},"pipe":"{}")", Place(file, line), JsonString(name),
                     kPipeNames[pipe]);
}

std::string Block(int64_t block) { return block < 0 ? "null" : std::to_string(block); }

std::string ToJson(const Reports::Entry& entry, const std::string& text) {
  const Report& report = entry.report;
  std::vector<std::string> parties;
  parties.reserve(report.parties.size());
  for (const auto& [role, origin, block] : report.parties) {
    parties.push_back(fmt::format(
        R"({{"role":{},{},"block":{}}})", JsonString(role),
        CallSite(origin.site.file, origin.site.line, origin.name, origin.pipe), Block(block)));
  }
  return fmt::format(
      R"({{"severity":"{}","name":{},"title":{},"block":{},"place":{},"parties":{},"note":{},)"
      R"("help":{},"folded":{},"text":{}}})",
      report.severity == Severity::kError ? "error" : "warning", JsonString(report.name),
      JsonString(report.title), Block(entry.block), JsonString(report.place), Array(parties),
      JsonString(report.note), JsonString(report.help), entry.folded, JsonString(text));
}

}  // namespace

Detail SetRecording(Detail detail) { return std::exchange(recording, detail); }
std::string TakeRecords() { return std::exchange(records, {}); }

std::unique_ptr<Recorder> Recorder::IfOn() {
  return recording == Detail::kNone ? nullptr : std::make_unique<Recorder>(recording);
}

void Recorder::OnTimed(Core& core, const Issue& issue, Interval cycles) {
  if (detail_ < Detail::kWriters) return;
  const std::lock_guard lock(mutex_);
  int64_t bytes = 0;
  for (const GlobalAccess& access : issue.global) {
    bytes += access.bytes.size();
    if (access.writes() && writers_.size() < kMaxRanges)
      writers_.Assign(access.bytes, core.index());
  }
  if (!wants_timeline()) return;
  const Origin& origin = issue.origin;
  Use& use = lines_[{origin.site.file, origin.site.line, origin.name, origin.pipe}];
  use = {use.count + 1, use.cycles + cycles.end - cycles.start, use.bytes + bytes};
}

void Recorder::AddBuffers(Core& core) {
  if (core.index() != 0) return;
  for (uint32_t id = 1; id <= kMaxBuffers && core.ub.Find(id) != nullptr; ++id) {
    Buffer& buffer = buffers_.emplace_back(*core.ub.Find(id));
    if (buffer.queue != 0) buffer.site = core.queues[buffer.queue - 1].site;
  }
}

std::string Recorder::Writers(const Grid& grid) const {
  std::vector<std::string> tensors;
  for (const Region& region : grid.regions()) {
    if (!region.is_output) continue;
    std::vector<std::array<int64_t, 3>> runs;
    writers_.ForEach(region.bytes, [&](Range part, int64_t block) {
      const int64_t begin = part.begin - region.bytes.begin;
      if (runs.empty() || runs.back()[1] != begin || runs.back()[2] != block) {
        runs.push_back({begin, begin, block});
      }
      runs.back()[1] += part.size();
    });
    std::vector<std::string> items;
    items.reserve(runs.size());
    for (const auto& run : runs) items.push_back(fmt::format("[{}]", fmt::join(run, ",")));
    tensors.push_back(Array(items));
  }
  return fmt::format(R"(,"writers":{},"writers_complete":{})", Array(tensors),
                     writers_.size() < kMaxRanges);
}

std::string Recorder::Timeline(const LaunchRecord& launch, std::span<const Load> loads) const {
  std::vector<std::string> cores;
  for (const Load& load : loads.first(std::min<int64_t>(launch.blocks, kCores))) {
    std::string busy;
    for (const Pipe pipe : kPipes) {
      busy += fmt::format(R"({}"{}":{})", busy.empty() ? "" : ",", kPipeNames[pipe],
                          load.busy[pipe] / kCyclesPerMicro);
    }
    cores.push_back(
        fmt::format(R"({{"microseconds":{},"busy":{{{}}}}})", load.cycles / kCyclesPerMicro, busy));
  }
  std::vector<std::string> spans;
  spans.reserve(launch.spans.size());
  for (const LaunchRecord::Span& span : launch.spans) {
    spans.push_back(fmt::format(
        R"({{"core":{},{},"start":{:.5f},"microseconds":{:.5f}}})", span.core,
        CallSite(span.file, span.line, span.instruction, span.pipe), span.start, span.duration));
  }
  std::vector<std::string> lines;
  lines.reserve(lines_.size());
  for (const auto& [line, use] : lines_) {
    lines.push_back(fmt::format(R"({{{},"count":{},"microseconds":{},"bytes":{}}})",
                                std::apply(CallSite, line), use.count, use.cycles / kCyclesPerMicro,
                                use.bytes));
  }
  std::vector<std::string> buffers;
  buffers.reserve(buffers_.size());
  for (const Buffer& buffer : buffers_) {
    buffers.push_back(fmt::format(R"({{"begin":{},"end":{},"queue":{},{}}})", buffer.bytes.begin,
                                  buffer.bytes.end, buffer.queue,
                                  Place(buffer.site.file, buffer.site.line)));
  }
  return fmt::format(
      R"(,"chip":{{"cores":{},"ub_bytes":{}}},"instructions":{},"cores":{},"spans":{},"lines":{},)"
      R"("buffers":{})",
      kCores, kUbBytes, launch.instructions, Array(cores), Array(spans), Array(lines),
      Array(buffers));
}

void Recorder::Finish(const LaunchRecord& launch, const Grid& grid, std::span<const Load> loads,
                      const std::string& kernel) const {
  std::vector<std::string> reports;
  for (const Reports::Entry* entry : grid.reports.Shown()) {
    reports.push_back(ToJson(*entry, Reports::Format(*entry, kernel, launch.blocks)));
  }
  const KernelTotals& totals = launch.totals;
  records +=
      fmt::format(R"({{"kernel":{},"blocks":{},"tiling_key":{},"microseconds":{},"bytes_read":{},)"
                  R"("bytes_written":{},"ub_bytes":{},"reports":{}{}{}}})"
                  "\n",
                  JsonString(launch.name), launch.blocks, launch.tiling_key, totals.microseconds,
                  totals.bytes_read, totals.bytes_written, totals.ub_bytes, Array(reports),
                  detail_ >= Detail::kWriters ? Writers(grid) : "",
                  wants_timeline() ? Timeline(launch, loads) : "");
}

}  // namespace foothill::aicore
