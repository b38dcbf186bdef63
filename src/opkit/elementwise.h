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

  /// Those from `first` on, for a library routine.
  __aicore__ inline LocalTensor<uint8_t> Scratch(int first = 0) const {
    return Temporary<uint8_t>(first);
  }

  const ElementwiseTiling& tiling;
  int64_t count;
  LocalTensor<float> temporaries;
  LocalTensor<W> out;
  LocalTensor<W> in[2];
};

/// `Out` is T, or bool for a formula that gives 0 or 1.
template <class T, class Out, int kInputs, class Formula>
class ElementwiseKernel {
 public:
  __aicore__ inline ElementwiseKernel(GM_ADDR const (&addresses)[kInputs + 1],
                                      const ElementwiseTiling& tiling, Formula formula)
      : tiling_(tiling),
        formula_(formula),
        out_(GlobalAt<Stored>(addresses[kInputs], tiling.split.total)) {
    for (int i = 0; i < kInputs; ++i) {
      inputs_[i].Init(pipe_, addresses[i], tiling.inputs[i], tiling.split.total, tiling.capacity);
    }
    pipe_.InitBuffer(results_, kBuffers, tiling.capacity * sizeof(Stored));
    pipe_.InitBuffer(work_, tiling.work_tiles * tiling.capacity * sizeof(float));
  }

  __aicore__ inline void CopyIn(const Tile& tile) {
    for (Input<T>& input : inputs_) input.CopyIn(tile);
  }

  __aicore__ inline void Compute(const Tile& tile) {
    const LocalTensor<Stored> result = results_.template AllocTensor<Stored>();
    constexpr int kSpare = kInputs + 1;
    Operands<W> operands = {tiling_, tile.count, Work<float>(kSpare), Work<W>(kInputs), {}};
    if constexpr (!kGivesBool) operands.out = WideResult(result, operands.out);
    for (int i = 0; i < kInputs; ++i) {
      const auto narrow =
          inputs_[i].Fetch(tile, Work<T>(kWidens<T> ? kSpare : i), Work<float>(kSpare));
      operands.in[i] = Widen(narrow, Work<W>(i), Work<half>(kSpare + 1), tile.count);
    }
    formula_(operands);
    for (Input<T>& input : inputs_) input.Release();
    if constexpr (kGivesBool) {
      AscendC::Cast(Work<half>(kSpare), operands.out, AscendC::RoundMode::CAST_NONE, tile.count);
      AscendC::Cast(result, Work<half>(kSpare), AscendC::RoundMode::CAST_NONE, tile.count);
    } else {
      Narrow(result, operands.out, tile.count);
    }
    results_.EnQue(result);
  }

  __aicore__ inline void CopyOut(const Tile& tile) {
    StoreFrom(results_, out_[tile.offset], tile.count);
  }

 private:
  static constexpr bool kGivesBool = std::is_same_v<Out, bool>;
  using Stored = std::conditional_t<kGivesBool, uint8_t, Out>;
  using W = Wide<T>;

  template <class U>
  __aicore__ inline LocalTensor<U> Work(int index) const {
    return work_.template Get<float>()[index * tiling_.capacity].template ReinterpretCast<U>();
  }

  const ElementwiseTiling& tiling_;
  Formula formula_;
  GlobalTensor<Stored> out_;
  TPipe pipe_;
  Input<T> inputs_[kInputs];
  OutQueue results_;
  Scratch work_;
};

/// The body of an entry, for tensors of T. `addresses` are the inputs' and then the output's.
template <class T, class Out = T, int kTensors, class Formula>
__aicore__ inline void RunElementwise(GM_ADDR const (&addresses)[kTensors], GM_ADDR tiling_address,
                                      Formula formula) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  GET_TILING_DATA_WITH_STRUCT(ElementwiseTiling, tiling, tiling_address);
  ForEachTile(tiling.split,
              ElementwiseKernel<T, Out, kTensors - 1, Formula>(addresses, tiling, formula));
}

/// The same for the floating type that the tiling key names.
template <int kTensors, class Formula>
__aicore__ inline void RunOnFloats(GM_ADDR const (&addresses)[kTensors], GM_ADDR tiling,
                                   Formula formula) {
  WithFloatType([&](auto type) { RunElementwise<decltype(type)>(addresses, tiling, formula); });
}

}  // namespace foothill::opkit

/// Defines the entry `name` of a FloatFunction of one input.
#define FOOTHILL_UNARY_KERNEL(name, formula)                                                     \
  __global__ __aicore__ void name(GM_ADDR x, GM_ADDR y, GM_ADDR /*workspace*/, GM_ADDR tiling) { \
    ::foothill::opkit::RunOnFloats({x, y}, tiling, formula);                                     \
  }
