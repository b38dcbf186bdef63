// The kernel of every element-wise operator, but for its formula.
#pragma once

#include "opkit/input.h"
#include "opkit/widening.h"

namespace foothill::opkit {

/// What a formula gets for one tile. `out` overlaps nothing else.
template <class W>
struct Operands {
  /// One of the formula's temporaries, each as large as a tile of floats.
  template <class U = float>
  __aicore__ inline LocalTensor<U> Temporary(int index) const {
    return temporaries[index * tiling.capacity].template ReinterpretCast<U>();
  }

  /// All of them, for a library routine.
  __aicore__ inline LocalTensor<uint8_t> Scratch() const { return Temporary<uint8_t>(0); }

  const ElementwiseTiling& tiling;
  int64_t count;
  LocalTensor<float> temporaries;
  LocalTensor<W> out;
  LocalTensor<W> in[2];
};

template <class T, int kInputs, class Formula>
class ElementwiseKernel {
 public:
  __aicore__ inline ElementwiseKernel(GM_ADDR const (&addresses)[kInputs + 1],
                                      const ElementwiseTiling& tiling, int temporaries,
                                      Formula formula)
      : tiling_(tiling),
        formula_(formula),
        out_(GlobalAt<T>(addresses[kInputs], tiling.split.total)) {
    for (int i = 0; i < kInputs; ++i) {
      inputs_[i].Init(pipe_, addresses[i], tiling.inputs[i], tiling.split.total, tiling.capacity);
    }
    pipe_.InitBuffer(results_, kBuffers, tiling.capacity * sizeof(T));
    pipe_.InitBuffer(work_, WorkTiles(kInputs, temporaries) * tiling.capacity * sizeof(float));
  }

  __aicore__ inline void CopyIn(const Tile& tile) {
    for (Input<T>& input : inputs_) input.CopyIn(tile);
  }

  __aicore__ inline void Compute(const Tile& tile) {
    const LocalTensor<T> result = results_.template AllocTensor<T>();
    constexpr int kSpare = kInputs + 1;
    Operands<W> operands = {
        tiling_, tile.count, Work<float>(kSpare), WideResult(result, Work<W>(kInputs)), {}};
    for (int i = 0; i < kInputs; ++i) {
      const auto narrow =
          inputs_[i].Fetch(tile, Work<T>(kWidens<T> ? kSpare : i), Work<float>(kSpare));
      operands.in[i] = Widen(narrow, Work<W>(i), Work<half>(kSpare + 1), tile.count);
    }
    formula_(operands);
    for (Input<T>& input : inputs_) input.Release();
    Narrow(result, operands.out, tile.count);
    results_.EnQue(result);
  }

  __aicore__ inline void CopyOut(const Tile& tile) {
    StoreFrom(results_, out_[tile.offset], tile.count);
  }

 private:
  using W = Wide<T>;

  template <class U>
  __aicore__ inline LocalTensor<U> Work(int index) const {
    return work_.template Get<float>()[index * tiling_.capacity].template ReinterpretCast<U>();
  }

  const ElementwiseTiling& tiling_;
  Formula formula_;
  GlobalTensor<T> out_;
  TPipe pipe_;
  Input<T> inputs_[kInputs];
  OutQueue results_;
  Scratch work_;
};

/// The body of an entry, for tensors of T. `addresses` are the inputs' and then the output's.
template <class T, int kTensors, class Formula>
__aicore__ inline void RunElementwise(GM_ADDR const (&addresses)[kTensors], GM_ADDR tiling_address,
                                      Formula formula, int temporaries = 0) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  GET_TILING_DATA_WITH_STRUCT(ElementwiseTiling, tiling, tiling_address);
  ForEachTile(tiling.split,
              ElementwiseKernel<T, kTensors - 1, Formula>(addresses, tiling, temporaries, formula));
}

}  // namespace foothill::opkit
