#include "hostcheck/places.h"

#include <algorithm>

#include "hostcheck/checks.h"

namespace foothill::hostcheck {
namespace {

constexpr size_t kDeviceBlockBytes = 32;  // A device rounds each allocation up to a multiple.

bool IsDeviceMemory(const Allocation* home) {
  return home != nullptr && home->side == MemorySide::kDevice;
}

bool Contains(ByteSpan outer, ByteSpan inner) {
  return outer.first <= inner.first && inner.first <= inner.last && inner.last <= outer.last;
}

/// What fails on a device, but works here.
Severity OfLeniency() { return IsStrict() ? Severity::kError : Severity::kWarning; }

Finding About(const CallSite& site, const Access& access, const Allocation* home) {
  Finding finding{};
  finding.parties = {{access.writes ? "write" : "read", site}};
  if (home != nullptr) finding.parties.push_back({"allocated", home->allocated});
  finding.place = home != nullptr ? home->Describe(access.span)
                                  : fmt::format("address {} is in no live allocation", access.base);
  return finding;
}

}  // namespace

Status Places::Check(const Submission& call, std::span<Allocation* const> homes) {
  for (size_t i = 0; const Access& access : call.accesses) {
    const Allocation* home = homes[i++];
    if (home == nullptr) continue;
    if (home->freed) return ReportFreed(call.site, access.Label(), *home);
    const bool is_inside =
        Contains({home->address(), home->address() + home->bytes - 1}, access.span);
    if (!is_inside || home->mapped) FOOTHILL_TRY(CheckBounds(call.site, access, *home));
  }
  if (call.accesses.empty()) return {};
  if (call.accesses[0].kind == Access::Kind::kBytes) return CheckCopy(call, homes), Status();
  for (size_t i = 0; const Access& access : call.accesses) {
    const Allocation* home = homes[i++];
    if (IsDeviceMemory(home)) {
      if (Reaches(call.device, home->device)) continue;
      return ReportOtherDevice(call.site, access, *home, call.device);
    }
    if (home == nullptr && access.kind == Access::Kind::kByKernel) continue;
    // A program on host memory may still get its workspace in the usual way. That comes last.
    const size_t tensors =
        homes.size() - (call.accesses.back().kind == Access::Kind::kWorkspace ? 1 : 0);
    const bool counts = IsStrict() || std::ranges::any_of(homes.first(tensors), IsDeviceMemory);
    return counts ? ReportHostPointer(call.site, access, home) : Status();
  }
  return {};
}

Status Places::CheckBounds(const CallSite& site, const Access& access, const Allocation& home) {
  const auto holds = [&](ByteSpan run) { return Contains(run, access.span); };
  if (home.mapped && std::ranges::any_of(*home.mapped, holds)) return {};
  const size_t padded = CeilDiv(home.bytes, kDeviceBlockBytes) * kDeviceBlockBytes;
  const bool is_in_padding = !home.mapped && home.side == MemorySide::kDevice &&
                             home.device != kAnyDevice &&
                             holds({home.address(), home.address() + padded - 1});
  Finding finding = About(site, access, &home);
  finding.severity = is_in_padding ? Severity::kWarning : Severity::kError;
  finding.name = "out-of-bounds";
  finding.title = fmt::format("{} must stay within {}, but leaves it", access.Label(),
                              home.mapped ? "mapped memory" : "its allocation");
  if (is_in_padding) finding.note = "a device forgives that, since it pads to 32 bytes";
  finding.help = "a size is in bytes, but a tensor's strides and offset are in elements";
  return findings_.Add(std::move(finding));
}

Status Places::ReportHostPointer(const CallSite& site, const Access& access,
                                 const Allocation* home) {
  constexpr const char* kName = "host-pointer";
  if (!IsStrict() && findings_.Folds(kName, site, home != nullptr ? home->allocated : site))
    return {};
  Finding finding = About(site, access, home);
  finding.severity = OfLeniency();
  finding.name = kName;
  finding.title = fmt::format("{} must be device memory, but is host memory", access.Label());
  finding.note = "a device has memory of its own";
  finding.help = "get it from aclrtMalloc, and copy with aclrtMemcpy";
  return findings_.Add(std::move(finding));
}

Status Places::ReportOtherDevice(const CallSite& site, const Access& access, const Allocation& home,
                                 int device) {
  Finding finding = About(site, access, &home);
  // Whether a copy needs peer access is not known.
  finding.severity = access.kind == Access::Kind::kBytes ? Severity::kWarning : OfLeniency();
  finding.name = "other-device";
  finding.title = fmt::format("{} must be memory that device {} can reach, but is on device {}",
                              access.Label(), device, home.device);
  finding.help = "call aclrtSetDevice before allocating, or aclrtDeviceEnablePeerAccess";
  return findings_.Add(std::move(finding));
}

void Places::CheckCopy(const Submission& call, std::span<Allocation* const> homes) {
  if (!IsStrict() && std::ranges::none_of(homes, IsDeviceMemory)) return;
  for (size_t i = 0; const Access& access : call.accesses) {
    const Allocation* home = homes[i++];
    const MemorySide side = home != nullptr ? home->side : MemorySide::kHost;
    if (access.claimed.value_or(side) == side) continue;
    constexpr const char* kName = "copy-kind";
    if (findings_.Folds(kName, call.site, home != nullptr ? home->allocated : call.site)) return;
    Finding finding = About(call.site, access, home);
    finding.name = kName;
    finding.title = fmt::format("`kind` says that {} is {} memory, but it is {} memory",
                                access.Label(), NameOf(*access.claimed), NameOf(side));
    finding.help = "see whether the two pointers are the right way round";
    return static_cast<void>(findings_.Add(std::move(finding)));
  }
  if (homes.size() != 2 || !std::ranges::all_of(homes, IsDeviceMemory)) return;
  const int from = homes[0]->device;
  if (Reaches(from, homes[1]->device) || Reaches(homes[1]->device, from)) return;
  static_cast<void>(ReportOtherDevice(call.site, call.accesses[1], *homes[1], from));
}

Status Places::ReportFreed(const CallSite& site, const std::string& label,
                           const Allocation& allocation) {
  return findings_.Add({Severity::kError,
                        "use-after-free",
                        fmt::format("{} must be live memory, but has been freed", label),
                        allocation.Describe(),
                        {{"use", site},
                         {"freed", allocation.freed.value_or(site)},
                         {"allocated", allocation.allocated}},
                        "",
                        "free it after its last use; no descriptor or pointer keeps it alive"});
}

}  // namespace foothill::hostcheck
