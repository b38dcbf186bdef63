#include "hostcheck/checks.h"

#include <pthread.h>
#include <unistd.h>

#include <mutex>

#include "hostcheck/checker.h"

namespace foothill::hostcheck {
namespace {

constexpr size_t kMostPoisonedBytes = size_t{1} << 30;

// The allocator is never called with this held, since a fork takes both locks in either order.
constinit std::mutex checker_mutex;
[[maybe_unused]] const int kCheckerAcrossFork = pthread_atfork(
    [] { checker_mutex.lock(); }, [] { checker_mutex.unlock(); }, [] { checker_mutex.unlock(); });

constinit Checker* the_checker = nullptr;  // Never destroyed: programs free memory very late.

template <class Use>
auto WithChecker(const Use& use) {
  const std::lock_guard lock(checker_mutex);
  if (the_checker == nullptr) the_checker = new Checker;
  return use(*the_checker);
}

/// It runs after the program's own destructors.
[[gnu::destructor]] void ReportAtExit() {
  if (the_checker == nullptr || !IsOn()) return;
  try {
    WithChecker([](Checker& checker) {
      checker.ReportLeaks();
      checker.findings.PrintFolded();
    });
  } catch (const std::bad_alloc&) {
    std::fputs("no memory is left to look for leaks\n", stderr);
  }
}

/// Whether there were any.
bool ReleaseHeldBlocks(bool all) {
  bool released = false;
  while (void* block = WithChecker([&](Checker& checker) { return checker.ledger.Evict(all); })) {
    FreeWithdrawn(block);
    released = true;
  }
  return released;
}

}  // namespace

Access Access::OfBytes(std::string name, const void* data, size_t bytes, bool writes,
                       std::optional<MemorySide> side) {
  const auto length = static_cast<int64_t>(std::min<size_t>(bytes, kMaxViewBytes));
  const View view = View::Contiguous(const_cast<void*>(data), DType::kUInt8, {length});
  return {std::move(name), view, data, writes, side};
}

Status Admit(const char* function, std::optional<Stream> stream, std::span<const Access> accesses) {
  const CallSite site(function);
  return WithChecker([&](Checker& checker) { return checker.Admit(site, stream, accesses); });
}

Status Allocate(const char* function, size_t bytes, MemorySide side, Padded padded, void*& block) {
  MarkFreshAllocations(kMostPoisonedBytes);
  void* fresh = nullptr;
  Status status = AllocateForUser(bytes, side, padded, fresh);
  if (!status.ok() && ReleaseHeldBlocks(true)) status = AllocateForUser(bytes, side, padded, fresh);
  if (!status.ok()) return status;
  try {
    Allocation allocation{fresh, bytes, side, CallSite(function), getpid()};
    WithChecker([&](Checker& checker) { checker.ledger.Add(std::move(allocation)); });
  } catch (const std::bad_alloc&) {
    static_cast<void>(foothill::Free(fresh, side, ""));
    throw;
  }
  block = fresh;
  return {};
}

Status Free(const char* function, void* block, MemorySide side, const char* name) {
  if (block == nullptr) return {};
  const CallSite site(function);
  Status withdrawn = Withdraw(block, side, name);
  FOOTHILL_TRY(WithChecker([&](Checker& checker) {
    Allocation* allocation = checker.ledger.Find(block);
    if (allocation != nullptr && allocation->freed) {
      return checker.ReportFreed(site, fmt::format("`{}`", name), *allocation);
    }
    if (allocation != nullptr && withdrawn.ok()) checker.ledger.MarkFreed(*allocation, site);
    return std::move(withdrawn);
  }));
  ReleaseHeldBlocks(false);
  return {};
}

Status ReportSpentExecutor(const char* function) {
  const Finding finding{
      "use-after-free",
      "`executor` must be live, but has been run or destroyed",
      "",
      {{"use", CallSite(function)}},
      "phase two frees its executor",
      "call phase one again, or aclSetAclOpExecutorRepeatable before the first run"};
  return WithChecker([&](Checker& checker) { return checker.findings.Error(finding); });
}

void RecordEvent(Event event, Stream stream) {
  WithChecker([&](Checker& checker) { checker.order.Record(event, stream); });
}

void WaitForEvent(Stream stream, Event event) {
  WithChecker([&](Checker& checker) { checker.order.Wait(stream, event); });
}

void ForgetEvent(Event event) {
  WithChecker([&](Checker& checker) { checker.order.ForgetEvent(event); });
}

void AwaitEvent(Event event) {
  WithChecker([&](Checker& checker) { checker.order.AwaitEvent(event); });
}

void AwaitStream(Stream stream) {
  WithChecker([&](Checker& checker) { checker.order.AwaitStream(stream); });
}

void AwaitAndForgetStream(Stream stream) {
  WithChecker([&](Checker& checker) {
    checker.order.AwaitStream(stream);
    checker.order.ForgetStream(stream);
  });
}

void AwaitDevice() {
  WithChecker([](Checker& checker) { checker.order.AwaitAll(); });
}

}  // namespace foothill::hostcheck
