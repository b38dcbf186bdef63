// References for complex functions: MPC, which has the branch cuts of C99.
#pragma once

#include "support/exact.h"

// After exact.h, which includes MPFR in the way that it needs.
#include <mpc.h>

namespace foothill::testing {

/// A Value as an argument or result of MPC.
class MpcNumber {
 public:
  explicit MpcNumber(const Value& z) {
    mpc_init2(value_, mpfr_get_prec(z.re.raw()));
    mpc_set_fr_fr(value_, z.re.raw(), z.im.raw(), MPC_RNDNN);
  }
  MpcNumber(const MpcNumber&) = delete;
  MpcNumber& operator=(const MpcNumber&) = delete;
  ~MpcNumber() { mpc_clear(value_); }

  mpc_ptr raw() { return value_; }

  Value value() const {
    Value z;
    mpc_real(z.re.raw(), value_, MPFR_RNDN);
    mpc_imag(z.im.raw(), value_, MPFR_RNDN);
    return z;
  }

 private:
  mpc_t value_;
};

/// The result of an MPC function, such as `Mpc(mpc_pow, z, w)`.
template <class Function, class... Values>
Value Mpc(Function function, const Values&... z) {
  MpcNumber result(0);
  function(result.raw(), MpcNumber(z).raw()..., MPC_RNDNN);
  return result.value();
}

/// For OperatorCase::complex_function: `kMpc<mpc_sin>`.
template <auto kFunction>
inline constexpr auto kMpc = [](const Value& z) { return Mpc(kFunction, z); };

}  // namespace foothill::testing
