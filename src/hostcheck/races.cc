#include "hostcheck/races.h"

#include <algorithm>

#include "hostcheck/checks.h"

namespace foothill::hostcheck {
namespace {

constexpr const char* kMissingSync = "missing-sync";

View ViewOf(ByteSpan span, const View* strided) {
  if (strided != nullptr) return *strided;
  return View::Contiguous(PointerTo(span.first), DType::kUInt8,
                          {static_cast<int64_t>(span.last - span.first + 1)});
}

bool Conflict(const PendingAccess& earlier, const Access& access) {
  if ((!earlier.writes && !access.writes) || !Meet(earlier.span, access.span)) return false;
  return Overlaps(ViewOf(earlier.span, earlier.view.get()), ViewOf(access.span, access.view)) ==
         Overlap::kYes;
}

/// The record that `access` makes out of date, or else room for another. Reads have room of their
/// own, so that the strict checks forget no write that the default ones remember.
PendingAccess& PlaceFor(const Access& access, uint64_t stream, Allocation& home) {
  const size_t most = IsStrict() ? 256 : 64;
  size_t count = 0;
  PendingAccess* oldest = nullptr;
  for (PendingAccess& old : home.pending) {
    if (old.writes != access.writes) continue;
    if (count++ == 0 || old.number < oldest->number) oldest = &old;
    if (old.span.first != access.span.first || old.span.last != access.span.last) continue;
    if (old.ticket.stream != stream) continue;
    if (access.view == nullptr || (old.view != nullptr && old.view->shape == access.view->shape &&
                                   SameElements(*old.view, *access.view))) {
      return old;
    }
  }
  if (count == most) return *oldest;
  return home.pending.emplace_back(PendingAccess{{}, {}, {}, {"", nullptr}, {}, {}, {}, {}, {}});
}

}  // namespace

Status Races::Check(const Submission& call, std::span<Allocation* const> homes) {
  for (size_t i = 0; const Access& access : call.accesses) {
    Allocation* home = homes[i++];
    if (home == nullptr || home->pending.empty()) continue;
    if (call.queue != nullptr && home->only_stream == call.queue->id) continue;
    if (const PendingAccess* earlier = FindConflict(access, call.queue, *home)) {
      FOOTHILL_TRY(Report(call, access, *home, *earlier));
    }
  }
  return {};
}

/// Whether a device makes a plain copy, or other streams, wait for its default stream is not known.
bool Races::IsCertain(const PendingAccess& earlier, const Access& access,
                      const Queue* queue) const {
  if (earlier.doubts != doubts_) return false;
  if (access.kind == Access::Kind::kWorkspace && earlier.is_workspace) return true;
  return queue != nullptr && !queue->is_default && !access.is_picked && earlier.is_sure;
}

const PendingAccess* Races::FindConflict(const Access& access, const Queue* queue,
                                         Allocation& home) {
  std::erase_if(home.pending, [&](const auto& x) { return order_.Precedes(x.ticket, nullptr); });
  if (!home.pending.empty()) home.only_stream = home.pending[0].ticket.stream;
  const PendingAccess* found = nullptr;
  for (const PendingAccess& earlier : home.pending) {
    if (earlier.ticket.stream != home.only_stream) home.only_stream = 0;
    if (found != nullptr &&
        (IsCertain(*found, access, queue) || !IsCertain(earlier, access, queue)))
      continue;
    if (Conflict(earlier, access) && !order_.Precedes(earlier.ticket, queue)) found = &earlier;
  }
  return found;
}

Status Races::Report(const Submission& call, const Access& access, const Allocation& home,
                     const PendingAccess& earlier) {
  const bool is_shared = access.kind == Access::Kind::kWorkspace && earlier.is_workspace;
  const bool is_error = IsStrict() && IsCertain(earlier, access, call.queue);
  const char* name = is_shared ? "shared-workspace" : kMissingSync;
  if (!is_error && findings_.Folds(name, earlier.site, call.site)) return {};
  return findings_.Add(
      {is_error ? Severity::kError : Severity::kWarning,
       name,
       fmt::format("{} is {} while {} stream may still be {} it", access.Label(),
                   access.writes ? "written" : "read", call.queue != nullptr ? "another" : "a",
                   earlier.writes ? "writing" : "reading"),
       home.Describe(access.span),
       {{earlier.writes ? "write" : "read", earlier.site},
        {access.writes ? "write" : "read", call.site}},
       "no synchronisation or event orders the two, so a device may use the wrong data",
       is_shared ? "give each stream a workspace of its own"
       : call.queue != nullptr
           ? "record an event on the first one's stream, and wait for it on this one"
           : "call aclrtSynchronizeStream between them"});
}

void Races::Remember(const Submission& call, std::span<Allocation* const> homes,
                     Ticket ticket) const {
  for (size_t i = 0; const Access& access : call.accesses) {
    Allocation* home = homes[i++];
    if (home == nullptr || (!access.writes && !IsStrict())) continue;
    auto view = access.view != nullptr ? std::make_unique<View>(*access.view) : nullptr;
    const bool is_alone = home->pending.empty() || home->only_stream == ticket.stream;
    PlaceFor(access, ticket.stream, *home) = {access.span,
                                              std::move(view),
                                              ticket,
                                              call.site,
                                              access.writes,
                                              access.kind == Access::Kind::kWorkspace,
                                              !call.queue->is_default && !access.is_picked,
                                              doubts_,
                                              ++home->remembered};
    home->only_stream = is_alone ? ticket.stream : 0;
  }
}

void Races::CheckRelease(const CallSite& site, const Allocation& allocation, ByteSpan span) {
  for (const PendingAccess& earlier : allocation.pending) {
    if (!Meet(earlier.span, span) || order_.Precedes(earlier.ticket, nullptr)) continue;
    if (findings_.Folds(kMissingSync, earlier.site, site)) return;
    return static_cast<void>(
        findings_.Add({Severity::kWarning,
                       kMissingSync,
                       fmt::format("memory is freed while a stream may still be {} it",
                                   earlier.writes ? "writing" : "reading"),
                       allocation.Describe(earlier.span),
                       {{earlier.writes ? "write" : "read", earlier.site}, {"freed", site}},
                       "a device is not known to wait for its streams before it frees memory",
                       "call aclrtSynchronizeStream between them"}));
  }
}

}  // namespace foothill::hostcheck
