#include "runtime/profile.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <tuple>
#include <utility>

#include "core/text.h"
#include "runtime/settings.h"

namespace foothill {
namespace {

constexpr size_t kSectionBytes = size_t{12} << 20;

// The trace's "processes". Core n follows as kFirstCore + n.
constexpr int kHost = 1;
constexpr int kLaunches = 2;
constexpr int kFirstCore = 3;

/// From top to bottom, as the data flows.
constexpr std::array kTrackOfPipe = {4, 2, 1, 3};

std::string Event(std::string_view name, int process, int64_t track, double start, double duration,
                  const std::string& arguments) {
  return fmt::format(
      R"({{"name":{},"ph":"X","pid":{},"tid":{},"ts":{:.4f},"dur":{:.4f},"args":{{{}}}}})",
      JsonString(name), process, track, start, duration, arguments);
}

std::string Label(const char* kind, int process, int track, std::string_view name) {
  return fmt::format(R"({{"name":"{}_name","ph":"M","pid":{},"tid":{},"args":{{"name":{}}}}})",
                     kind, process, track, JsonString(name));
}

/// Tracks are numbered across the whole trace, as a system numbers threads.
int TrackOf(int core, int pipe) { return (kFirstCore + core) * 10 + kTrackOfPipe[pipe]; }

int HostTrack() {
  static constinit std::atomic<int> next = 1000;
  static thread_local const int track = next++;
  return track;
}

constinit std::atomic<Profile*> started_profile = nullptr;

// Stopped profiles are emptied but kept, since a call on another thread may yet report to one.
constinit std::atomic<Profile*> last_stopped = nullptr;

void WriteAtExit() {
  if (const Status status = Profile::OfVariable()->Write(); !status.ok()) {
    std::fprintf(stderr, "foothill: %s\n", status.message().c_str());
  }
}

}  // namespace

KernelTotals& KernelTotals::operator+=(const KernelTotals& more) {
  launches += more.launches;
  bytes_read += more.bytes_read;
  bytes_written += more.bytes_written;
  ub_bytes = std::max(ub_bytes, more.ub_bytes);
  errors += more.errors;
  warnings += more.warnings;
  microseconds += more.microseconds;
  for (size_t pipe = 0; pipe < busy.size(); ++pipe) busy[pipe] += more.busy[pipe];
  return *this;
}

const char* KernelTotals::LimitingPipe() const {
  return kPipeNames[std::ranges::max_element(busy) - busy.begin()];
}

void Profile::Section::Add(const std::string& event) {
  if (full()) {
    ++dropped;
  } else {
    text += ",\n" + event;
  }
}

bool Profile::Section::full() const { return text.size() >= kSectionBytes; }

Profile::Profile(std::string path, const char* source)
    : path_(std::move(path)), source_(source), process_(getpid()) {}

Profile* Profile::IfOn() {
  Profile* profile = started_profile.load(std::memory_order_acquire);
  return profile != nullptr ? profile : OfVariable();
}

Profile* Profile::OfVariable() {
  const std::string& path = Settings::Get().profile_path();
  if (path.empty()) return nullptr;
  static Profile* const profile = [&] {
    std::atexit(WriteAtExit);
    return new Profile(path, "FOOTHILL_PROFILE");
  }();
  return profile;
}

Status Profile::Start(const char* path) {
  std::unique_ptr<Profile> fresh(new Profile(AbsolutePath(path), "path"));
  Profile* running = started_profile.load();
  if (running == nullptr || running->process_ != fresh->process_) {  // Or else it is the parent's.
    FOOTHILL_TRY(fresh->WriteFile("", "a"));
    if (started_profile.compare_exchange_strong(running, fresh.get())) {
      std::ignore = fresh.release();
      return {};
    }
  }
  return InvalidParam("`path` is {:?}, but a profile must be stopped before the next is started",
                      path);
}

Status Profile::Stop() {
  Profile* profile = started_profile.exchange(nullptr);
  if (profile == nullptr) return InvalidParam("a profile must be started before it is stopped");
  profile->earlier_ = last_stopped.exchange(profile);
  if (profile->process_ != getpid()) return {};
  Status status = profile->Write();
  const std::lock_guard lock(profile->mutex_);
  for (Section* section : {&profile->calls_, &profile->instructions_}) {
    std::string().swap(section->text);
  }
  return status;
}

double Profile::Now() const {
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - origin_)
      .count();
}

