#include <cmath>

#include "engine/array/blocks.h"
#include "ops/composite/checks.h"
#include "ops/composite/formulas.h"
#include "ops/index/declarations.h"
#include "ops/window/declarations.h"
#include "ops/window/windows.h"

namespace foothill::ops {
namespace {

/// The part of a window that lies in the input, along one axis.
struct Taps {
  static Taps Sliding(const WindowAxis& axis, int64_t window) {
    const int64_t start = axis.Source(window, 0);
    const int64_t skipped = start < 0 ? CeilDiv(-start, axis.dilation) : 0;
    const int64_t end = std::min(axis.kernel, CeilDiv(axis.in - start, axis.dilation));
    return {start + skipped * axis.dilation, std::max<int64_t>(end - skipped, 0),
            std::min(axis.kernel, axis.in + axis.after - start)};
  }

  static Taps Adaptive(const WindowAxis& axis, int64_t window) {
    const auto [whole, rest] = std::div(axis.in, axis.out);
    const int64_t first = window * whole + window * rest / axis.out;
    const int64_t count = (window + 1) * whole + CeilDiv((window + 1) * rest, axis.out) - first;
    return {first, count, count};
  }

  int64_t first;
  int64_t count;
  int64_t padded;  // With those in the padding, if there is no dilation.
};

struct Pooling {
  Status Slide(const Operand& self, Integers kernel, const char* strides_name, Integers strides,
               const char* kernel_name = "kernelSize") {
    FOOTHILL_TRY(CheckRank(self, 3, 4));
    windows = Windows(self, 2);
    FOOTHILL_TRY(windows.Set(&WindowAxis::kernel, kernel_name, kernel, 1));
    return windows.Set(&WindowAxis::stride, strides_name, strides.empty() ? kernel : strides, 1);
  }

  Status Count(const Operand& self, bool rounds_up) {
    for (const WindowAxis& axis : windows.used()) {
      if (const int64_t padding = std::max(axis.before, axis.after); padding > axis.kernel / 2) {
        return InvalidParam("the padding of {} must be at most half of the kernel's {}, but is {}",
                            self.Label(), axis.kernel, padding);
      }
    }
    return windows.Count(self, rounds_up);
  }

  Status Adapt(const Operand& self, const char* name, Integers sizes) {
    FOOTHILL_TRY(CheckRank(self, 3, 4));
    FOOTHILL_TRY(CheckNotEmpty(self, AxesBetween(self.rank() - 2, self.rank())));
    windows = Windows(self, 2);
    taps = Taps::Adaptive;
    return windows.Set(&WindowAxis::out, name, sizes, 1);
  }

  /// For the arguments of AvgPool2d or of its gradient.
  Status ResolveMeans(const auto& given) {
    FOOTHILL_TRY(CheckCubeMathType(given.cube_math_type));
    FOOTHILL_TRY(Slide(given.self, given.kernel_size, "strides", given.strides));
    FOOTHILL_TRY(windows.SetPadding("paddings", given.paddings));
    counts_padding = given.count_include_pad;
    fixed_divisor = given.divisor_override;
    return Count(given.self, given.ceil_mode);
  }

  /// For those of MaxPool2dWithIndices or of its gradient.
  Status ResolveMaxima(const auto& given) {
    FOOTHILL_TRY(Slide(given.self, given.kernel_size, "stride", given.stride));
    FOOTHILL_TRY(windows.SetPadding("padding", given.padding));
    FOOTHILL_TRY(windows.Set(&WindowAxis::dilation, "dilation", given.dilation, 1));
    return Count(given.self, given.ceil_mode);
  }

  Dims ShapeOfResult(const View& self) const {
    return Joined(Part(self.shape, 0, self.rank() - 2), windows.Each(&WindowAxis::out));
  }

  int64_t area() const { return windows.axes[1].in * windows.axes[2].in; }
  int64_t results() const { return windows.axes[1].out * windows.axes[2].out; }

  Windows windows;
  Taps (*taps)(const WindowAxis&, int64_t) = Taps::Sliding;
  bool counts_padding = false;
  int64_t fixed_divisor = 0;
};

/// The windows of a pooling, in phase two.
class PoolGrid {
 public:
  explicit PoolGrid(const Pooling& pooling) : pooling_(pooling) {
    for (const int i : {0, 1}) {
      const WindowAxis& axis = pooling.windows.axes[i + 1];
      taps_[i].reserve(axis.out);
      for (int64_t window = 0; window < axis.out; ++window)
        taps_[i].push_back(pooling.taps(axis, window));
    }
  }

