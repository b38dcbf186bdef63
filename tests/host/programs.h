// Small host programs, each in a process of its own, since reports fold and leaks show at exit.
#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <string>
#include <vector>

#include "acl/acl.h"
#include "aclnn/acl_meta.h"

namespace foothill::testing {

inline constexpr int64_t kFloats = 16;
inline constexpr size_t kBytes = kFloats * sizeof(float);

/// What `program` prints to stderr. A call that fails must go through Note.
std::string OutputOf(const std::function<void()>& program);

/// Prints "failed: " and the message, unless `status` is a success.
void Note(int status);

/// `program(true)` prints one report, which has each of `texts`, and `program(false)` nothing. An
/// error fails exactly one call, and a warning none.
void ExpectOnlyFaultyTrips(const std::function<void(bool faulty)>& program,
                           const std::vector<std::string>& texts);

/// It lives as long as the object.
class DeviceMemory {
 public:
  explicit DeviceMemory(size_t bytes = kBytes) {
    Note(aclrtMalloc(&data_, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
    Note(aclrtMemset(data_, bytes, 0, bytes));
  }
  ~DeviceMemory() { Note(aclrtFree(data_)); }
  DeviceMemory(const DeviceMemory&) = delete;
  DeviceMemory& operator=(const DeviceMemory&) = delete;

  float* get() const { return static_cast<float*>(data_); }

 private:
  void* data_ = nullptr;
};

aclTensor* Floats(void* data, int64_t count = kFloats, int64_t stride = 1, int64_t offset = 0);
aclrtStream NewStream();

/// The phases of Real, which copies floats.
aclOpExecutor* PlanCopy(aclTensor* from, aclTensor* to);
void RunCopy(aclOpExecutor* executor, aclrtStream stream = nullptr);

inline void Copy(aclTensor* from, aclTensor* to, aclrtStream stream = nullptr) {
  RunCopy(PlanCopy(from, to), stream);
}

void Download(const void* device, size_t bytes = kBytes);

}  // namespace foothill::testing
