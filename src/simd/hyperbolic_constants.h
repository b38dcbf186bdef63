// Polynomials for floats, minimax in relative error; see tools/fit/hyperbolic.sollya.
#pragma once

#include <array>

namespace foothill {

/// sinh(x) ~ x + x^3 P(x^2) for |x| <= 1.
inline constexpr std::array kSinhTerms = {0x1.555598p-3F, 0x1.10f768p-7F, 0x1.ab3fdp-13F};

/// atanh(x) ~ x + x^3 P(x^2) for |x| <= 1/2.
inline constexpr std::array kAtanhTerms = {0x1.55554p-2F,  0x1.99a674p-3F, 0x1.234ddp-3F,
                                           0x1.e3fbcep-4F, 0x1.a6ddeap-5F, 0x1.692dc6p-3F};

/// log(1 + x) ~ x + x^2 P(x) for 0 <= x <= 1.
inline constexpr std::array kLog1pTerms = {-0x1.ffffd2p-2F, 0x1.554ddap-2F,  -0x1.ff2556p-3F,
                                           0x1.935568p-3F,  -0x1.3a6736p-3F, 0x1.b53c48p-4F,
                                           -0x1.d7efa8p-5F, 0x1.4a9226p-6F,  -0x1.b22adep-9F};

/// Each row is a centre c, and then P such that tanh(x) ~ P(x - c). From one row to the next,
/// x + 5/8 goes through an eighth of a binade; the first starts at x = 0.
inline constexpr float kTanhPieces[32][6] = {
    {0, 0, 1, 0x1.8ed29p-18F, -0x1.55ecbep-2F, 0x1.05902cp-6F},
    {0x1.8p-4F, 0x1.7ee102p-4F, 0x1.fb86b6p-1F, -0x1.7b84p-4F, -0x1.4951d4p-2F, 0x1.d5da0cp-5F},
    {0x1.4p-3F, 0x1.3d6bc8p-3F, 0x1.f3b35ep-1F, -0x1.35d08ap-3F, -0x1.34fcd6p-2F, 0x1.ac341ep-4F},
    {0x1.cp-3F, 0x1.b8fd04p-3F, 0x1.e842cap-1F, -0x1.a4891ep-3F, -0x1.182598p-2F, 0x1.ff008ep-4F},
    {0x1.2p-2F, 0x1.18a39ap-2F, 0x1.d98b36p-1F, -0x1.039104p-2F, -0x1.e8f426p-3F, 0x1.3cf914p-3F},
    {0x1.6p-2F, 0x1.52c2c6p-2F, 0x1.c7f724p-1F, -0x1.2db968p-2F, -0x1.985726p-3F, 0x1.8e8dc8p-3F},
    {0x1.bffffep-2F, 0x1.a5729ep-2F, 0x1.a945bcp-1F, -0x1.5e1244p-2F, -0x1.16f498p-3F,
     0x1.610808p-3F},
    {0x1.200002p-1F, 0x1.05087p-1F, 0x1.7aeaecp-1F, -0x1.8258a4p-2F, -0x1.bec974p-5F,
     0x1.317f5p-3F},
    {0x1.6p-1F, 0x1.3157ep-1F, 0x1.49e6cap-1F, -0x1.897ddep-2F, 0x1.cd443p-7F, 0x1.eba982p-4F},
    {0x1.a00002p-1F, 0x1.5789p-1F, 0x1.197fd6p-1F, -0x1.79bfap-2F, 0x1.05ed64p-4F, 0x1.434e2cp-4F},
    {0x1.dffffep-1F, 0x1.77d838p-1F, 0x1.d834e6p-2F, -0x1.5aa276p-2F, 0x1.8326dcp-4F,
     0x1.655f0cp-5F},
    {0x1.1p0F, 0x1.92bfb4p-1F, 0x1.86616ep-2F, -0x1.331928p-2F, 0x1.bcebc6p-4F, 0x1.26d70cp-6F},
    {0x1.3p0F, 0x1.a8dbccp-1F, 0x1.3ee738p-2F, -0x1.08a24ep-2F, 0x1.c4a5eap-4F, -0x1.0a1baap-8F},
    {0x1.5p0F, 0x1.bad50ap-1F, 0x1.01fbacp-2F, -0x1.be3e9ap-3F, 0x1.abb02cp-4F, -0x1.3efbe6p-6F},
    {0x1.800002p0F, 0x1.cf6f98p-1F, 0x1.72166ap-3F, -0x1.4efb56p-3F, 0x1.6779cep-4F,
     -0x1.97d112p-6F},
    {0x1.c00002p0F, 0x1.e1fbfap-1F, 0x1.d22c5p-4F, -0x1.b6d9p-4F, 0x1.02051p-4F, -0x1.804196p-6F},
    {0x1p1F, 0x1.ed9506p-1F, 0x1.21626p-4F, -0x1.16fabap-4F, 0x1.59b8dap-5F, -0x1.2474f8p-6F},
    {0x1.1ffffcp1F, 0x1.f4bfd6p-1F, 0x1.640ffep-5F, -0x1.5c3c5cp-5F, 0x1.bd1304p-6F,
     -0x1.953adep-7F},
    {0x1.3ffffcp1F, 0x1.f92582p-1F, 0x1.b3af12p-6F, -0x1.addc1ap-6F, 0x1.17c9b2p-6F,
     -0x1.07ad04p-7F},
    {0x1.600004p1F, 0x1.fbd50ap-1F, 0x1.09a6fap-6F, -0x1.077f8cp-6F, 0x1.5acf14p-7F,
     -0x1.4d99fp-8F},
    {0x1.800018p1F, 0x1.fd77d2p-1F, 0x1.43491p-7F, -0x1.41af1cp-7F, 0x1.aa3c8p-8F, -0x1.a23d06p-9F},
    {0x1.a0001ap1F, 0x1.fe767ap-1F, 0x1.88edcep-8F, -0x1.87c1cap-8F, 0x1.0493c6p-8F,
     -0x1.009cap-9F},
    {0x1.cfffb8p1F, 0x1.ff45f6p-1F, 0x1.73c11ap-9F, -0x1.733fc2p-9F, 0x1.f544c6p-10F,
     -0x1.f11a9ap-11F},
    {0x1.080016p2F, 0x1.ffbb88p-1F, 0x1.11c248p-10F, -0x1.11a282p-10F, 0x1.72319ep-11F,
     -0x1.705c7ap-12F},
    {0x1.27ff24p2F, 0x1.ffe6cep-1F, 0x1.930534p-12F, -0x1.92f882p-12F, 0x1.10c82ap-12F,
     -0x1.0fc93cp-13F},
    {0x1.48027ap2F, 0x1.fff6bcp-1F, 0x1.2870e6p-13F, -0x1.2870f2p-13F, 0x1.9171a8p-14F,
     -0x1.9035d8p-15F},
    {0x1.680864p2F, 0x1.fffc98p-1F, 0x1.b3ec3ep-15F, -0x1.b3ef96p-15F, 0x1.27356ap-15F,
     -0x1.269cacp-16F},
    {0x1.87e9a4p2F, 0x1.fffebep-1F, 0x1.41f212p-16F, -0x1.41f872p-16F, 0x1.b41094p-17F,
     -0x1.b20cfp-18F},
    {0x1.a80958p2F, 0x1.ffff8ap-1F, 0x1.d7ebecp-18F, -0x1.d7f0e4p-18F, 0x1.3f9c36p-18F,
     -0x1.3f253ap-19F},
    {0x1.c79ab8p2F, 0x1.ffffd4p-1F, 0x1.5ff142p-19F, -0x1.60022ap-19F, 0x1.dcabdcp-20F,
     -0x1.d6d5bep-21F},
    {0x1.f70406p2F, 0x1.fffff6p-1F, 0x1.3f271p-21F, -0x1.3fe9ap-21F, 0x1.c5bbdcp-22F,
     -0x1.b63d8ap-23F},
    {0x1.154246p3F, 0x1.fffffep-1F, 0x1.0041c6p-23F, -0x1.0231ccp-23F, 0x1.506884p-24F,
     -0x1.d782fcp-26F}};

}  // namespace foothill