void Profile::AddCall(const char* op, const char* engine, double start) {
  const double end = Now();
  if (getpid() != process_) return;  // The file is the parent's, and so may the lock be.
  const std::lock_guard lock(mutex_);
  changed_ = true;
  ++calls_by_engine_[engine];
  calls_.Add(
      Event(op, kHost, HostTrack(), start, end - start, fmt::format(R"("engine":"{}")", engine)));
}

void Profile::Add(const LaunchRecord& launch) {
  if (getpid() != process_) return;
  const std::lock_guard lock(mutex_);
  changed_ = true;
  const KernelTotals& totals = launch.totals;
  kernels_[launch.name] += totals;
  const double start = std::max(launch.start, model_time_);
  model_time_ = start + totals.microseconds;
  calls_.Add(
      Event(launch.name, kLaunches, kLaunches, start, totals.microseconds,
            fmt::format(R"("time":"an estimate","blocks":{},"tiling key":{},"bytes read":{},)"
                        R"("bytes written":{},"UB bytes":{},"limiting pipe":"{}")",
                        launch.blocks, launch.tiling_key, totals.bytes_read, totals.bytes_written,
                        totals.ub_bytes, totals.LimitingPipe())));
  int64_t left = launch.instructions;
  for (const LaunchRecord::Span& span : launch.spans) {
    if (instructions_.full()) break;
    --left;
    cores_.insert(span.core);
    // A little short, so that rounding never makes a span reach into the next.
    instructions_.Add(Event(span.instruction, kFirstCore + span.core, TrackOf(span.core, span.pipe),
                            start + span.start, span.duration - 0.002,
                            R"("line":)" + JsonString(fmt::format("{}:{}", span.file, span.line))));
  }
  instructions_.dropped += left;
}

std::string Profile::Summary() const {
  std::string text = fmt::format("Foothill profile, in {:?}\n", path_);
  for (const auto& [engine, calls] : calls_by_engine_) {
    text += fmt::format("  operator calls on {}: {}\n", engine, calls);
  }
  size_t width = std::strlen("kernel");
  for (const auto& kernel : kernels_) width = std::max(width, kernel.first.size());
  constexpr const char* kRow = "  {:{}}  {:>8}  {:>12}  {:>13}  {:>8}  {:>12}  {}\n";
  if (!kernels_.empty()) {
    text += fmt::format(kRow, "kernel", width, "launches", "bytes read", "bytes written",
                        "UB bytes", "estimated us", "limiting pipe");
  }
  for (const auto& [name, totals] : kernels_) {
    text += fmt::format(kRow, name, width, totals.launches, totals.bytes_read, totals.bytes_written,
                        totals.ub_bytes, fmt::format("{:.2f}", totals.microseconds),
                        totals.LimitingPipe());
  }
  if (!kernels_.empty()) text += "  Times are a model's estimates, not measurements of a device.\n";
  if (calls_.dropped + instructions_.dropped > 0) {
    text += fmt::format("  To bound its size, the trace leaves out {} calls and {} instructions.\n",
                        calls_.dropped, instructions_.dropped);
  }
  return text;
}

Status Profile::WriteFile(const std::string& text, const char* mode) const {
  std::FILE* file = std::fopen(path_.c_str(), mode);
  bool written = file != nullptr && std::fwrite(text.data(), 1, text.size(), file) == text.size();
  if (file != nullptr && std::fclose(file) != 0) written = false;
  if (written) return {};
  return InvalidParam("`{}` must name a file that can be written, but {:?} gives: {}", source_,
                      path_, std::strerror(errno));
}

Status Profile::Write() {
  if (getpid() != process_) return {};
  const std::lock_guard lock(mutex_);
  if (!std::exchange(changed_, false)) return {};
  std::string text = R"({"displayTimeUnit":"ns","traceEvents":[)"
                     "\n" +
                     Label("process", kHost, 0, "Operator calls");
  text += ",\n" + Label("process", kLaunches, 0, "Kernel launches (estimated)");
  for (const int core : cores_) {
    text +=
        ",\n" + Label("process", kFirstCore + core, 0, fmt::format("AI Core {} (estimated)", core));
    for (int pipe = 0; pipe < std::ssize(kPipeNames); ++pipe) {
      text += ",\n" + Label("thread", kFirstCore + core, TrackOf(core, pipe), kPipeNames[pipe]);
    }
  }
  text += calls_.text + instructions_.text + "\n]}\n";

  FOOTHILL_TRY(WriteFile(text, "w"));
  std::fflush(stdout);
  std::fputs(Summary().c_str(), stderr);
  return {};
}

}  // namespace foothill
