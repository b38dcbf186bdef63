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
  static constexpr float kScale = 3.25;
  static constexpr unsigned kSplit = 8;
  alignas(64) static constexpr std::array<float, 32> kRows[] = {
      {0.0F,           0x1.d89d8ap-4F, 0x1.89d89cp-3F, 0x1.13b13ap-2F, 0x1.627628p-2F,
       0x1.b13b14p-2F, 0x1p-1F,        0x1.276276p-1F, 0x1.627628p-1F, 0x1.b13b12p-1F,
       0x1p0F,         0x1.276276p0F,  0x1.4ec4ecp0F,  0x1.762764p0F,  0x1.9d89dap0F,
       0x1.c4ec52p0F,  0x1p1F,         0x1.276276p1F,  0x1.4ec4f2p1F,  0x1.762768p1F,
       0x1.9d89f4p1F,  0x1.c4ec84p1F,  0x1.ec4e74p1F,  0x1.09d884p2F,  0x1.276322p2F,
       0x1.4ec664p2F,  0x1.763448p2F,  0x1.9d80aep2F,  0x1.c4d1ecp2F,  0x1.ec3fa6p2F,
       0x1.0a2b24p3F,  0x1.154246p3F},
      {0.0F,           0x1.d68772p-4F, 0x1.850fd2p-3F, 0x1.0d37fep-2F, 0x1.54f384p-2F,
       0x1.991b9ep-2F, 0x1.d9353ep-2F, 0x1.0a7534p-1F, 0x1.32ecbep-1F, 0x1.60cbcap-1F,
       0x1.85efacp-1F, 0x1.a35724p-1F, 0x1.ba359ep-1F, 0x1.cbc03cp-1F, 0x1.d91036p-1F,
       0x1.e315b8p-1F, 0x1.ed9506p-1F, 0x1.f5f6a2p-1F, 0x1.fa8d26p-1F, 0x1.fd0c54p-1F,
       0x1.fe6712p-1F, 0x1.ff22d8p-1F, 0x1.ff886ep-1F, 0x1.ffbf5ep-1F, 0x1.ffe652p-1F,
       0x1.fff88p-1F,  0x1.fffddp-1F,  0x1.ffff5cp-1F, 0x1.ffffdp-1F,  0x1.fffff2p-1F,
       0x1.fffffcp-1F, 0x1.fffffep-1F},
      {1.0F,
       0x1.f93e52p-1F,
       0x1.ed85b6p-1F,
       0x1.dc9c28p-1F,
       0x1.c73d08p-1F,
       0x1.ae46dcp-1F,
       0x1.92a948p-1F,
       0x1.75541ep-1F,
       0x1.4802aep-1F,
       0x1.0ce79p-1F,
       0x1.ae0de2p-2F,
       0x1.5119b6p-2F,
       0x1.0422d8p-2F,
       0x1.8caa38p-3F,
       0x1.2ba62cp-3F,
       0x1.c1941cp-4F,
       0x1.2161e2p-4F,
       0x1.3e0486p-5F,
       0x1.5ad9c4p-6F,
       0x1.78bd1cp-7F,
       0x1.98485ap-8F,
       0x1.b9ede4p-9F,
       0x1.de0d54p-10F,
       0x1.02762ap-10F,
       0x1.9aae06p-12F,
       0x1.dfce1p-14F,
       0x1.17e444p-15F,
       0x1.47e00cp-17F,
       0x1.7fdac6p-19F,
       0x1.bfd496p-21F,
       0x1.ffce96p-23F,
       0x1.fffa8p-24F},
      {0x1.72d4dcp-17F,  -0x1.d04bfep-4F,  -0x1.770c2cp-3F,  -0x1.f5398ap-3F,  -0x1.2f2a84p-2F,
       -0x1.57d444p-2F,  -0x1.742cf4p-2F,  -0x1.8485ep-2F,   -0x1.893f24p-2F,  -0x1.7295e8p-2F,
       -0x1.478a86p-2F,  -0x1.14152cp-2F,  -0x1.c15578p-3F,  -0x1.6430dep-3F,  -0x1.14d9dp-3F,
       -0x1.a830cap-4F,  -0x1.16fa5ap-4F,  -0x1.37c9bcp-5F,  -0x1.572b78p-6F,  -0x1.76920cp-7F,
       -0x1.97021ap-8F,  -0x1.b93038p-9F,  -0x1.dd9f36p-10F, -0x1.0257f4p-10F, -0x1.9aa8cep-12F,
       -0x1.dfd958p-14F, -0x1.17eb7cp-15F, -0x1.47ed9cp-17F, -0x1.7fee0cp-19F, -0x1.bfe846p-21F,
       -0x1.ffb6ep-23F,  -0x1.fd39a4p-24F},
      {-0x1.563a36p-2F, -0x1.4344dep-2F, -0x1.253b96p-2F, -0x1.f77c0cp-3F, -0x1.9502ccp-3F,
       -0x1.2b589p-3F,  -0x1.82184ep-4F, -0x1.76146cp-5F, 0x1.0991c6p-6F,  0x1.2e78fap-4F,
       0x1.a6f928p-4F,  0x1.c62acp-4F,   0x1.acec6ap-4F,  0x1.77194ap-4F,  0x1.37e106p-4F,
       0x1.f4fbeep-5F,  0x1.5a1cecp-5F,  0x1.9124d6p-6F,  0x1.c21a98p-7F,  0x1.f0639ap-8F,
       0x1.0f3078p-8F,  0x1.26d6f2p-9F,  0x1.3fb39ep-10F, 0x1.5a24a2p-11F, 0x1.1840c8p-12F,
       0x1.479318p-14F, 0x1.7e3aeap-16F, 0x1.bfc596p-18F, 0x1.061c7cp-19F, 0x1.31ccb6p-21F,
       0x1.5d74cep-23F, 0x1.3e4aacp-24F},
      {0x1.417c18p-6F,   0x1.224f2ep-4F,   0x1.f4a5b2p-4F,   0x1.2dabd2p-3F,   0x1.5f51fcp-3F,
       0x1.7aa892p-3F,   0x1.6929dap-3F,   0x1.ecfa74p-4F,   0x1.dc53c2p-4F,   0x1.201eb8p-4F,
       0x1.e81e22p-6F,   -0x1.36a564p-9F,  -0x1.312d7p-6F,   -0x1.8747fep-6F,  -0x1.a94764p-6F,
       -0x1.7a351cp-6F,  -0x1.24ecf2p-6F,  -0x1.70144cp-7F,  -0x1.ad2042p-8F,  -0x1.e43886p-9F,
       -0x1.0bc974p-9F,  -0x1.247cb4p-10F, -0x1.3e1832p-11F, -0x1.58262ap-12F, -0x1.16ee94p-13F,
       -0x1.46357p-15F,  -0x1.7d365ap-17F, -0x1.bd93d2p-19F, -0x1.046914p-20F, -0x1.302cfp-22F,
       -0x1.61c6f6p-24F, -0x1.a8cff4p-26F}};
};

}  // namespace foothill
