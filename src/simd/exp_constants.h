// The constants of exp-inl.h, from tools/fit/exp.sollya. With N entries in a table:
//   kLn2          log(2), as a high and a low part
//   kPowers       2^(j/N), rounded
//   kShortfalls   what that rounding took from the logarithm: log(2^(j/N) / kPowers[j])
//   kTerms        P such that expm1(r) ~ r + r^2 P(r) for |r| <= log(2) / 2N
//   kModerate     up to it, exp(x) and exp(-x) are well within the normal range
//   kLimit        beyond it, exp is far out of the type's range
#pragma once

#include <array>

namespace foothill {

template <class T>
struct ExpConstants;

template <>
struct ExpConstants<float> {
  static constexpr float kModerate = 80;
  static constexpr float kLimit = 128;
  static constexpr float kLog2E = 0x1.715476p0F;
  static constexpr std::array kLn2 = {0x1.62e43p-1F, -0x1.05c61p-29F};
  static constexpr std::array kPowers = {0x1p0F,        0x1.172b84p0F, 0x1.306fep0F,
                                         0x1.4bfdaep0F, 0x1.6a09e6p0F, 0x1.8ace54p0F,
                                         0x1.ae89fap0F, 0x1.d5818ep0F};
  static constexpr std::array kShortfalls = {0.0F,
                                             -0x1.9c0c22p-27F,
                                             0x1.125002p-25F,
                                             -0x1.0a3552p-25F,
                                             0x1.26055cp-26F,
                                             0x1.67a1cap-28F,
                                             -0x1.f9c306p-27F,
                                             -0x1.a5217cp-28F};
  static constexpr std::array kTerms = {0x1p-1F, 0x1.555c24p-3F, 0x1.555902p-5F};
};

template <>
struct ExpConstants<double> {
  static constexpr double kModerate = 700;
  static constexpr double kLimit = 1024;
  static constexpr double kLog2E = 0x1.71547652b82fep0;
  static constexpr std::array kLn2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
  static constexpr std::array kPowers = {0x1p0,
                                         0x1.0b5586cf9890fp0,
                                         0x1.172b83c7d517bp0,
                                         0x1.2387a6e756238p0,
                                         0x1.306fe0a31b715p0,
                                         0x1.3dea64c123422p0,
                                         0x1.4bfdad5362a27p0,
                                         0x1.5ab07dd485429p0,
                                         0x1.6a09e667f3bcdp0,
                                         0x1.7a11473eb0187p0,
                                         0x1.8ace5422aa0dbp0,
                                         0x1.9c49182a3f09p0,
                                         0x1.ae89f995ad3adp0,
                                         0x1.c199bdd85529cp0,
                                         0x1.d5818dcfba487p0,
                                         0x1.ea4afa2a490dap0};
  static constexpr std::array kShortfalls = {0.0,
                                             0x1.79aa65d837b6cp-54,
                                             -0x1.01b15eaa59348p-55,
                                             0x1.68efde3a8a894p-54,
                                             0x1.34d754db0abb6p-55,
                                             0x1.59f48a72a4c6dp-55,
                                             0x1.690cebb7aafbp-56,
                                             0x1.063e1e21c5409p-54,
                                             -0x1.3b3efbf5e2229p-54,
                                             -0x1.b32dcb94da51dp-56,
                                             0x1.db72fc1f0eab4p-55,
                                             0x1.1affc2b91ce27p-56,
                                             0x1.c1a7792cb3387p-55,
                                             0x1.36eae30af0cb3p-56,
                                             0x1.4a385a63d07a7p-56,
                                             -0x1.ff7128fd391f1p-55};
  static constexpr std::array kTerms = {0x1.0000000000003p-1,  0x1.5555555555551p-3,
                                        0x1.55555554a04b6p-5,  0x1.111111114ee0ap-7,
                                        0x1.6c182918c5765p-10, 0x1.a01a76a8c2698p-13};
};

}  // namespace foothill
