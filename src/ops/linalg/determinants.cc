// Determinants, from the diagonal of the LU factors.
#include <cmath>

#include "ops/linalg/batches.h"
#include "ops/linalg/declarations.h"
#include "ops/linalg/lu_batch.h"

namespace foothill::ops {
namespace {

/// The sign, and the logarithm of the magnitude.
template <class T>
std::pair<T, double> LogDeterminantOf(const Dense<T>& lu, const int64_t* pivots) {
  T sign = 1;
  double log = 0;
  for (int64_t i = 0; i < lu.rows; ++i) {
    const T pivot = lu[i][i];
    const double size = std::abs(pivot);
    if (pivots[i] != i) sign = -sign;
    sign *= std::imag(pivot) == 0 && size > 0 ? std::copysign(1.0, std::real(pivot)) : pivot / size;
    log += std::log(size);
    if (size == 0 && !std::isnan(log)) return {0, log};
  }
  return {sign, log};
}

void FindLogDeterminants(const View& self, const View& sign_out, const View& log_out) {
  ForEachSubBatch(self, self.dtype, [&]<class T>(T /*kind*/, const Box& box) {
    const Array signs(kDenseDType<T>, box.shape);
    const Array logs(DType::kDouble, box.shape);
    const LuBatch<T> lu(box.Of(self), [&](int64_t index, const Dense<T>& a, const int64_t* pivots) {
      std::tie(signs.As<T>()[index], logs.As<double>()[index]) = LogDeterminantOf(a, pivots);
    });
    CopyView(signs, box.Of(sign_out));
    CopyView(logs, box.Of(log_out));
  });
}

template <class T>
T TimesPowerOfTwo(T x, int64_t exponent) {
  if constexpr (std::is_same_v<T, double>) {
    return std::scalbln(x, exponent);
  } else {
    return {std::scalbln(x.real(), exponent), std::scalbln(x.imag(), exponent)};
  }
}

/// The exponents are added apart, so only the result can leave the range.
template <class T>
T DeterminantOf(const Dense<T>& lu, const int64_t* pivots) {
  int64_t exponent = 0;
  const auto mantissa = [&](T x) {
    const double size = std::max(std::abs(std::real(x)), std::abs(std::imag(x)));
    const int own = size > 0 && std::isfinite(size) ? std::ilogb(size) : 0;
    exponent += own;
    return TimesPowerOfTwo(x, -own);
  };
  T product = 1;
  for (int64_t i = 0; i < lu.rows; ++i)
    product = mantissa(product * mantissa(pivots[i] != i ? -lu[i][i] : lu[i][i]));
  return product == T{0} ? T{0} : TimesPowerOfTwo(product, exponent);
}

void FindDeterminants(const View& self, const View& out) {
  ForEachSubBatch(self, self.dtype, [&]<class T>(T /*kind*/, const Box& box) {
    const Array results(kDenseDType<T>, box.shape);
    const LuBatch<T> lu(box.Of(self), [&](int64_t index, const Dense<T>& a, const int64_t* pivots) {
      results.As<T>()[index] = DeterminantOf(a, pivots);
    });
    CopyView(results, box.Of(out));
  });
}

}  // namespace

Status PlanSlogdet(Planner& plan, const SlogdetArguments& given) {
  const auto& [self, sign_out, log_out] = given;
  FOOTHILL_TRY(CheckSquare(self));
  const DType dtype = FloatingDType(self.dtype, log_out);
  FOOTHILL_TRY(sign_out.Expect(BatchOf(self), dtype));
  FOOTHILL_TRY(log_out.Expect(BatchOf(self), RealOf(dtype)));
  return Using(plan, self, sign_out, log_out).Run(FindLogDeterminants);
}

Status PlanLinalgDet(Planner& plan, const LinalgDetArguments& given) {
  FOOTHILL_TRY(CheckSquare(given.self));
  FOOTHILL_TRY(given.out.Expect(BatchOf(given.self), FloatingDType(given.self.dtype, given.out)));
  return Using(plan, given.self, given.out).Run(FindDeterminants);
}

}  // namespace foothill::ops
