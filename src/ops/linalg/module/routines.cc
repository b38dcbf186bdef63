#include <cmath>
#include <complex>

#define LAPACK_COMPLEX_CUSTOM
// NOLINTBEGIN(readability-identifier-naming): the header looks for these macros.
#define lapack_complex_float std::complex<float>
#define lapack_complex_double std::complex<double>
// NOLINTEND(readability-identifier-naming)

#include <cblas.h>
#include <lapacke.h>

#include <algorithm>

#include "ops/linalg/blas.h"

namespace foothill::ops {
namespace {

using ComplexDouble = std::complex<double>;

void UseThreads(int count) {
  if (openblas_get_num_threads() != count) openblas_set_num_threads(count);
}

/// The real routines take their factors by value, and the complex ones by address.
template <class T>
auto Factor(const T& value) {
  if constexpr (std::is_floating_point_v<T>) {
    return value;
  } else {
    return &value;
  }
}

/// In blocks that are added in double precision, or a long sum of floats would be percents off.
template <class T, auto kDot>
T Dot(int count, const T* x, int x_stride, const T* y, int y_stride) {
  constexpr int64_t kBlock = 1024;
  constexpr bool kIsReal = std::is_floating_point_v<T>;
  std::conditional_t<kIsReal, double, ComplexDouble> sum = 0;
  for (int64_t done = 0; done < count; done += kBlock) {
    const auto length = static_cast<int>(std::min(kBlock, count - done));
    T part = 0;
    if constexpr (kIsReal) {
      part = kDot(length, x + done * x_stride, x_stride, y + done * y_stride, y_stride);
    } else {
      kDot(length, x + done * x_stride, x_stride, y + done * y_stride, y_stride, &part);
    }
    sum += part;
  }
  if (std::isfinite(std::real(sum)) && std::isfinite(std::imag(sum))) return static_cast<T>(sum);

  // Products or partial sums may have overflowed, where the result does not.
  using Wide = std::conditional_t<kIsReal, long double, std::complex<long double>>;
  Wide wide = 0;
  for (int64_t i = 0; i < count && !std::isnan(std::real(wide)); ++i) {
    wide += Wide(x[i * x_stride]) * Wide(y[i * y_stride]);
  }
  return std::isnan(std::real(wide) + std::imag(wide)) ? static_cast<T>(sum) : static_cast<T>(wide);
}

template <class T, auto kGemm, auto kGemv, auto kDot>
void MultiplyAs(int m, int n, int k, BlasMatrix a, BlasMatrix b, void* c) {
  const T one = 1;
  const T zero = 0;
  const auto in = [](BlasMatrix x) { return static_cast<const T*>(x.data); };
  const auto order = [](bool transposed) { return transposed ? CblasTrans : CblasNoTrans; };
  T* const out = static_cast<T*>(c);
  if (m > 1 && n > 1) {
    return kGemm(CblasRowMajor, order(a.transposed), order(b.transposed), m, n, k, Factor(one),
                 in(a), a.stride, in(b), b.stride, Factor(zero), out, n);
  }
  if (m == 1 && n == 1) {
    *out = Dot<T, kDot>(k, in(a), a.transposed ? a.stride : 1, in(b), b.transposed ? 1 : b.stride);
    return;
  }
  if (m == 1) {  // A row times a matrix is its transpose times a column.
    a.transposed = !a.transposed;
    b.transposed = !b.transposed;
    std::swap(a, b);
    m = n;
  }
  std::fill_n(out, m, zero);  // Some kernels multiply what is there by 0, and keep a NaN.
  kGemv(CblasRowMajor, order(a.transposed), a.transposed ? k : m, a.transposed ? m : k, Factor(one),
        in(a), a.stride, in(b), b.transposed ? 1 : b.stride, Factor(one), out, 1);
}

void Multiply(DType dtype, int m, int n, int k, BlasMatrix a, BlasMatrix b, void* c) {
  switch (dtype) {
    case DType::kFloat:
      return MultiplyAs<float, cblas_sgemm, cblas_sgemv, cblas_sdot>(m, n, k, a, b, c);
    case DType::kDouble:
      return MultiplyAs<double, cblas_dgemm, cblas_dgemv, cblas_ddot>(m, n, k, a, b, c);
    case DType::kComplex64:
      return MultiplyAs<std::complex<float>, cblas_cgemm, cblas_cgemv, cblas_cdotu_sub>(m, n, k, a,
                                                                                        b, c);
    default:
      return MultiplyAs<ComplexDouble, cblas_zgemm, cblas_zgemv, cblas_zdotu_sub>(m, n, k, a, b, c);
  }
}

/// Calls `use(routine, elements)` with the routine that suits the matrix.
template <class Use>
void WithRoutine(LapackMatrix a, auto real, auto complex, Use use) {
  a.is_complex ? use(complex, static_cast<ComplexDouble*>(a.data))
               : use(real, static_cast<double*>(a.data));
}

// The callers' arguments are valid, so a routine's result can only say that a pivot is 0. They
// look at the pivots themselves.

void FactorLu(LapackMatrix a, int* pivots) {
  WithRoutine(a, LAPACKE_dgetrf_work, LAPACKE_zgetrf_work, [&](auto getrf, auto* data) {
    getrf(LAPACK_COL_MAJOR, a.rows, a.cols, data, a.rows, pivots);
  });
}

void Solve(LapackMatrix lu, const int* pivots, void* square) {
  WithRoutine(lu, LAPACKE_dgetrs_work, LAPACKE_zgetrs_work, [&]<class T>(auto getrs, T* data) {
    const int n = lu.rows;
    getrs(LAPACK_COL_MAJOR, 'N', n, n, data, n, pivots, static_cast<T*>(square), n);
  });
}

void FactorQr(LapackMatrix a, Reflections r) {
  WithRoutine(a, LAPACKE_dgeqrf_work, LAPACKE_zgeqrf_work, [&]<class T>(auto geqrf, T* data) {
    geqrf(LAPACK_COL_MAJOR, a.rows, a.cols, data, a.rows, static_cast<T*>(r.factors),
          static_cast<T*>(r.work), r.size);
  });
}

void FormQ(LapackMatrix a, Reflections r) {
  WithRoutine(a, LAPACKE_dorgqr_work, LAPACKE_zungqr_work, [&]<class T>(auto orgqr, T* data) {
    orgqr(LAPACK_COL_MAJOR, a.rows, a.cols, r.count, data, a.rows, static_cast<T*>(r.factors),
          static_cast<T*>(r.work), r.size);
  });
}

}  // namespace

extern "C" [[gnu::visibility("default")]] constinit const Blas kFoothillBlas = {
    UseThreads, Multiply, FactorLu, Solve, FactorQr, FormQ};

}  // namespace foothill::ops
