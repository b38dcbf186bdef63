// A convolution is a matrix product, whose right side is unfolded a block at a time.
#include "ops/window/convolution.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "core/promotion.h"
#include "engine/array/blocks.h"
#include "engine/product/product.h"
#include "ops/window/declarations.h"
#include "ops/window/unfolding.h"

namespace foothill::ops {
namespace {

/// It has a matrix for each group of each image.
class UnfoldedFactor final : public Factor {
 public:
  UnfoldedFactor(const Unfolding& unfolding, int64_t groups)
      : unfolding_(unfolding), groups_(groups) {
    has_packed_lines = false;
    needs_staging = !unfolding.IsPlain();
  }

  Matrix Read(int64_t item, Stretch lines, Stretch depth, std::byte* staging) const override {
    const View& images = unfolding_.images();
    const int64_t first =
        item % groups_ * (images.shape[1] / groups_) * unfolding_.taps() + depth.first;
    if (!needs_staging) {
      std::byte* const image =
          images.data + item / groups_ * images.strides[0] * SizeOf(images.dtype);
      return Matrix::Rows(image, images.dtype, images.strides[1])
          .From(first, lines.first)
          .Transposed();
    }
    unfolding_.Write(item / groups_, {first, depth.count}, lines, staging, lines.count);
    return Staged(staging, images.dtype, lines, depth);
  }

