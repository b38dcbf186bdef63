#include "runtime/memory.h"

#include <cstring>

#include "acl/acl_rt.h"
#include "api/boundary.h"
#include "api/streams.h"
#include "runtime/machine.h"

namespace foothill::api {
namespace {

Status Malloc(void** pointer, size_t bytes, MemorySide side) {
  FOOTHILL_TRY(CheckNotNull(pointer, "pointer"));
  return AllocateForUser(bytes, side, Padded::kYes, *pointer);
}

Status MallocDevice(void** pointer, size_t bytes, aclrtMemMallocPolicy policy) {
  if (policy < ACL_MEM_MALLOC_HUGE_FIRST || policy > ACL_MEM_MALLOC_NORMAL_ONLY) {
    return InvalidParam("`policy` must be an aclrtMemMallocPolicy, from 0 to 2, but is {}",
                        static_cast<int>(policy));
  }
  return Malloc(pointer, bytes, MemorySide::kDevice);
}

Status CheckDestination(void* dst, size_t capacity, size_t bytes, aclrtStream stream) {
  FOOTHILL_TRY(CheckStream(stream));
  if (bytes > capacity) {
    return InvalidParam("`bytes` must be at most `capacity`, {}, but is {}", capacity, bytes);
  }
  return bytes == 0 ? Status() : CheckNotNull(dst, "dst");
}

Status Copy(void* dst, size_t capacity, const void* src, size_t bytes, aclrtMemcpyKind kind,
            aclrtStream stream) {
  if (kind < ACL_MEMCPY_HOST_TO_HOST || kind > ACL_MEMCPY_DEVICE_TO_DEVICE) {
    return InvalidParam("`kind` must be an aclrtMemcpyKind, from 0 to 3, but is {}",
                        static_cast<int>(kind));
  }
  FOOTHILL_TRY(CheckDestination(dst, capacity, bytes, stream));
  if (bytes == 0) return {};
  FOOTHILL_TRY(CheckNotNull(src, "src"));
  std::memmove(dst, src, bytes);
  return {};
}

Status Fill(void* dst, size_t capacity, int32_t value, size_t bytes, aclrtStream stream) {
  FOOTHILL_TRY(CheckDestination(dst, capacity, bytes, stream));
  if (bytes > 0) std::memset(dst, value, bytes);
  return {};
}

}  // namespace
}  // namespace foothill::api

using namespace foothill;
using namespace foothill::api;

aclError aclrtMalloc(void** pointer, size_t bytes, aclrtMemMallocPolicy policy) {
  return RuntimeCall(__func__, [&] { return MallocDevice(pointer, bytes, policy); });
}

aclError aclrtMallocAlign32(void** pointer, size_t bytes, aclrtMemMallocPolicy policy) {
  return RuntimeCall(__func__, [&] { return MallocDevice(pointer, bytes, policy); });
}

aclError aclrtMallocHost(void** pointer, size_t bytes) {
  return RuntimeCall(__func__, [&] { return Malloc(pointer, bytes, MemorySide::kHost); });
}

aclError aclrtFree(void* pointer) {
  return RuntimeCall(__func__, [&] { return Free(pointer, MemorySide::kDevice, "pointer"); });
}

aclError aclrtFreeHost(void* pointer) {
  return RuntimeCall(__func__, [&] { return Free(pointer, MemorySide::kHost, "pointer"); });
}

aclError aclrtGetMemInfo(aclrtMemAttr attr, size_t* freeBytes, size_t* totalBytes) {
  return RuntimeCall(__func__, [&]() -> Status {
    if (attr != ACL_DDR_MEM && attr != ACL_HBM_MEM && attr != ACL_HBM_MEM_HUGE) {
      return InvalidParam("`attr` must be ACL_DDR_MEM, ACL_HBM_MEM or ACL_HBM_MEM_HUGE, but is {}",
                          static_cast<int>(attr));
    }
    FOOTHILL_TRY(CheckNotNull(totalBytes, "totalBytes"));
    FOOTHILL_TRY(Give(freeBytes, "freeBytes", AvailableMemoryBytes()));
    *totalBytes = TotalMemoryBytes();
    return {};
  });
}

aclError aclrtMemcpy(void* dst, size_t capacity, const void* src, size_t bytes,
                     aclrtMemcpyKind kind) {
  return RuntimeCall(__func__, [&] { return Copy(dst, capacity, src, bytes, kind, nullptr); });
}

aclError aclrtMemcpyAsync(void* dst, size_t capacity, const void* src, size_t bytes,
                          aclrtMemcpyKind kind, aclrtStream stream) {
  return RuntimeCall(__func__, [&] { return Copy(dst, capacity, src, bytes, kind, stream); });
}

aclError aclrtMemset(void* dst, size_t capacity, int32_t value, size_t bytes) {
  return RuntimeCall(__func__, [&] { return Fill(dst, capacity, value, bytes, nullptr); });
}

aclError aclrtMemsetAsync(void* dst, size_t capacity, int32_t value, size_t bytes,
                          aclrtStream stream) {
  return RuntimeCall(__func__, [&] { return Fill(dst, capacity, value, bytes, stream); });
}
