// The arithmetic of the references: MPFR, with far more bits than any dtype.
#pragma once

#include <cstdint>

#include <mpfr.h>

#include <concepts>
#include <string>

namespace foothill::testing {

class Exact {
 public:
  Exact() : Exact(0) {}
  Exact(std::floating_point auto x) { mpfr_set_d(Init(), x, MPFR_RNDN); }
  Exact(std::signed_integral auto x) { mpfr_set_sj(Init(), x, MPFR_RNDN); }
  Exact(std::unsigned_integral auto x) { mpfr_set_uj(Init(), x, MPFR_RNDN); }
  Exact(const Exact& other) { mpfr_set(Init(), other.value_, MPFR_RNDN); }
  Exact& operator=(Exact other) {
    mpfr_swap(value_, other.value_);
    return *this;
  }
  ~Exact() { mpfr_clear(value_); }

  /// The result of an MPFR function, such as `Exact::Of(mpfr_sin, x)`.
  template <class Function, class... Args>
  static Exact Of(Function function, const Args&... args) {
    Exact result;
    function(result.value_, Raw(args)..., MPFR_RNDN);
    return result;
  }

  bool is_nan() const { return mpfr_nan_p(value_) != 0; }
  bool is_finite() const { return mpfr_number_p(value_) != 0; }
  bool sign_bit() const { return mpfr_signbit(value_) != 0; }
  double ToDouble() const { return mpfr_get_d(value_, MPFR_RNDN); }

  /// floor(log2(|x|)), for a finite x other than 0.
  int exponent() const { return static_cast<int>(mpfr_get_exp(value_)) - 1; }

  /// A whole number modulo 2^64.
  uint64_t LowBits() const {
    const uint64_t magnitude =
        mpfr_get_uj(Of(mpfr_fmod, abs(*this), Exact(0x1p64)).value_, MPFR_RNDZ);
    return sign_bit() ? -magnitude : magnitude;
  }

  friend Exact operator+(const Exact& a, const Exact& b) { return Of(mpfr_add, a, b); }
  friend Exact operator-(const Exact& a, const Exact& b) { return Of(mpfr_sub, a, b); }
  friend Exact operator*(const Exact& a, const Exact& b) { return Of(mpfr_mul, a, b); }
  friend Exact operator/(const Exact& a, const Exact& b) { return Of(mpfr_div, a, b); }
  friend Exact operator-(const Exact& a) { return Of(mpfr_neg, a); }
  friend bool operator==(const Exact& a, const Exact& b) {
    return mpfr_equal_p(a.value_, b.value_) != 0;
  }
  friend bool operator<(const Exact& a, const Exact& b) {
    return mpfr_less_p(a.value_, b.value_) != 0;
  }
  friend bool operator>(const Exact& a, const Exact& b) { return b < a; }

  // Named as in <cmath>, so that one generic lambda is a reference for Exact and for double.
  friend Exact abs(const Exact& x) { return Of(mpfr_abs, x); }
  friend Exact acos(const Exact& x) { return Of(mpfr_acos, x); }
  friend Exact acosh(const Exact& x) { return Of(mpfr_acosh, x); }
  friend Exact asin(const Exact& x) { return Of(mpfr_asin, x); }
  friend Exact asinh(const Exact& x) { return Of(mpfr_asinh, x); }
  friend Exact atan(const Exact& x) { return Of(mpfr_atan, x); }
  friend Exact atanh(const Exact& x) { return Of(mpfr_atanh, x); }
  friend Exact cbrt(const Exact& x) { return Of(mpfr_cbrt, x); }
  friend Exact cos(const Exact& x) { return Of(mpfr_cos, x); }
  friend Exact cosh(const Exact& x) { return Of(mpfr_cosh, x); }
  friend Exact erf(const Exact& x) { return Of(mpfr_erf, x); }
  friend Exact erfc(const Exact& x) { return Of(mpfr_erfc, x); }
  friend Exact exp(const Exact& x) { return Of(mpfr_exp, x); }
  friend Exact exp2(const Exact& x) { return Of(mpfr_exp2, x); }
  friend Exact expm1(const Exact& x) { return Of(mpfr_expm1, x); }
  friend Exact log(const Exact& x) { return Of(mpfr_log, x); }
  friend Exact log10(const Exact& x) { return Of(mpfr_log10, x); }
  friend Exact log1p(const Exact& x) { return Of(mpfr_log1p, x); }
  friend Exact log2(const Exact& x) { return Of(mpfr_log2, x); }
  friend Exact sin(const Exact& x) { return Of(mpfr_sin, x); }
  friend Exact sinh(const Exact& x) { return Of(mpfr_sinh, x); }
  friend Exact sqrt(const Exact& x) { return Of(mpfr_sqrt, x); }
  friend Exact tan(const Exact& x) { return Of(mpfr_tan, x); }
  friend Exact tanh(const Exact& x) { return Of(mpfr_tanh, x); }
  friend Exact ceil(const Exact& x) { return Of(mpfr_rint_ceil, x); }
  friend Exact floor(const Exact& x) { return Of(mpfr_rint_floor, x); }
  friend Exact nearbyint(const Exact& x) { return Of(mpfr_rint, x); }
  friend Exact trunc(const Exact& x) { return Of(mpfr_rint_trunc, x); }
  friend Exact atan2(const Exact& x, const Exact& y) { return Of(mpfr_atan2, x, y); }
  friend Exact copysign(const Exact& x, const Exact& y) { return Of(mpfr_copysign, x, y); }
  friend Exact fmod(const Exact& x, const Exact& y) { return Of(mpfr_fmod, x, y); }
  friend Exact hypot(const Exact& x, const Exact& y) { return Of(mpfr_hypot, x, y); }
  friend Exact pow(const Exact& x, const Exact& y) { return Of(mpfr_pow, x, y); }
  friend Exact ldexp(const Exact& x, int n) { return Of(mpfr_mul_2si, x, n); }
  friend bool isnan(const Exact& x) { return x.is_nan(); }

  mpfr_srcptr raw() const { return value_; }
  mpfr_ptr raw() { return value_; }

 private:
  static mpfr_srcptr Raw(const Exact& x) { return x.value_; }
  static int Raw(int n) { return n; }

  mpfr_ptr Init() {
    mpfr_init2(value_, 192);
    return value_;
  }

  mpfr_t value_;
};

/// A value of any dtype.
struct Value {
  Value() = default;
  Value(const Exact& real, const Exact& imaginary = 0) : re(real), im(imaginary) {}
  template <class T>
  requires std::is_arithmetic_v<T> Value(T real) : re(real) {}

  friend Value operator+(const Value& a, const Value& b) { return {a.re + b.re, a.im + b.im}; }
  friend Value operator-(const Value& a, const Value& b) { return {a.re - b.re, a.im - b.im}; }
  friend Value operator*(const Value& a, const Value& b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  }
  friend Exact abs(const Value& z) { return hypot(z.re, z.im); }

  Exact re;
  Exact im;
};

}  // namespace foothill::testing