 private:
  const Unfolding& unfolding_;
  int64_t groups_;
};

/// `weights` is [groups, channels out, channels in, ...]. `out` is dense, and has the input's
/// dtype.
void Convolve(const View& images, const View& weights, const View* bias, const Windows& windows,
              const View& out) {
  const Dims batch = {out.shape[0], weights.shape[0]};
  const Unfolding unfolding(images, windows);
  const ProductSizes sizes = {weights.shape[1], unfolding.cols(),
                              ElementCount(Part(weights.shape, 2, weights.rank()))};
  const Array dense = Array::Dense(weights, out.dtype);
  const DType dtype = ProductDType(out.dtype);
  const StoredFactor left({dense.Reshaped({batch[1], sizes.rows, sizes.depth}), batch}, sizes.rows,
                          out.dtype, dtype);
  const UnfoldedFactor right(unfolding, batch[1]);
  ProductBatch product = {dtype,  ElementCount(batch),
                          sizes,  &left,
                          &right, {out.Reshaped(Joined(batch, {sizes.rows, sizes.cols})), batch}};
  if (bias != nullptr) {
    const int64_t step = bias->strides[0];
    product.mode = SumMode::kAdd;
    product.start = {View{bias->data,
                          bias->dtype,
                          {batch[1], sizes.rows, sizes.cols},
                          {sizes.rows * step, step, 0}},
                     batch};
  }
  RunProducts(product);
}

/// Outputs of a transposed convolution, a stride apart along one axis, that share their taps.
struct Phase {
  WindowAxis ordinary;  // The convolution that gives them.
  int64_t first_place;
  int64_t first_tap;
  int64_t tap_step;
};

/// With `splits_edges`, no phase has a tap that falls beside the input.
std::vector<Phase> PhasesOf(const WindowAxis& axis, bool splits_edges) {
  const int64_t common = std::gcd(axis.stride, axis.dilation);
  const int64_t tap_step = axis.stride / common;
  const int64_t gap = axis.dilation / common;
  std::vector<int64_t> first_taps(std::min(axis.stride, axis.out), axis.kernel);
  for (int64_t tap = 0; tap < std::min(tap_step, axis.kernel); ++tap) {
    const int64_t rest = (tap * axis.dilation - axis.before) % axis.stride;
    const int64_t place = rest < 0 ? rest + axis.stride : rest;
    if (place < std::ssize(first_taps)) first_taps[place] = tap;
  }
  std::vector<Phase> phases;
  for (int64_t place = 0; place < std::ssize(first_taps); ++place) {
    const int64_t tap = first_taps[place];
    const int64_t taps = CeilDiv(axis.kernel - tap, tap_step);
    const int64_t outs = CeilDiv(axis.out - place, axis.stride);
    // Output i reads the input at i + shift - gap * t, for its tap t.
    const int64_t shift = taps > 0 ? (place + axis.before - tap * axis.dilation) / axis.stride : 0;
    const auto taps_of = [&](int64_t i) -> std::pair<int64_t, int64_t> {
      if (!splits_edges) return {0, taps};
      const auto reaching = [&](int64_t n) { return n > 0 ? std::min(CeilDiv(n, gap), taps) : 0; };
      return {reaching(i + shift + 1 - axis.in), reaching(i + shift + 1)};
    };
    for (int64_t i = 0, next = 0; i < outs; i = next) {
      while (next < outs && taps_of(next) == taps_of(i)) ++next;
      const auto [begin, end] = taps_of(i);
      phases.push_back({{axis.in, next - i, end - begin, 1, -gap, begin * gap - shift - i},
                        place + i * axis.stride,
                        begin < end ? tap + begin * tap_step : 0,
                        tap_step});
    }
  }
  return phases;
}

/// Each phase is an ordinary convolution, so the only zeros that are multiplied lie beside the
/// input. They would turn a weight that is not finite into NaN.
void ConvolveTransposed(const View& images, const View& weights, const View* bias,
                        const Windows& windows, const View& out) {
  const bool splits_edges = FindNotFinite(weights).has_value();
  const Dims strides = windows.Each(&WindowAxis::stride);
  Windows own = windows;
  std::vector<std::vector<Phase>> phases;
  Dims counts;
  for (const WindowAxis& axis : own.used())
    counts.push_back(std::ssize(phases.emplace_back(PhasesOf(axis, splits_edges))));
  for (int64_t number = 0; number < ElementCount(counts); ++number) {
    const Dims choice = Unravel(number, counts);
    View taps = weights;
    View places = out;
    for (int i = 0; i < counts.size(); ++i) {
      const auto& [ordinary, first_place, first_tap, tap_step] = phases[i][choice[i]];
      own.used()[i] = ordinary;
      taps = taps.Slice(3 + i, first_tap, ordinary.kernel, tap_step);
      places = places.Slice(2 + i, first_place, ordinary.out, strides[i]);
    }
    const Array results = Array::StandIn(places, out.dtype);
    Convolve(images, taps, bias, own, results);
    CopyView(results, places);
  }
}

Status CountTransposed(const Operand& self, Integers output_padding, Windows& windows) {
  Windows extra = windows;
  constexpr int64_t kNone = 0;
  FOOTHILL_TRY(extra.SetPadding("outputPadding",
                                output_padding.empty() ? Integers(&kNone, 1) : output_padding));
  for (int i = 0; WindowAxis & axis : windows.used()) {
    const int64_t more = extra.used()[i++].after;
    if (more >= std::max(axis.stride, axis.dilation)) {
      return InvalidParam("`outputPadding` must be below the stride or the dilation, but is {}",
                          ToString(output_padding));
    }
    axis.out = SaturatedSum(SaturatedProduct(axis.in - 1, axis.stride),
                            axis.dilation * (axis.kernel - 1) + more + 1 - 2 * axis.before);
    if (axis.out < 1 || axis.in == 0) {
      return InvalidParam("{} must leave some output within a `padding` of {}, but leaves {}",
                          self.Describe(), axis.before, axis.out);
    }
  }
  return {};
}

}  // namespace

Status ResolveConvolution(const Operand& self, const Operand& weight, const Sliding& sliding,
                          Windows& windows, Dims& shape) {
  const auto& [stride, padding, dilation, transposed, output_padding, groups] = sliding;
  FOOTHILL_TRY(CheckRank(self, 3, 2 + Windows::kMostAxes));
  FOOTHILL_TRY(CheckRank(weight, self.rank(), self.rank()));
  if (groups < 1 || weight.shape[0] % groups != 0) {
    return InvalidParam("`groups` must divide the first size of {}, but is {}", weight.Describe(),
                        groups);
  }
  const int64_t grouped = SaturatedProduct(weight.shape[1], groups);
  if (const int64_t inputs = transposed ? weight.shape[0] : grouped; inputs != self.shape[1]) {
    return InvalidParam("{} must have {} channels, for {} in {} groups", self.Describe(), inputs,
                        weight.Describe(), groups);
  }
  windows = Windows(self, self.rank() - 2);
  FOOTHILL_TRY(
      windows.Set(&WindowAxis::kernel, "weight.shape[2:]", Integers(weight.shape).subspan(2), 1));
  FOOTHILL_TRY(windows.Set(&WindowAxis::stride, "stride", stride, 1));
  FOOTHILL_TRY(windows.SetPadding("padding", padding));
  FOOTHILL_TRY(windows.Set(&WindowAxis::dilation, "dilation", dilation, 1));
  FOOTHILL_TRY(transposed ? CountTransposed(self, output_padding, windows) : windows.Count(self));
  shape = Joined({self.shape[0], transposed ? grouped : weight.shape[0]},
                 windows.Each(&WindowAxis::out));
  return {};
}

Status PlanConvolution(Planner& plan, const ConvolutionArguments& given) {
  const auto& [self, weight, bias, stride, padding, dilation, transposed, output_padding, groups,
               output, math] = given;
  FOOTHILL_TRY(CheckCubeMathType(math));
  Windows windows;
  Dims shape;
  FOOTHILL_TRY(ResolveConvolution(self, weight,
                                  {stride, padding, dilation, transposed, output_padding, groups},
                                  windows, shape));
  if (bias != nullptr) FOOTHILL_TRY(CheckShape(*bias, {shape[1]}));
  FOOTHILL_TRY(output.Expect(shape, Promote(self.dtype, weight.dtype)));

  View in_groups = weight.WithAxis(0);
  in_groups.shape[0] = groups;
  in_groups.shape[1] /= groups;
  in_groups.strides[0] = in_groups.shape[1] * in_groups.strides[1];
  return Using(plan, self, weight.Showing(transposed ? in_groups.Moved(2, 1) : in_groups), bias,
               output)
      .Run([windows, is_transposed = given.transposed](const View& images, const View& weights,
                                                       const View* start, const View& out) {
        (is_transposed ? ConvolveTransposed : Convolve)(Array::Typed(images, out.dtype), weights,
                                                        start, windows, out);
      });
}

}  // namespace foothill::ops
