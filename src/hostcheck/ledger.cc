#include "hostcheck/ledger.h"

namespace foothill::hostcheck {
namespace {

constexpr size_t kMostHeldBytes = size_t{256} << 20;
constexpr size_t kMostHeldBlocks = 16384;

}  // namespace

std::string Allocation::Describe() const {
  return fmt::format("a {} allocation of {} bytes", NameOf(side), bytes);
}

void Ledger::Add(Allocation allocation) {
  const void* start = allocation.start;
  allocations_.insert_or_assign(start, std::move(allocation));
}

Allocation* Ledger::Find(const void* address) {
  const auto next = allocations_.upper_bound(address);
  if (next == allocations_.begin()) return nullptr;
  Allocation& found = std::prev(next)->second;
  const uintptr_t offset =
      reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(found.start);
  return offset < found.bytes + kGuardBytes ? &found : nullptr;
}

void Ledger::MarkFreed(Allocation& allocation, const CallSite& site) {
  allocation.freed = site;
  allocation.pending.clear();
  freed_.push_back(allocation.start);
  freed_bytes_ += allocation.bytes;
}

void* Ledger::Evict(bool any) {
  const bool full =
      freed_.size() > kMostHeldBlocks || (freed_.size() > 1 && freed_bytes_ > kMostHeldBytes);
  if (freed_.empty() || !(any || full)) return nullptr;
  void* oldest = freed_.front();
  freed_.pop_front();
  freed_bytes_ -= allocations_.extract(oldest).mapped().bytes;
  return oldest;
}

}  // namespace foothill::hostcheck
