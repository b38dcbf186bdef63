#include "hostcheck/call_site.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fmt/format.h>
#include <link.h>

#include <span>

// NOLINTBEGIN(bugprone-reserved-identifier): the linker puts them around this library's code.
extern "C" [[gnu::visibility("hidden")]] const char __ehdr_start[];
extern "C" [[gnu::visibility("hidden")]] const char __etext[];
// NOLINTEND(bugprone-reserved-identifier)

namespace foothill::hostcheck {
namespace {

constexpr int kMostFrames = 16;

uintptr_t AddressOf(const void* code) { return reinterpret_cast<uintptr_t>(code); }

uintptr_t CallFromOutside() {
  void* frames[kMostFrames];
  bool was_inside = false;  // A sanitizer's frame may come first.
  for (const void* frame : std::span(frames, backtrace(frames, kMostFrames))) {
    // A frame holds the address after the call, which may be of the next line.
    const uintptr_t call = AddressOf(frame) - 1;
    const bool inside = call >= AddressOf(__ehdr_start) && call < AddressOf(__etext);
    if (was_inside && !inside) return call;
    was_inside = inside;
  }
  return 0;
}

}  // namespace

CallSite::CallSite(const char* function) : function_(function), address_(CallFromOutside()) {}

std::string CallSite::ToString() const {
  Dl_info info{};
  void* module = nullptr;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  if (dladdr1(reinterpret_cast<void*>(address_), &info, &module, RTLD_DL_LINKMAP) == 0) {
    return function_;
  }
  return fmt::format("{} at {}+{:#x}", function_, info.dli_fname,
                     address_ - static_cast<const link_map*>(module)->l_addr);
}

}  // namespace foothill::hostcheck
