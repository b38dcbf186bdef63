// An Ascend C kernel, z = a * x + y for any length, launched on the model of the AI Core.
//
// Build it with: foothill-cc -g kernel.cc -o kernel
// Then remove an EnQue and its DeQue, or a FreeTensor, and see what the checkers say. Or run it
// with FOOTHILL_PROFILE=trace.json, and open that file in Perfetto.
//
// Prints:
//   z[0] = 1, z[100002] = 200005, and 0 of 100003 are wrong
#include <cstdio>
#include <vector>

#include "helpers.h"
#include "kernel_operator.h"

using namespace AscendC;

constexpr int64_t kTile = 2048;

__global__ __aicore__ void ScaleAndAdd(GM_ADDR x, GM_ADDR y, GM_ADDR z, float a, int64_t length) {
  GlobalTensor<float> x_global;
  GlobalTensor<float> y_global;
  GlobalTensor<float> z_global;
  x_global.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(x), length);
  y_global.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(y), length);
  z_global.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(z), length);

  // With two buffers in each queue, one tile moves while another is computed.
  TPipe pipe;
  TQue<TPosition::VECIN, 2> inputs;
  TQue<TPosition::VECOUT, 2> results;
  pipe.InitBuffer(inputs, 2, 2 * kTile * sizeof(float));
  pipe.InitBuffer(results, 2, kTile * sizeof(float));

  for (int64_t at = GetBlockIdx() * kTile; at < length; at += GetBlockNum() * kTile) {
    const int64_t count = min(kTile, length - at);
    const DataCopyExtParams one_row = {1, count * sizeof(float), 0, 0, 0};

    LocalTensor<float> both = inputs.AllocTensor<float>();
    DataCopyPad(both, x_global[at], one_row, {});
    DataCopyPad(both[kTile], y_global[at], one_row, {});
    inputs.EnQue(both);

    both = inputs.DeQue<float>();
    LocalTensor<float> result = results.AllocTensor<float>();
    Muls(result, both, a, count);
    Add(result, result, both[kTile], count);
    inputs.FreeTensor(both);
    results.EnQue(result);

    result = results.DeQue<float>();
    DataCopyPad(z_global[at], result, one_row);
    results.FreeTensor(result);
  }
}

int main() {
  constexpr int64_t kLength = 100003;
  constexpr size_t kBytes = kLength * sizeof(float);
  std::vector<float> host_x(kLength);
  const std::vector<float> host_y(kLength, 1);
  for (int64_t i = 0; i < kLength; ++i) host_x[i] = static_cast<float>(i);

  aclrtStream stream = nullptr;
  Check(aclInit(nullptr));
  Check(aclrtSetDevice(0));
  Check(aclrtCreateStream(&stream));
  uint8_t* device[3] = {};
  for (uint8_t*& tensor : device) {
    Check(aclrtMalloc(reinterpret_cast<void**>(&tensor), kBytes, ACL_MEM_MALLOC_HUGE_FIRST));
  }
  Check(aclrtMemcpy(device[0], kBytes, host_x.data(), kBytes, ACL_MEMCPY_HOST_TO_DEVICE));
  Check(aclrtMemcpy(device[1], kBytes, host_y.data(), kBytes, ACL_MEMCPY_HOST_TO_DEVICE));

  ScaleAndAdd<<<8, nullptr, stream>>>(device[0], device[1], device[2], 2.0F, kLength);
  Check(aclrtSynchronizeStream(stream));  // It fails if a checker has found an error.

  std::vector<float> z(kLength);
  Check(aclrtMemcpy(z.data(), kBytes, device[2], kBytes, ACL_MEMCPY_DEVICE_TO_HOST));
  int wrong = 0;
  for (int64_t i = 0; i < kLength; ++i) wrong += z[i] == 2 * host_x[i] + 1 ? 0 : 1;
  std::printf("z[0] = %g, z[%ld] = %g, and %d of %ld are wrong\n", z[0], kLength - 1, z.back(),
              wrong, kLength);

  for (uint8_t* tensor : device) Check(aclrtFree(tensor));
  Check(aclrtDestroyStream(stream));
  Check(aclrtResetDevice(0));
  Check(aclFinalize());
}
