#include "kernel_operator.h"

extern "C" __global__ __aicore__ void keyed(GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  GET_TILING_DATA(data, tiling);
  AscendC::GlobalTensor<int32_t> out;
  out.SetGlobalBuffer((__gm__ int32_t*)y);
  out.SetValue(0, data.value);
  out.SetValue(1, sizeof data);
}