  /// Shares out runs of the planes of `inputs`, as `body(first, count)`.
  void ForEachRun(const View& inputs, const std::function<void(int64_t, int64_t)>& body) const {
    const int64_t planes = inputs.count() / pooling_.area();
    const int64_t window = SaturatedProduct(taps_[0][0].padded, taps_[1][0].padded);
    ForEachBlock(planes, CeilDiv(kBlockElements / 4, std::max(pooling_.area(), pooling_.results())),
                 ThreadsForElements(planes * pooling_.results(), SaturatedProduct(window, 64)),
                 body);
  }

  /// Calls `pool(start, divisor, for_each)` for each window of some planes. `start` is where its
  /// plane begins, and `for_each(visit)` visits its places in that.
  void ForEachWindow(int64_t planes, const auto& pool) const {
    const WindowAxis tall = pooling_.windows.axes[1];
    const WindowAxis wide = pooling_.windows.axes[2];
    const bool counts_padding = pooling_.counts_padding;
    const int64_t fixed = pooling_.fixed_divisor;
    for (int64_t plane = 0; plane < planes; ++plane) {
      for (const Taps rows : taps_[0]) {
        for (const Taps cols : taps_[1]) {
          const int64_t count =
              counts_padding ? rows.padded * cols.padded : rows.count * cols.count;
          pool(plane * tall.in * wide.in, static_cast<double>(fixed != 0 ? fixed : count),
               [&](const auto& visit) {
                 for (int64_t i = 0; i < rows.count; ++i) {
                   const int64_t line = (rows.first + i * tall.dilation) * wide.in + cols.first;
                   for (int64_t j = 0; j < cols.count; ++j) visit(line + j * wide.dilation);
                 }
               });
        }
      }
    }
  }

