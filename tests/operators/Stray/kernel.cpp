#include "kernel_operator.h"

using namespace AscendC;

// A string that holds "/*" starts no comment.
[[maybe_unused]] static const char* const kFiles = "data/*.bin";

extern "C" __global__ __aicore__ void stray(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                            GM_ADDR tiling) {
  GET_TILING_DATA(data, tiling);
  if (!TILING_KEY_IS(1)) return;
  auto* in = reinterpret_cast<__gm__ float*>(x);
  auto* out = reinterpret_cast<__gm__ float*>(y);
  auto* spare = reinterpret_cast<__gm__ float*>(workspace);
  const int64_t length = data.length;
  const int64_t ends[] = {length + 64, length + 1, length / 2};
  const int64_t end = data.fault >= 4 && data.fault <= 6 ? ends[data.fault - 4] : length;
  for (int64_t i = 0; i < end; ++i) out[i] = in[i];
  if (data.fault == 7) out[-1] = 0;
  if (data.fault == 8) spare[8] = 0;
  if (data.fault == 9) in[1] = -5;
  if (data.fault == 10) out[0] += spare[0];
  if (data.fault == 11) out[0] = data.seen;
  if (data.fault == 13) out[length + 32] += 1;
  if (data.fault == 14) reinterpret_cast<__gm__ half*>(spare)[32] *= 2;
  if (data.fault == 12) {
    GlobalTensor<float> to;
    to.SetGlobalBuffer(out);
    const LocalTensor<float> ones(TPosition::VECOUT, 0, 8);
    Duplicate(ones, 1.0f, 8);
    PipeBarrier<PIPE_ALL>();
    DataCopy(to[length / 8 * 8], ones, 8);
  }
} /* The comment that such a string would run to. */
