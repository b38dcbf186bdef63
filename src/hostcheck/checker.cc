#include "hostcheck/checker.h"

#include <unistd.h>

#include <algorithm>

#include "core/overlap.h"

namespace foothill::hostcheck {
namespace {

constexpr size_t kMostPendingWrites = 64;  // In one allocation.
constexpr size_t kMostLeakReports = 10;

const char* RoleOf(const Access& access) { return access.writes ? "write" : "read"; }

/// The view's first byte and the one after its last, from the allocation's start.
std::pair<int64_t, int64_t> BytesIn(const Allocation& allocation, const View& view) {
  const ByteSpan span = ByteSpanOf(view);
  const auto start = reinterpret_cast<uintptr_t>(allocation.start);
  return {static_cast<int64_t>(span.first - start), static_cast<int64_t>(span.last + 1 - start)};
}

std::string PlaceIn(const Allocation& allocation, const View& view) {
  const auto [begin, end] = BytesIn(allocation, view);
  return fmt::format("bytes [{}, {}) of {}", begin, end, allocation.Describe());
}

bool IsSameMemory(const View& a, const View& b) { return a.shape == b.shape && SameElements(a, b); }

}  // namespace

Status Checker::Admit(const CallSite& site, std::optional<Stream> stream,
                      std::span<const Access> accesses) {
  const auto touches = [](const Access& access) {
    return access.view.data != nullptr && access.view.count() > 0;
  };
  for (const Access& access : accesses) {
    if (touches(access)) FOOTHILL_TRY(CheckPlace(site, access));
  }
  for (const Access& access : accesses) {
    Allocation* allocation = touches(access) ? ledger.Find(access.base) : nullptr;
    if (allocation != nullptr && WarnsOfOrder(site, stream, access, *allocation)) break;
  }
  if (!stream) return {};
  const Ticket ticket = order.Enqueue(*stream);
  for (const Access& access : accesses) {
    Allocation* allocation = access.writes && touches(access) ? ledger.Find(access.base) : nullptr;
    if (allocation == nullptr) continue;
    std::vector<PendingWrite>& pending = allocation->pending;
    std::erase_if(pending, [&](const auto& old) { return IsSameMemory(old.view, access.view); });
    if (pending.size() == kMostPendingWrites) pending.erase(pending.begin());
    pending.push_back({access.view, ticket, site});
  }
  return {};
}

Status Checker::CheckPlace(const CallSite& site, const Access& access) {
  const Allocation* allocation = ledger.Find(access.base);
  if (allocation != nullptr && allocation->freed) {
    return ReportFreed(site, access.name, *allocation);
  }
  const MemorySide side = allocation != nullptr ? allocation->side : MemorySide::kHost;
  Finding finding{.name = "host-pointer",
                  .title = {},
                  .place = allocation != nullptr
                               ? PlaceIn(*allocation, access.view)
                               : fmt::format("address {} is in no live allocation", access.base),
                  .parties = {{RoleOf(access), site}},
                  .note = "a device has memory of its own",
                  .help = {}};
  if (allocation != nullptr) finding.parties.push_back({"allocated", allocation->allocated});
  if (access.side && access.side != side) {
    finding.title = fmt::format("{} must be {} memory, but is {} memory", access.name,
                                NameOf(*access.side), NameOf(side));
    finding.help = "tensors need memory from aclrtMalloc, and a copy the kind of its two pointers";
    return findings.Error(finding);
  }
  if (allocation == nullptr) return {};
  const auto [begin, end] = BytesIn(*allocation, access.view);
  if (begin >= 0 && end <= static_cast<int64_t>(allocation->bytes)) return {};
  finding.name = "out-of-bounds";
  finding.title = fmt::format("{} must stay within its allocation, but leaves it", access.name);
  finding.note = "";
  finding.help = "a size is in bytes, but a tensor's strides and offset are in elements";
  return findings.Error(finding);
}

bool Checker::WarnsOfOrder(const CallSite& site, std::optional<Stream> stream, const Access& access,
                           Allocation& allocation) {
  std::erase_if(allocation.pending,
                [&](const PendingWrite& write) { return order.Precedes(write.ticket, {}); });
  for (const PendingWrite& write : allocation.pending) {
    if (order.Precedes(write.ticket, stream)) continue;
    if (Overlaps(write.view, access.view) != Overlap::kYes) continue;
    findings.Warn({"missing-sync",
                   fmt::format("{} is {} while {} stream may still be writing it", access.name,
                               access.writes ? "written" : "read", stream ? "another" : "a"),
                   PlaceIn(allocation, access.view),
                   {{"write", write.site}, {RoleOf(access), site}},
                   "no synchronisation or event orders the two, so a device may use stale data",
                   stream ? "record an event after the first, and have this stream wait for it"
                          : "call aclrtSynchronizeStream between them"});
    return true;
  }
  return false;
}

Status Checker::ReportFreed(const CallSite& site, const std::string& name,
                            const Allocation& allocation) {
  return findings.Error({"use-after-free",
                         fmt::format("{} must be live memory, but has been freed", name),
                         allocation.Describe(),
                         {{"use", site},
                          {"freed", allocation.freed.value_or(site)},
                          {"allocated", allocation.allocated}},
                         "",
                         "a descriptor does not keep its data alive"});
}

void Checker::ReportLeaks() {
  struct Leak {
    const CallSite* site;
    size_t blocks;
    size_t bytes;
  };
  std::map<CallSite, Leak> by_site;
  for (const auto& [start, allocation] : ledger.all()) {
    // What a forked child inherited is its parent's to free.
    if (allocation.freed || allocation.process != getpid()) continue;
    Leak& leak = by_site[allocation.allocated];
    leak = {&allocation.allocated, leak.blocks + 1, leak.bytes + allocation.bytes};
  }
  std::vector<Leak> leaks;
  leaks.reserve(by_site.size());
  for (const auto& [site, leak] : by_site) leaks.push_back(leak);
  std::ranges::stable_sort(leaks, std::greater(), &Leak::bytes);
  const size_t shown = std::min(leaks.size(), kMostLeakReports);
  for (size_t i = 0; i < shown; ++i) {
    const auto [site, blocks, bytes] = leaks[i];
    const size_t more = i + 1 == shown ? leaks.size() - shown : 0;
    findings.Warn(
        {"leak",
         fmt::format("{} bytes in {} allocation{} are never freed", bytes, blocks,
                     blocks == 1 ? "" : "s"),
         "",
         {{"allocated", *site}},
         more > 0 ? fmt::format("smaller leaks from {} more calls are left out", more) : "",
         "give each to aclrtFree, aclrtFreeHost or GmFree, whichever suits it"});
  }
}

}  // namespace foothill::hostcheck
