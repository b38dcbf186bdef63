// A whole program as it would be written for an Ascend NPU: complex numbers from lengths and
// angles.
//
// Operators: polar
// Prints:
//   polar(1, 0.0000) = +1.0000 +0.0000i
//   polar(2, 1.5708) = -0.0000 +2.0000i
//   polar(3, 3.1416) = -3.0000 -0.0000i
//   polar(4, 0.7854) = +2.8284 +2.8284i
#include <complex>
#include <cstdio>
#include <cstdlib>

#include "acl/acl.h"
#include "aclnnop/aclnn_polar.h"

namespace {

constexpr int64_t kCount = 4;

void Check(int status) {
  if (status == ACL_SUCCESS) return;
  std::fprintf(stderr, "%s\n", aclGetRecentErrMsg());
  std::exit(1);
}

/// Copies `host` to new device memory, and describes that.
aclTensor* Upload(const void* host, aclDataType dtype, void** device) {
  const size_t bytes = kCount * aclDataTypeSize(dtype);
  Check(aclrtMalloc(device, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
  Check(aclrtMemcpy(*device, bytes, host, bytes, ACL_MEMCPY_HOST_TO_DEVICE));
  const int64_t shape[] = {kCount};
  const int64_t strides[] = {1};
  return aclCreateTensor(shape, 1, dtype, strides, 0, ACL_FORMAT_ND, shape, 1, *device);
}

}  // namespace

int main() {
  aclrtStream stream = nullptr;
  Check(aclInit(nullptr));
  Check(aclrtSetDevice(0));
  Check(aclrtCreateStream(&stream));

  const float lengths[kCount] = {1, 2, 3, 4};
  const float angles[kCount] = {0, 1.5707964F, 3.1415927F, 0.7853982F};
  std::complex<float> results[kCount];
  void* memory[3] = {};
  aclTensor* input = Upload(lengths, ACL_FLOAT, &memory[0]);
  aclTensor* angle = Upload(angles, ACL_FLOAT, &memory[1]);
  aclTensor* out = Upload(results, ACL_COMPLEX64, &memory[2]);

  // Phase one checks the arguments and makes a plan. Phase two runs it.
  uint64_t workspace_size = 0;
  aclOpExecutor* executor = nullptr;
  void* workspace = nullptr;
  Check(aclnnPolarGetWorkspaceSize(input, angle, out, &workspace_size, &executor));
  if (workspace_size > 0) Check(aclrtMalloc(&workspace, workspace_size, ACL_MEM_MALLOC_HUGE_FIRST));
  Check(aclnnPolar(workspace, workspace_size, executor, stream));
  Check(aclrtSynchronizeStream(stream));

  Check(aclrtMemcpy(results, sizeof results, memory[2], sizeof results, ACL_MEMCPY_DEVICE_TO_HOST));
  for (int i = 0; i < kCount; ++i) {
    std::printf("polar(%g, %.4f) = %+.4f %+.4fi\n", lengths[i], angles[i], results[i].real(),
                results[i].imag());
  }

  for (aclTensor* tensor : {input, angle, out}) Check(aclDestroyTensor(tensor));
  for (void* block : memory) Check(aclrtFree(block));
  if (workspace != nullptr) Check(aclrtFree(workspace));
  Check(aclrtDestroyStream(stream));
  Check(aclrtResetDevice(0));
  Check(aclFinalize());
}