 private:
  const Pooling& pooling_;
  std::array<std::vector<Taps>, 2> taps_;
};

enum class Pooled : uint8_t { kMeans, kMaxima };

template <class T>
void PoolPlanes(const Pooling& pooling, Pooled kind, const View& self, const View& out,
                const View* indices) {
  const PoolGrid grid(pooling);
  const int64_t area = pooling.area();
  const int64_t results = pooling.results();
  grid.ForEachRun(self, [&](int64_t first, int64_t count) {
    const Array planes = DenseRange(self, first * area, count * area, DTypeOf<T>());
    const Array pooled = StandInForRange(out, first * results, count * results, DTypeOf<T>());
    const T* const values = planes.As<T>();
    T* next = pooled.As<T>();
    if (kind == Pooled::kMeans) {
      grid.ForEachWindow(count, [&](int64_t start, double divisor, const auto& for_each) {
        double sum = 0;
        for_each([&](int64_t place) { sum += values[start + place]; });
        *next++ = static_cast<T>(sum / divisor);
      });
      return WriteRange(pooled, out, first * results);
    }
    int64_t* next_place = indices != nullptr ? indices->As<int64_t>() + first * results : nullptr;
    grid.ForEachWindow(count, [&](int64_t start, double /*divisor*/, const auto& for_each) {
      const T* const plane = values + start;
      T best = -std::numeric_limits<T>::infinity();
      bool has_nan = false;
      for_each(
          [&](int64_t at) { best = std::max(best, plane[at]), has_nan |= std::isnan(plane[at]); });
      *next++ = has_nan ? std::numeric_limits<T>::quiet_NaN() : best;
      if (next_place == nullptr) return;
      // A second look needs no branch on the values, which would often be mispredicted.
      uint64_t found = UINT64_MAX;
      for_each([&](int64_t at) { found = std::min(found, at | -uint64_t{plane[at] != best}); });
      if (has_nan) for_each([&](int64_t at) { found = std::isnan(plane[at]) ? at : found; });
      *next_place++ = std::max<int64_t>(static_cast<int64_t>(found), 0);
    });
    WriteRange(pooled, out, first * results);
  });
}

Status AddPoolingStep(Planner& plan, const Pooling& pooling, Pooled kind, const Operand& input,
                      Output& output, Output* places = nullptr) {
  const Dims shape = pooling.ShapeOfResult(input);
  FOOTHILL_TRY(output.Expect(shape, input.dtype, Layout::kAnyStrides));
  const int64_t area = SaturatedCount(pooling.windows.Each(&WindowAxis::in));
  if (places != nullptr) FOOTHILL_TRY(ExpectIndices(*places, shape, area));
  return Using(plan, input, output, places)
      .Run([=](const View& self, const View& out, const View* indices) {
        (self.dtype == DType::kDouble ? PoolPlanes<double> : PoolPlanes<float>)(pooling, kind, self,
                                                                                out, indices);
      });
}

/// Each mean gives an equal share of its gradient to the places of its window.
Status AddSharingStep(Planner& plan, const Pooling& pooling, const Operand& grad,
                      const Operand& self, Output& output) {
  FOOTHILL_TRY(CheckShape(grad, pooling.ShapeOfResult(self)));
  FOOTHILL_TRY(output.Expect(self.shape, grad.dtype, Layout::kAnyStrides));
  return Using(plan, grad, output).Run([=](const View& means, const View& out) {
    const PoolGrid grid(pooling);
    const int64_t results = pooling.results();
    grid.ForEachRun(out, [&](int64_t first, int64_t count) {
      const Array shares = DenseRange(means, first * results, count * results, DType::kDouble);
      const Array planes(DType::kDouble, {count * pooling.area()});
      const double* next = shares.As<double>();
      auto* const sums = planes.As<double>();
      std::fill_n(sums, planes.count(), 0);
      grid.ForEachWindow(count, [&](int64_t start, double divisor, const auto& for_each) {
        const double share = *next++ / divisor;
        for_each([&](int64_t place) { sums[start + place] += share; });
      });
      WriteRange(planes, out, first * pooling.area());
    });
  });
}

}  // namespace

Status PlanAvgPool2d(Planner& plan, const AvgPool2dArguments& given) {
  Pooling pooling;
  FOOTHILL_TRY(pooling.ResolveMeans(given));
  return AddPoolingStep(plan, pooling, Pooled::kMeans, given.self, given.out);
}

Status PlanAvgPool2dBackward(Planner& plan, const AvgPool2dBackwardArguments& given) {
  Pooling pooling;
  FOOTHILL_TRY(pooling.ResolveMeans(given));
  return AddSharingStep(plan, pooling, given.grad_output, given.self, given.grad_input);
}

Status PlanAdaptiveAvgPool2d(Planner& plan, const AdaptiveAvgPool2dArguments& given) {
  Pooling pooling;
  FOOTHILL_TRY(pooling.Adapt(given.self, "outputSize", given.output_size));
  return AddPoolingStep(plan, pooling, Pooled::kMeans, given.self, given.out);
}

Status PlanAdaptiveAvgPool2dBackward(Planner& plan,
                                     const AdaptiveAvgPool2dBackwardArguments& given) {
  const auto& [grad, self, out] = given;
  Pooling pooling;
  FOOTHILL_TRY(CheckRank(grad, 3, 4));
  FOOTHILL_TRY(pooling.Adapt(self, "gradOutput.shape[-2:]", Integers(grad.shape).last(2)));
  return AddSharingStep(plan, pooling, grad, self, out);
}

Status PlanMaxPool(Planner& plan, const MaxPoolArguments& given) {
  const auto& [self, kernel, strides, auto_pad, pads, dilations, ceil_mode, out] = given;
  if (auto_pad != 0) return InvalidParam("`autoPad` must be 0, but is {}", auto_pad);
  Pooling pooling;
  Windows& windows = pooling.windows;
  FOOTHILL_TRY(pooling.Slide(self, kernel, "strides", strides, "kernelShape"));
  if (!dilations.empty())
    FOOTHILL_TRY(windows.Set(&WindowAxis::dilation, "dilations", dilations, 1));
  if (!pads.empty())
    FOOTHILL_TRY(windows.SetPadding("pads", pads.size() == 4 ? pads.first(2) : pads));
  if (pads.size() == 4) FOOTHILL_TRY(windows.Set(&WindowAxis::after, "pads", pads.last(2), 0));
  FOOTHILL_TRY(pooling.Count(self, ceil_mode != 0));
  return AddPoolingStep(plan, pooling, Pooled::kMaxima, self, out);
}

Status PlanMaxPool2dWithIndices(Planner& plan, const MaxPool2dWithIndicesArguments& given) {
  Pooling pooling;
  FOOTHILL_TRY(pooling.ResolveMaxima(given));
  return AddPoolingStep(plan, pooling, Pooled::kMaxima, given.self, given.out, &given.indices);
}

Status PlanMaxPool2dWithIndicesBackward(Planner& plan,
                                        const MaxPool2dWithIndicesBackwardArguments& given) {
  const Operand& self = given.self;
  Pooling pooling;
  FOOTHILL_TRY(pooling.ResolveMaxima(given));
  FOOTHILL_TRY(CheckShapes({&given.grad_output, &given.indices}, pooling.ShapeOfResult(self)));
  const auto flat = [&](const auto field) {
    return Joined(Part(self.shape, 0, self.rank() - 2),
                  {SaturatedCount(pooling.windows.Each(field))});
  };
  const Operand sums =
      apply::ScatterAdd(Repeating(plan, 0, given.grad_output.dtype, flat(&WindowAxis::in)), -1,
                        InShape(given.indices, flat(&WindowAxis::out)),
                        InShape(given.grad_output, flat(&WindowAxis::out)));
  return plan.Store(InShape(sums, self.shape), given.grad_input);
}

}  // namespace foothill::ops
