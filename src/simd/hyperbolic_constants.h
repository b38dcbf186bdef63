// Polynomials for floats, minimax in relative error; see tools/fit/hyperbolic.sollya.
#pragma once

#include <array>

namespace foothill {

/// sinh(x) ~ x + x^3 P(x^2) for |x| <= 1.
inline constexpr std::array kSinhTerms = {0x1.555598p-3F, 0x1.10f768p-7F, 0x1.ab3fdp-13F};

/// atanh(x) ~ x + x^3 P(x^2) for |x| <= 1/2.
inline constexpr std::array kAtanhTerms = {0x1.55554p-2F,  0x1.99a674p-3F, 0x1.234ddp-3F,
                                           0x1.e3fbcep-4F, 0x1.a6ddeap-5F, 0x1.692dc6p-3F};

/// log(1 + x) ~ x + x^2 P(x - 1/2) for 0 <= x <= 1. Centred, the terms do not cancel.
inline constexpr std::array kLog1pTerms = {-0x1.833704p-2F, 0x1.6f0d76p-3F,  -0x1.7de0bp-4F,
                                           0x1.a28586p-5F,  -0x1.d9945ap-6F, 0x1.10e876p-6F,
                                           -0x1.4d80c6p-7F, 0x1.c635cap-8F,  -0x1.b2f58ap-9F};

/// tanh(a), for piecewise-inl.h.
struct TanhPieces {
  static constexpr float kScale = 2.875F;
  static constexpr unsigned kSplit = 1;
  alignas(64) static constexpr std::array<float, 4> kRows[] = {
      {0.0F, 0x1.642c86p0F, 0x1.bd37ap1F, 0x1.c38382p2F},
      {0.0F, 0x1.c4548ap-1F, 0x1.ff0692p-1F, 0x1.ffffcep-1F},
      {1.0F, 0x1.c18acp-3F, 0x1.f25f2ap-9F, 0x1.90b3fp-19F},
      {0x1.bf82bep-22F, -0x1.8d24cep-3F, -0x1.f17702p-9F, -0x1.8ce686p-19F},
      {-0x1.555a86p-2F, 0x1.92051cp-4F, 0x1.4a7908p-9F, 0x1.08349ep-19F},
      {0x1.5179fp-12F, -0x1.6a87fep-6F, -0x1.479466p-10F, -0x1.16ce52p-20F},
      {0x1.0be0fp-3F, -0x1.0ff3f2p-7F, 0x1.012d72p-11F, 0x1.be6e7ep-22F},
      {0x1.69722cp-7F, 0x1.5ef0a2p-7F, -0x1.5074fcp-13F, -0x1.c3a372p-24F},
      {-0x1.4f1c1ap-4F, -0x1.3e3002p-8F, 0x1.75fa16p-15F, 0x1.03747ap-25F},
      {0x1.45d388p-5F, -0x1.515182p-14F, -0x1.22f514p-17F, -0x1.0e2c96p-26F},
      {-0x1.4e969p-8F, 0x1.f3a138p-11F, 0x1.4bb948p-21F, 0x1.dc1368p-29F}};
};

}  // namespace foothill
