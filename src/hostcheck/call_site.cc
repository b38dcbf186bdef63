#include "hostcheck/call_site.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fmt/format.h>
#include <link.h>

#include <span>

namespace foothill::hostcheck {
namespace {

/// The program or library that has `code`, and its file.
std::pair<const link_map*, const char*> ModuleOf(const void* code) {
  Dl_info info{};
  void* map = nullptr;
  if (dladdr1(code, &info, &map, RTLD_DL_LINKMAP) == 0) return {};
  return {static_cast<const link_map*>(map), info.dli_fname};
}

}  // namespace

CallSite::CallSite(const char* function)
    : function_(function), depth_(backtrace(frames_, kMostFrames)) {}

std::string CallSite::ToString() const {
  const link_map* own = ModuleOf(reinterpret_cast<const void*>(&ModuleOf)).first;
  bool inside = false;  // A sanitizer's frame may come first.
  for (const void* frame : std::span(frames_, depth_)) {
    const auto [module, file] = ModuleOf(frame);
    if (module == own) inside = true;
    if (!inside || module == own || module == nullptr) continue;
    // A frame holds the address after the call, which may be of the next line.
    const uintptr_t offset = reinterpret_cast<uintptr_t>(frame) - 1 - module->l_addr;
    return fmt::format("{} at {}+{:#x}", function_, file, offset);
  }
  return function_;
}

}  // namespace foothill::hostcheck
