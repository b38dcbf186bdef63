// The program's own allocations, which the host checks know of if they are on.
#include "acl/acl_rt.h"
#include "api/boundary.h"
#include "api/contexts.h"
#include "hostcheck/checks.h"
#include "runtime/machine.h"
#include "tikicpulib.h"

namespace foothill::api {
namespace {

Status AllocateFor(const CallSite& site, size_t bytes, MemorySide side, int device, void*& block) {
  if (hostcheck::IsOn()) return hostcheck::Allocate(site, bytes, side, device, block);
  Extent fresh{};
  FOOTHILL_TRY(
      AllocateForUser(bytes, side, Padded{device != hostcheck::kAnyDevice}, Paged::kNo, fresh));
  block = PointerTo(fresh.address);
  return {};
}

Status FreeFor(const CallSite& site, void* block, MemorySide side, const char* name) {
  return hostcheck::IsOn() ? hostcheck::Free(site, block, side, name) : Free(block, side, name);
}

Status Malloc(const CallSite& site, void** pointer, size_t bytes, MemorySide side) {
  FOOTHILL_TRY(CheckNotNull(pointer, "pointer"));
  FOOTHILL_TRY(NeedContextForMemory(site));
  if (bytes == 0 && side == MemorySide::kDevice && hostcheck::IsStrict()) {
    return hostcheck::Report({hostcheck::Severity::kError,
                              "empty-allocation",
                              "`bytes` must be 1 or more, but is 0",
                              "",
                              {{"call", site}},
                              "a device refuses that",
                              "use a null pointer for an empty tensor or workspace"});
  }
  return AllocateFor(site, bytes, side, hostcheck::IsOn() ? CurrentDevice() : 0, *pointer);
}

Status MallocDevice(const CallSite& site, void** pointer, size_t bytes,
                    aclrtMemMallocPolicy policy) {
  constexpr int kFlags = ACL_MEM_TYPE_LOW_BAND_WIDTH | ACL_MEM_TYPE_HIGH_BAND_WIDTH |
                         ACL_MEM_ACCESS_USER_SPACE_READONLY;
  if (const int pages = policy & ~kFlags; pages < 0 || pages > ACL_MEM_MALLOC_HUGE1G_ONLY_P2P) {
    return InvalidParam(
        "`policy` must be an aclrtMemMallocPolicy, from 0 to 7 with any of its flags, but is {}",
        static_cast<int>(policy));
  }
  return Malloc(site, pointer, bytes, MemorySide::kDevice);
}

}  // namespace
}  // namespace foothill::api

namespace foothill::model {

using namespace api;

bool MarkNewMemory() {
  MarkFreshAllocations();
  return true;
}

void* AllocateGlobal(size_t bytes) {
  void* block = nullptr;
  MarkFreshAllocations();
  const auto allocate = [&](const CallSite& site) {
    return AllocateFor(site, bytes, MemorySide::kDevice, hostcheck::kAnyDevice, block);
  };
  if (SitedCall("GmAlloc", allocate) != ACL_SUCCESS) PrintRecentError();
  return block;
}

void* AllocateTensor(size_t bytes, bool marks) {
  void* block = Allocate(bytes, MemorySide::kDevice, Padded::kYes, Guarded::kYes);
  if (block != nullptr && marks) MarkFresh(block, bytes);
  return block;
}

void FreeGlobal(void* block) {
  if (SitedCall("GmFree", FreeFor, block, MemorySide::kDevice, "block") != ACL_SUCCESS)
    PrintRecentError();
}

}  // namespace foothill::model

using namespace foothill;
using namespace foothill::api;

aclError aclrtMalloc(void** pointer, size_t bytes, aclrtMemMallocPolicy policy) {
  return SitedCall(__func__, MallocDevice, pointer, bytes, policy);
}

aclError aclrtMallocAlign32(void** pointer, size_t bytes, aclrtMemMallocPolicy policy) {
  return SitedCall(__func__, MallocDevice, pointer, bytes, policy);
}

aclError aclrtMallocHost(void** pointer, size_t bytes) {
  return SitedCall(__func__, Malloc, pointer, bytes, MemorySide::kHost);
}

aclError aclrtFree(void* pointer) {
  return SitedCall(__func__, FreeFor, pointer, MemorySide::kDevice, "pointer");
}

aclError aclrtFreeHost(void* pointer) {
  return SitedCall(__func__, FreeFor, pointer, MemorySide::kHost, "pointer");
}

aclError aclrtGetMemInfo(aclrtMemAttr attr, size_t* freeBytes, size_t* totalBytes) {
  return RuntimeCall(__func__, [&]() -> Status {
    if (attr < ACL_DDR_MEM || attr > ACL_HBM_MEM_P2P_HUGE1G) {
      return InvalidParam("`attr` must be an aclrtMemAttr, from 0 to 11, but is {}",
                          static_cast<int>(attr));
    }
    FOOTHILL_TRY(CheckNotNull(totalBytes, "totalBytes"));
    FOOTHILL_TRY(Give(freeBytes, "freeBytes", AvailableMemoryBytes()));
    *totalBytes = TotalMemoryBytes();
    return {};
  });
}
