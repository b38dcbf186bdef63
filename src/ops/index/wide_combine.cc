#include "ops/index/wide_combine.h"

#include <numeric>

#include "simd/complex_product.h"
#include "simd/unbounded.h"

namespace foothill::ops {
namespace {

template <class Integer>
struct IntegerMean {
  using Value = Integer;

  explicit IntegerMean(Value x) : sum(x) {}
  void Take(Value x, bool /*multiplies*/) { sum += x; }
  Value Over(int64_t count) const { return static_cast<Value>(sum / count - (sum % count < 0)); }

  __extension__ __int128 sum;
};

struct RealTotal {
  using Value = double;

  explicit RealTotal(Value x) : total(x) {}
  void Take(Value x, bool multiplies) { total = multiplies ? total * x : total + x; }
  Value Over(int64_t count) const {
    return static_cast<double>(total * (1 / static_cast<double>(count)));
  }

  Unbounded total;
};

struct ComplexTotal {
  using Value = Complex<double>;

  explicit ComplexTotal(Value x) : re(x.re), im(x.im) {}
  void Take(Value x, bool multiplies) {
    if (!multiplies) return re.Take(x.re, false), im.Take(x.im, false);
    const auto product = ComplexProduct<Unbounded>({re.total, im.total}, {x.re, x.im});
    re.total = product.re;
    im.total = product.im;
  }
  Value Over(int64_t count) const { return {re.Over(count), im.Over(count)}; }

  RealTotal re;
  RealTotal im;
};

template <class Running>
void CombineAs(const Selection& selection, const Combination& how, const Feed& feed) {
  using Value = Running::Value;
  const Array table = Array::Copy(selection.table, DTypeOf<Value>());
  const std::span elements(table.As<Value>(), table.count());
  std::vector<Running> running(elements.begin(), elements.end());
  std::vector<int64_t> counts(elements.size(), how.includes_self ? 1 : 0);
  const Array places(DType::kInt64, table.shape);
  std::iota(places.As<int64_t>(), places.As<int64_t>() + places.count(), 0);

  const bool multiplies = how.update == Update::kMultiply;
  Selection numbered = selection;
  numbered.table = places;
  feed(numbered, [&](const Selection& part, const View& values) {
    ForEachSlab(part.shape, kBlockElements, 1, [&](const Box& box) {
      const Array targets(DType::kInt64, box.shape);
      ReadSelected(part.Part(box), targets);
      const Array block =
          Array::Copy(box.Of(values.BroadcastTo(part.shape)), selection.table.dtype, table.dtype);
      for (int64_t i = 0, size = block.count(); i < size; ++i) {
        const int64_t at = targets.As<int64_t>()[i];
        const Value x = block.As<Value>()[i];
        counts[at]++ == 0 ? void(running[at] = Running(x)) : running[at].Take(x, multiplies);
      }
    });
  });
  for (size_t at = 0; at < elements.size(); ++at) {
    if (counts[at] > 0) elements[at] = running[at].Over(multiplies ? 1 : counts[at]);
  }
  CopyView(table, selection.table);
}

}  // namespace

void CombineWidely(const Selection& selection, const Combination& how, const Feed& feed) {
  const DType dtype = selection.table.dtype;
  if (dtype == DType::kUInt64) return CombineAs<IntegerMean<uint64_t>>(selection, how, feed);
  if (IsIntegral(dtype)) return CombineAs<IntegerMean<int64_t>>(selection, how, feed);
  if (IsComplex(dtype)) return CombineAs<ComplexTotal>(selection, how, feed);
  CombineAs<RealTotal>(selection, how, feed);
}

}  // namespace foothill::ops
