// The program's allocations. Freed ones stay for a while, and keep their addresses from being used
// again, so that a stale pointer is known as one.
#pragma once

#include <sys/types.h>

#include <deque>
#include <map>
#include <vector>

#include "hostcheck/call_site.h"
#include "hostcheck/stream_order.h"
#include "runtime/memory.h"

namespace foothill::hostcheck {

/// A result that a device may still be writing.
struct PendingWrite {
  View view;
  Ticket ticket;
  CallSite site;
};

struct Allocation {
  /// "a device allocation of 64 bytes".
  std::string Describe() const;

  void* start;
  size_t bytes;
  MemorySide side;
  CallSite allocated;
  pid_t process;
  std::optional<CallSite> freed = {};
  std::vector<PendingWrite> pending = {};  // The oldest first.
};

class Ledger {
 public:
  void Add(Allocation allocation);

  /// The one that `address` is in, or whose guard it is in. It may be freed.
  Allocation* Find(const void* address);

  void MarkFreed(Allocation& allocation, const CallSite& site);

  /// Forgets the oldest freed block, and returns it, if too much is held or `any` will do.
  void* Evict(bool any);

  const std::map<const void*, Allocation>& all() const { return allocations_; }

 private:
  std::map<const void*, Allocation> allocations_;
  std::deque<void*> freed_;  // The oldest first.
  size_t freed_bytes_ = 0;
};

}  // namespace foothill::hostcheck
