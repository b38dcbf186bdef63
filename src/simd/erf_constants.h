// The tables of erf-inl.h, from tools/fit/erf.sollya. piecewise-inl.h explains their members.
#pragma once

#include <array>

namespace foothill {

/// erf(a). The first piece gives erf(a) - a.
template <class T>
struct ErfPieces;

/// erfc(a) exp(a^2).
template <class T>
struct ErfcPieces;

/// erfinv(x) / x, as a function of -log(1 - x^2).
template <class T>
struct ErfinvPieces;

template <>
struct ErfPieces<float> {
  static constexpr float kScale = 0x1.8p0F;
  static constexpr unsigned kSplit = 2;
  alignas(64) static constexpr std::array<float, 4> kRows[] = {
      {0.0F, 0x1.f556p-1F, 0x1.02aap1F, 0x1.a8p1F},
      {0.0F, 0x1.aaf178p-1F, 0x1.fdd0f8p-1F, 0x1.ffffa2p-1F},
      {0x1.06eba8p-3F, 0x1.baf572p-2F, 0x1.376cb2p-6F, 0x1.44d668p-16F},
      {0x1.1050fcp-21F, -0x1.b1bb92p-2F, -0x1.3aaa3p-5F, -0x1.0d2cd8p-14F},
      {-0x1.812b8ep-2F, 0x1.0ef542p-3F, 0x1.74049ap-5F, 0x1.1c91e4p-13F},
      {0x1.aa54a4p-13F, 0x1.38fc8p-4F, -0x1.0f0bbcp-5F, -0x1.a8080ep-13F},
      {0x1.c8fa02p-4F, -0x1.1d0cc2p-4F, 0x1.add9ccp-7F, 0x1.d29614p-13F},
      {0x1.231948p-8F, 0x1.38380cp-9F, 0x1.8e6da6p-15F, -0x1.a1f5dp-13F},
      {-0x1.257f12p-5F, 0x1.fb6056p-7F, -0x1.9c324ap-9F, 0x1.4022bp-13F},
      {0x1.4a0702p-7F, -0x1.25110ap-8F, 0x1.6502fap-10F, -0x1.1752cep-14F}};
};

template <>
struct ErfPieces<double> {
  static constexpr double kScale = 0x1.5p-2;
  static constexpr unsigned kSplit = 16;
  // clang-format off
  alignas(64) static constexpr std::array<double, 16> kRows[] = {
  {0.0, 0x1.1e7ap-1, 0x1.ec3p-1, 0x1.50c4p0,
   0x1.b492p0, 0x1.0db6p1, 0x1.3c92p1, 0x1.6cf4p1,
   0x1.9cf4p1, 0x1.d062p1, 0x1.fdb6p1, 0x1.19b6p2,
   0x1.2f3cp2, 0x1.4a7ap2, 0x1.6092p2, 0x1.7862p2},
  {0.0, 0x1.24776aa872b04p-1, 0x1.a6ea8d1b1b9p-1, 0x1.dfd49a1b21f64p-1,
   0x1.f7defb91629fcp-1, 0x1.fe86146c527e1p-1, 0x1.ffc279cacbd39p-1, 0x1.fff8c1e1ccd6ap-1,
   0x1.ffff5669d64b6p-1, 0x1.fffff6511453p-1, 0x1.ffffff6699205p-1, 0x1.fffffffbdcfcap-1,
   0x1.ffffffffd25adp-1, 0x1.ffffffffff611p-1, 0x1.fffffffffffc4p-1, 0x1.fffffffffffffp-1},
  {0x1.06eba8214db68p-3, 0x1.a66fbeebb3039p-1, 0x1.ca962d759d326p-2, 0x1.997a995eac8cp-3,
   0x1.f87309a3e0af1p-5, 0x1.b42d6d887e158p-7, 0x1.4635866fee516p-9, 0x1.5cc47c3a67e11p-12,
   0x1.1daa9ce8273b9p-15, 0x1.2308a773142f8p-19, 0x1.3a88a4c5a83abp-23, 0x1.2a841e5492b2cp-28,
   0x1.b9c8b1ca396acp-33, 0x1.a1c61dcb9b84fp-39, 0x1.4fbd282d03069p-44, 0x1.363fcdb1fac5ap-50},
  {0x1.abee3dd0d792fp-49, -0x1.d8ba288c4e514p-2, -0x1.b8d74dc348155p-2, -0x1.0d553594d779ep-2,
   -0x1.ae21cf034d0ffp-4, -0x1.cb89d4644b86ap-6, -0x1.93641c78d602ap-8, -0x1.f133cbe9735c1p-11,
   -0x1.cccedb232c68ep-14, -0x1.07f78c6857623p-17, -0x1.3920a66112094p-21, -0x1.487f3f3864d14p-26,
   -0x1.05a60abc03857p-30, -0x1.0da83d694b1cfp-36, -0x1.ce63911e766b9p-42, -0x1.c8247a8a6821p-48},
  {-0x1.812746b03989p-2, -0x1.a5284fc46f897p-4, 0x1.035182e82eabp-3, 0x1.4fe9dc4b9cdcfp-3,
   0x1.94f16ba079fd2p-4, 0x1.1e6b3c50e1f6bp-5, 0x1.315f4b9f9a314p-7, 0x1.bb79fd2f53cbep-10,
   0x1.d7bf317af8151p-13, 0x1.3318cb311eb46p-16, 0x1.9287fe7b48816p-20, 0x1.d58c1d36d5cccp-25,
   0x1.94079e75a13bp-29, 0x1.c7706127764dfp-35, 0x1.a18c77667bcc9p-40, 0x1.b8a177be3d6b9p-46},
  {0x1.b93bb5fef85b6p-36, 0x1.76103d7d4da7bp-3, 0x1.52811994ffb08p-4, -0x1.4b1f62fb23138p-6,
   -0x1.93d0e84fd4482p-5, -0x1.c256abc4f8b97p-6, -0x1.36646f9dff572p-7, -0x1.12ad167986c06p-9,
   -0x1.561618ab9a27p-12, -0x1.0089f42fff10fp-15, -0x1.76a33af792bafp-19, -0x1.e954adbee9a44p-24,
   -0x1.c8c5e01b67585p-28, -0x1.1abb9c85be4e9p-33, -0x1.15e5902eeb081p-38, -0x1.3a6a283dd0e42p-44},
  {0x1.ce2f216cd04c4p-4, -0x1.48ba2859b5cacp-7, -0x1.1dc0d2d1a21ccp-4, -0x1.3bfa7d90f897fp-5,
   0x1.03f3178b93514p-8, 0x1.9f6e17cbbab35p-7, 0x1.aee86ab7bdd95p-8, 0x1.ed7b425534df6p-10,
   0x1.72b169307da78p-12, 0x1.463947708a5bcp-15, 0x1.0c2e283b753bep-18, 0x1.8b908e941f7f3p-23,
   0x1.928a09400fdbp-27, 0x1.12e90dd86933bp-32, 0x1.228609d239cccp-37, 0x1.614a283050085p-43},
  {0x1.c7d8699c3f3bap-27, -0x1.7fac6582a34f1p-5, 0x1.4c2230e1d896p-12, 0x1.6d6918a860ca2p-6,
   0x1.64da52c1d73efp-7, -0x1.9cd905b73f6a8p-10, -0x1.7b65b951d51dp-9, -0x1.4282a0216c7acp-10,
   -0x1.336b7746ae34ep-12, -0x1.461a1466967e9p-15, -0x1.3205fdc198a53p-18, -0x1.0192af4facc4bp-22,
   -0x1.1f6c397502204p-26, -0x1.b37c9eb234672p-32, -0x1.f06fc0392095dp-37, -0x1.45521a27650ep-42},
  {-0x1.b82d849565128p-6, 0x1.439c62fd84411p-7, 0x1.0eb876b25f179p-6, 0x1.a3fdfbf109d4dp-11,
   -0x1.99a42c579ed6fp-8, -0x1.0f5fa4d28863dp-9, 0x1.f731f3059d872p-12, 0x1.2275d496288d9p-11,
   0x1.86386d9a11519p-13, 0x1.045acddffa069p-15, 0x1.1c532f7d12409p-18, 0x1.14d7b040a14ap-22,
   0x1.552b91186e727p-26, 0x1.2084972bb7d6fp-31, 0x1.641aac0f59f34p-36, 0x1.f8933beb96453p-42},
  {0x1.315c382b06d75p-20, 0x1.1b9889df0d34ap-7, -0x1.08b1561181843p-8, -0x1.4a797c1f0d6b6p-8,
   0x1.5b571a43d97efp-12, 0x1.76601b5e7e81fp-10, 0x1.5344f00fd8e72p-12, -0x1.1348e2d2f571fp-13,
   -0x1.6df60f4c061d3p-14, -0x1.4c862ecb23d9cp-16, -0x1.b2f461c4c56e1p-19, -0x1.f2e7c9fb4fd51p-23,
   -0x1.56875c69eb7p-26, -0x1.45cc39f08539dp-31, -0x1.b540d56ab7b2ep-36, -0x1.5011ddf285127p-41},
  {0x1.55f9b30a2a337p-8, -0x1.88bedcb68c27fp-9, -0x1.34088a81d97dp-9, 0x1.599900b4e4a12p-10,
   0x1.1db39a3b3f9fcp-10, -0x1.17116ac0c873cp-12, -0x1.1c4e69ddd45f8p-12, -0x1.9bf393a474ad1p-16,
   0x1.ba77dff62491fp-16, 0x1.4dad27fd96325p-17, 0x1.1253deaa38df6p-19, 0x1.7c5ad742859d6p-23,
   0x1.264bfaa2e6264p-26, 0x1.3dc8e1ed50d2bp-31, 0x1.d1fa204ea7132p-36, 0x1.86095c767da61p-41},
  {0x1.5633c46731193p-16, -0x1.3b6d2b4f93b01p-10, 0x1.32a3347ffdbdfp-10, 0x1.202b79495bc29p-11,
   -0x1.c37e6925f4498p-12, -0x1.294726c71fdp-13, 0x1.413ffbffadc8cp-14, 0x1.393f1f9975679p-15,
   -0x1.941d77cd00677p-20, -0x1.ef95d4285d9adp-19, -0x1.1a512bd2e1305p-20, -0x1.ec41fc6205cc2p-24,
   -0x1.b3eea2258dbfcp-27, -0x1.0e204b704ebbdp-31, -0x1.b3553b878f80ep-36, -0x1.8ed759263e9bbp-41},
  {-0x1.d8d17d400f2e5p-11, 0x1.4145f70c5ea49p-11, 0x1.7a5a02d8b6828p-13, -0x1.6bd31d069156ep-12,
   -0x1.77895af8ba74p-15, 0x1.9ab21d119cfaap-14, 0x1.4d19ed0d2609fp-17, -0x1.013ce3de478bdp-16,
   -0x1.ccb7c5958ea1ap-19, 0x1.b25954c4010e4p-21, 0x1.ca59cc1328ec1p-22, 0x1.0d328e50c9f1ep-24,
   0x1.17f8d79b2818dp-27, 0x1.911f8902a381p-32, 0x1.69b585afd6a7ep-36, 0x1.6e17dba6b0eedp-41},
  {0x1.16bc03b9c1e71p-14, 0x1.0499c2ffe43b2p-13, -0x1.aa0f200374f11p-13, -0x1.0a64ca4996a23p-17,
   0x1.43e9517092e21p-14, -0x1.a01ad476e952bp-17, -0x1.066eb6b8f4333p-16, 0x1.9d2fca246aebap-20,
   0x1.16017bbd3771ap-19, 0x1.518fdfb833e31p-24, -0x1.08e0705a9bb7fp-23, -0x1.f0a36cb7cc4cdp-26,
   -0x1.3952e099e7729p-28, -0x1.0fe58382280e8p-32, -0x1.1301f07d3e794p-36, -0x1.324387ea1054bp-41},
  {0x1.36c66e924ce43p-14, -0x1.96646c6464c5ep-14, 0x1.a21d6cc0ed5ddp-20, 0x1.90f540b054fd9p-15,
   -0x1.e7406331e9bd5p-17, -0x1.5aa9e4678127dp-17, 0x1.2e6bdefac3856p-18, 0x1.7809bf15a4d69p-20,
   -0x1.21760bf70fab3p-21, -0x1.5efe8ce447de5p-23, 0x1.1ecc0da8520ecp-26, 0x1.875487515946ap-27,
   0x1.06996f7661e22p-29, 0x1.6a8b05991b4d5p-33, 0x1.4136ec3aca1bdp-37, 0x1.70e2f3961e5e6p-42},
  };
  // clang-format on
};

template <>
struct ErfcPieces<float> {
  static constexpr float kScale = 0x1.7p1F;
  static constexpr unsigned kSplit = 2;
  // clang-format off
  alignas(64) static constexpr std::array<float, 8> kRows[] = {
  {0x1.3d38p-3F, 0x1.0c86p-1F, 0x1.059p0F, 0x1.c59p0F,
   0x1.5d38p1F, 0x1.090cp2F, 0x1.8c86p2F, 0x1.22c8p3F},
  {0x1.b18058p-1F, 0x1.34ebd8p-1F, 0x1.afd726p-2F, 0x1.20ec9p-2F,
   0x1.8f740ap-3F, 0x1.0f7ef6p-3F, 0x1.704f2ap-4F, 0x1.f999b8p-5F},
  {-0x1.bb703ap-1F, -0x1.fb64ap-2F, -0x1.11034ep-2F, -0x1.075728p-3F,
   -0x1.0692b8p-4F, -0x1.f1939ep-6F, -0x1.cfeaeep-7F, -0x1.b7e3bcp-8F},
  {0x1.6cd0fap-1F, 0x1.5fbc38p-2F, 0x1.31ca6ap-3F, 0x1.bd1f1p-5F,
   0x1.4a24b6p-6F, 0x1.bd4cb4p-8F, 0x1.20c162p-9F, 0x1.7c84fap-11F},
  {-0x1.01f446p-1F, -0x1.ae9014p-3F, -0x1.377476p-4F, -0x1.60f86ep-6F,
   -0x1.8edcaep-8F, -0x1.85c3dep-10F, -0x1.6365d4p-12F, -0x1.474d86p-14F},
  {0x1.44dc4cp-2F, 0x1.dda86p-4F, 0x1.255b0ap-5F, 0x1.08e0bep-7F,
   0x1.d0b9bcp-10F, 0x1.4e161ap-12F, 0x1.b094d2p-15F, 0x1.17f746p-17F},
  {-0x1.7474a2p-3F, -0x1.e8784ap-5F, -0x1.0271a8p-6F, -0x1.7a950ep-9F,
   -0x1.05a584p-11F, -0x1.18a066p-14F, -0x1.03f2fcp-17F, -0x1.dc09fcp-21F},
  {0x1.8aebe4p-4F, 0x1.d20752p-6F, 0x1.aea51p-8F, 0x1.02a484p-10F,
   0x1.1f9218p-13F, 0x1.cf8f3ep-17F, 0x1.375178p-20F, 0x1.9247f2p-24F},
  {-0x1.8acadap-5F, -0x1.a6fc74p-7F, -0x1.5e84fp-9F, -0x1.5c162p-12F,
   -0x1.42518p-15F, -0x1.8507d6p-19F, -0x1.8c7d1cp-23F, -0x1.61d5cap-27F},
  {0x1.58990cp-6F, 0x1.6aebccp-8F, 0x1.f084a2p-11F, 0x1.df4c94p-14F,
   0x1.2bd9cp-17F, 0x1.2671bcp-21F, 0x1.ae2978p-26F, 0x1.33377cp-30F},
  };
  // clang-format on
};

template <>
struct ErfcPieces<double> {
  static constexpr double kScale = 0x1.1p0;
  static constexpr unsigned kSplit = 4;
  // clang-format off
  alignas(64) static constexpr std::array<double, 16> kRows[] = {
  {0x1.c3c4p-3, 0x1.61e2p-1, 0x1.2d2ep0, 0x1.ab4cp0,
   0x1.2d2ep1, 0x1.ap1, 0x1.10fp2, 0x1.4878p2,
   0x1.a0fp2, 0x1.1p3, 0x1.4da6p3, 0x1.896ap3,
   0x1.e1e2p3, 0x1.2e96p4, 0x1.671p4, 0x1.a8fp4},
  {0x1.95df8c8e0f227p-1, 0x1.0f0eb7a634621p-1, 0x1.88fbb3395a127p-2, 0x1.2f0b3fbd1a79fp-2,
   0x1.c74729bc27c37p-3, 0x1.54a7a08d4bb45p-3, 0x1.080897d35f2d9p-3, 0x1.ba2aa945d7d44p-4,
   0x1.5eaff83b299cp-4, 0x1.0e078051f491dp-4, 0x1.b944359dabbb5p-5, 0x1.76b49f8373601p-5,
   0x1.323f1da208661p-5, 0x1.e81a49ea3e358p-6, 0x1.9b7ec898054fcp-6, 0x1.5bcd6c53adc05p-6},
  {-0x1.8eab0516db125p-1, -0x1.9610a79c08f06p-2, -0x1.cd916c4ec0df1p-3, -0x1.1fa4bd83f0819p-3,
   -0x1.50d37964c6edap-4, -0x1.82a8522b868a1p-5, -0x1.d732e94f9b4bp-6, -0x1.4c9fa4efc510ap-6,
   -0x1.a50c6bde1647dp-7, -0x1.f57cad15dbe3cp-8, -0x1.4f8707bb66cfbp-8, -0x1.e47a5d7ae164p-9,
   -0x1.43f7a2b89a74p-9, -0x1.9bcedd5d94247p-10, -0x1.24cd9d34f4eddp-10, -0x1.a27820b4d0e61p-11},
  {0x1.3dee7bf129f43p-1, 0x1.0573b66358ba7p-2, 0x1.e5e0f3f14a6ffp-4, 0x1.f7e549db7e81ap-5,
   0x1.d80ff006ce12bp-6, 0x1.a7eddc9ee6422p-7, 0x1.9b158076eb9d8p-8, 0x1.ec4663aa5e513p-9,
   0x1.f420b109d9cccp-10, 0x1.cea22f2be069p-11, 0x1.fbff7ff1bd40cp-12, 0x1.3832b6a3770fcp-12,
   0x1.55f8f4c7cfe36p-13, 0x1.5af590249dbb8p-14, 0x1.a04891dd0df9ap-15, 0x1.f723ba6fff749p-16},
  {-0x1.b60c444bae7bbp-2, -0x1.2c794b0c0b369p-3, -0x1.d4ad647e9fd0fp-5, -0x1.9cad3a664bcdep-6,
   -0x1.3b69073675eabp-7, -0x1.c24b49c47a28dp-9, -0x1.5f1c8708ba48p-10, -0x1.66990c9b0f35fp-11,
   -0x1.25f3b99763f1fp-12, -0x1.a80f2934e8ad2p-14, -0x1.7ee264bb483d7p-15, -0x1.9114b36ff9dd1p-16,
   -0x1.6833e9e4f7e05p-17, -0x1.23eb9ff3133aep-18, -0x1.27a0e288f669dp-19, -0x1.2e42163bcd111p-20},
  {0x1.0d9e0c15d083bp-2, 0x1.3b392afec3922p-4, 0x1.a45dd191a4356p-6, 0x1.3efb1fe1062e6p-7,
   0x1.93f316b1e4ca9p-9, 0x1.d085857a19d0ap-11, 0x1.25f031f86bdf3p-12, 0x1.01519e2e5130ap-13,
   0x1.5610ef5d9edb5p-15, 0x1.82426c75245cep-17, 0x1.1f578399dac8ap-18, 0x1.00d267b765aaap-19,
   0x1.7a9850fb5f81p-21, 0x1.ea8d64249afb9p-23, 0x1.a37a20d3dba6cp-24, 0x1.6ae7a81bc00e8p-25},
  {-0x1.2edbd3ce9ff7dp-3, -0x1.3275395f96251p-5, -0x1.623d8d6117098p-7, -0x1.d4b16ceadf847p-9,
   -0x1.f1dbb033983d5p-11, -0x1.d25ebba1d6e22p-13, -0x1.e2e33ce58ffc2p-15, -0x1.6bfe2f14142fp-16,
   -0x1.8a298451a33abp-18, -0x1.5da898d84a144p-20, -0x1.ad725c29c22fep-22, -0x1.47df04e5c4a9cp-23,
   -0x1.8d15086e75e3ep-25, -0x1.9b9b90ea4514fp-27, -0x1.29508f82b0d65p-28, -0x1.b36a49a197701p-30},
  {0x1.3af3a23cfe80ep-4, 0x1.17162975751c5p-6, 0x1.1aa668907efb2p-8, 0x1.49139c1d75128p-10,
   0x1.283c8cff83b7dp-12, 0x1.c882f01ea47fdp-15, 0x1.858bf66ae7995p-17, 0x1.fbca09889d684p-19,
   0x1.c1deb30a47bd8p-21, 0x1.3a9b814c401a7p-23, 0x1.3f9118ce94acdp-25, 0x1.a147c301fbce4p-27,
   0x1.9f9817f007aa1p-29, 0x1.58e6032775038p-31, 0x1.a50c5c6a15e79p-33, 0x1.050634f21a66cp-34},
  {-0x1.326ca2742b80fp-5, -0x1.e0051e162eaap-8, -0x1.ada79b4ac290dp-10, -0x1.bb8f5e6a6390cp-12,
   -0x1.5559bdbd7c164p-14, -0x1.b45d02390d335p-17, -0x1.34e17f55464f3p-19, -0x1.5d7da1100b7cdp-21,
   -0x1.fcb14e41eeb82p-24, -0x1.19623f3d3eba4p-26, -0x1.d9a0f910273d5p-29, -0x1.08b88d0fbd52fp-30,
   -0x1.b20ecbbc273b9p-33, -0x1.209c1f337e3ep-35, -0x1.29d953fd65102p-37, -0x1.38bdc8a866596p-39},
  {0x1.1927a3a6c9d61p-6, 0x1.88489f0bf6f7ap-9, 0x1.388f2e3bd66bap-11, 0x1.1ff94f6d3df1ap-13,
   0x1.7dc27b98acf51p-16, 0x1.97dd7e406df4bp-19, 0x1.e1d65b491d62p-22, 0x1.daea0303c9ba7p-24,
   0x1.1d0189e0f3b1dp-26, 0x1.f463b6caabf78p-30, 0x1.5d8af1364c0fcp-32, 0x1.4edac039632cdp-34,
   0x1.c465dad024d23p-37, 0x1.e25d5231071e9p-40, 0x1.a4fd02e05cf78p-42, 0x1.7671cf857c027p-44},
  {-0x1.e9a0613af4661p-8, -0x1.322dd61f6ce06p-10, -0x1.b4f7cae4c1c04p-13, -0x1.694b094fb40aep-15,
   -0x1.9f3c05b949e18p-18, -0x1.753cd323bc32dp-21, -0x1.71f022c830911p-24, -0x1.3ead9a4c891fbp-26,
   -0x1.3c8ced2b4033ap-29, -0x1.ba5d57cb11d0fp-33, -0x1.00ebc98a560d4p-35, -0x1.a64ae94c85229p-38,
   -0x1.d68ad5b3d3b5cp-41, -0x1.928ea1f7a59bcp-44, -0x1.293b5a05134p-46, -0x1.c002b5eb7f684p-49},
  {0x1.96a3eac97d0ep-9, 0x1.ca59e3dd269efp-12, 0x1.267600ad442e9p-14, 0x1.b715499b5a045p-17,
   0x1.b803fb5d8efp-20, 0x1.4ebdaa39542e1p-23, 0x1.17c2b26d71131p-26, 0x1.a68d59c1e0c91p-29,
   0x1.5c8686d711631p-32, 0x1.84db8ce3aca53p-36, 0x1.782d91afb14bcp-39, 0x1.097cd30267d42p-41,
   0x1.e8670039a280ep-45, 0x1.4f82d5675aef5p-48, 0x1.a34d625aab853p-51, 0x1.0bd4db6d24131p-53},
  {-0x1.4367c0d809679p-10, -0x1.4a19f3611abd1p-13, -0x1.7f97f9bf78f9cp-16, -0x1.030054310b985p-18,
   -0x1.c69383639abcbp-22, -0x1.2676f34b0b9a3p-25, -0x1.a0e9ea26fe077p-29, -0x1.14deba784377ap-31,
   -0x1.7c3ed526e9b44p-35, -0x1.53bb4d3041f09p-39, -0x1.123ed2de2dd6dp-42, -0x1.4cc8691c2f2e7p-45,
   -0x1.f9599c7bb0986p-49, -0x1.172200457470ap-52, -0x1.276db39efd861p-55, -0x1.3ffd22e2e01d7p-58},
  {0x1.ef3d2b7ed2f6p-12, 0x1.cb74b017e34a1p-15, 0x1.e4468894f00b3p-18, 0x1.28e4dcd8e1a58p-20,
   0x1.cb4d2b31984bdp-24, 0x1.fe6fa580e52bp-28, 0x1.31e37a1763126p-31, 0x1.674729605b0efp-34,
   0x1.9e1ce8f9e1ffbp-38, 0x1.26e906ec0babdp-42, 0x1.8d88a01b1efdbp-46, 0x1.9f83c1cfd8b8ep-49,
   0x1.05331efd989f7p-52, 0x1.cf204835e91bep-57, 0x1.a0a6143863c8ap-60, 0x1.7d72b510e605p-63},
  {-0x1.746545c0b715dp-13, -0x1.3a4c7e0db5633p-16, -0x1.2de0155fd5f46p-19, -0x1.4fe6e07b1b5aap-22,
   -0x1.db1293ebf4608p-26, -0x1.bb6a9d7484d76p-30, -0x1.c65b4b28f86c7p-34, -0x1.d2c85f4e7aa1p-37,
   -0x1.cf8872e2ab731p-41, -0x1.089a2bab2d02ap-45, -0x1.267721dbe7884p-49, -0x1.07a6219fb8d3ap-52,
   -0x1.1c041549c5978p-56, -0x1.8dc622c32b43ep-61, -0x1.2a8cdfb972116p-64, -0x1.cd431aed92f4p-68},
  {0x1.eeacd64588383p-15, 0x1.8070b449993ebp-18, 0x1.67ab088beaee1p-21, 0x1.8ef98a0d567a1p-24,
   0x1.cb1ff3b0380bap-28, 0x1.4840a67a7e544p-32, 0x1.5e5dee853d5bp-36, 0x1.0db33e4c5629dp-39,
   0x1.b27f0dc9bd364p-44, 0x1.dbe80ea3b557ap-49, 0x1.d39ad40d43457p-53, 0x1.5df3057fea985p-56,
   0x1.245b88db6868p-60, 0x1.60362d9081747p-65, 0x1.80d5faadfcfccp-69, 0x1.3401042033319p-72},
  };
  // clang-format on
};

template <>
struct ErfinvPieces<float> {
  static constexpr float kScale = 0x1.8p-2F;
  static constexpr unsigned kSplit = 4;
  // clang-format off
  alignas(64) static constexpr std::array<float, 8> kRows[] = {
  {0x1.7aaap-1F, 0x1.08p1F, 0x1.a2aap1F, 0x1.2ap2F,
   0x1.a2aap2F, 0x1.2f56p3F, 0x1.8p3F, 0x1.d356p3F},
  {0x1.102b84p0F, 0x1.648fb2p0F, 0x1.b0444ep0F, 0x1.00b3e2p1F,
   0x1.3243d2p1F, 0x1.74bc82p1F, 0x1.a6505ap1F, 0x1.d47094p1F},
  {0x1.f60654p-3F, 0x1.fefb22p-3F, 0x1.e825f4p-3F, 0x1.bff796p-3F,
   0x1.8ac64ep-3F, 0x1.4d99fep-3F, 0x1.29b5aap-3F, 0x1.0e5a5cp-3F},
  {0x1.927514p-8F, -0x1.2ae3cp-9F, -0x1.9f1fdap-8F, -0x1.e22f76p-8F,
   -0x1.973dbp-8F, -0x1.0c00fp-8F, -0x1.835e0ep-9F, -0x1.242a66p-9F},
  {-0x1.418e28p-9F, -0x1.ad5f2p-10F, -0x1.4cd8d4p-11F, 0x1.790a28p-15F,
   0x1.1e608p-12F, 0x1.8df8b4p-13F, 0x1.e85f9p-14F, 0x1.3558aep-14F},
  {0x1.84008p-15F, 0x1.c9530cp-13F, 0x1.717212p-13F, 0x1.2fefd6p-14F,
   0x1.7f115cp-19F, -0x1.31a19cp-17F, -0x1.6ea458p-18F, -0x1.9298dep-19F},
  {0x1.6cd074p-15F, 0x1.91a964p-18F, -0x1.ebf1dap-17F, -0x1.a1ca3cp-17F,
   -0x1.c386fap-19F, 0x1.ddea6p-23F, 0x1.114784p-22F, 0x1.1e132ep-23F},
  {-0x1.5da494p-19F, -0x1.42b98cp-18F, -0x1.beafaap-21F, 0x1.f7cdap-21F,
   0x1.05e6ap-21F, 0x1.366308p-25F, -0x1.2cdd22p-27F, -0x1.8d851cp-28F},
  };
  // clang-format on
};

template <>
struct ErfinvPieces<double> {
  static constexpr double kScale = 0x1.5p-3;
  static constexpr unsigned kSplit = 8;
  // clang-format off
  alignas(64) static constexpr std::array<double, 16> kRows[] = {
  {0x1.6db6p-1, 0x1.2c3p1, 0x1.f0c4p1, 0x1.4f3cp2,
   0x1.b9e8p2, 0x1.0e18p3, 0x1.3e7ap3, 0x1.6e7ap3,
   0x1.b6dcp3, 0x1.0b6ep4, 0x1.3db6p4, 0x1.6f9ep4,
   0x1.9f3cp4, 0x1.d0c4p4, 0x1.fd56p4, 0x1.16dcp5},
  {0x1.0e9559dc42ea8p0, 0x1.769032aeb21a7p0, 0x1.d4dd1a135e32ap0, 0x1.10acc23d70025p1,
   0x1.3b1f407bd19adp1, 0x1.5e7bc08ce5b23p1, 0x1.7e7c9efbbf4f1p1, 0x1.9c0238485eabbp1,
   0x1.c52b9b7210f6ep1, 0x1.f6e7dcc30d2cap1, 0x1.133a0990850dap2, 0x1.2907f333384a9p2,
   0x1.3c7e2f4bf5908p2, 0x1.4f956496d7647p2, 0x1.5fe801651a63fp2, 0x1.70d5102640053p2},
  {0x1.f560f2df9eefcp-3, 0x1.fb939f64f4843p-3, 0x1.d72bd623e7b1fp-3, 0x1.aea16ecbf1914p-3,
   0x1.81c0ccdc967a9p-3, 0x1.605891d2e31c9p-3, 0x1.45edf32546108p-3, 0x1.308f86aa6f155p-3,
   0x1.16dadab9a308dp-3, 0x1.f9cbedbffd349p-4, 0x1.d0483311d741ep-4, 0x1.afac1a801caf4p-4,
   0x1.9624e91dbe2ap-4, 0x1.7fd520c33adaap-4, 0x1.6e9604d5c44a4p-4, 0x1.5e3ece99b3649p-4},
  {0x1.9eabb0be814b4p-8, -0x1.d326ed583efdap-9, -0x1.d3c97c16b170bp-8, -0x1.d4e6826f654c2p-8,
   -0x1.83b176b1a4365p-8, -0x1.36c01a2cb5045p-8, -0x1.f645145727173p-9, -0x1.9dc8cd6320d32p-9,
   -0x1.3ff8c91beccbfp-9, -0x1.e016207df462fp-10, -0x1.74d40a12efa74p-10, -0x1.2c8f9d679b369p-10,
   -0x1.f5c7992cf779bp-11, -0x1.a855e72cf12d4p-11, -0x1.722e5159c3eccp-11, -0x1.4342cf33d486cp-11},
  {-0x1.4224c492790f3p-9, -0x1.6c0ebf3f6e177p-10, -0x1.138b5a6c5397fp-12, 0x1.6f5da30f3d82ep-13,
   0x1.1e8f48b55e12ep-12, 0x1.e0a130f6eaba7p-13, 0x1.6b110ee8c9abap-13, 0x1.0ef21b6273961p-13,
   0x1.66e6f8f0830f6p-14, 0x1.bfd7cda234f6fp-15, 0x1.26fee37728da1p-15, 0x1.9d23c8d5ae84dp-16,
   0x1.325fc8d96ca7cp-16, 0x1.d03281b9e1245p-17, 0x1.7234d563f0524p-17, 0x1.27b528440486fp-17},
  {0x1.567c595f45ffap-15, 0x1.cf1be10d8aaa1p-13, 0x1.0cdc8f8d12c69p-13, 0x1.58ccce9899c0ep-15,
   -0x1.214ad07aa8e7fp-19, -0x1.40c9f09aa6ebdp-17, -0x1.1be0e82c05f57p-17, -0x1.a0161ce76fedfp-18,
   -0x1.ebe4228586cbbp-19, -0x1.024997111535p-19, -0x1.21568f2ead15fp-20, -0x1.60585fa7b5a59p-21,
   -0x1.d096ff9447eb3p-22, -0x1.3b7bd538e0da8p-22, -0x1.cc3d182be1b0bp-23, -0x1.5068223701758p-23},
  {0x1.7488602e0882bp-15, -0x1.a9ac8ad240679p-20, -0x1.093115f1777b7p-16, -0x1.30ece6aeb6b22p-17,
   -0x1.2db6a8c47222p-19, -0x1.26657d6343591p-23, 0x1.39c4e5765666bp-22, 0x1.2fa421078df6ep-22,
   0x1.685650b174f12p-23, 0x1.49abdc10fbab7p-24, 0x1.3be4dec8de8fdp-25, 0x1.4ee29ca2a4298p-26,
   0x1.88c4687977981p-27, 0x1.de557bec46c4fp-28, 0x1.3f34cb04467ddp-28, 0x1.ab22d998219cfp-29},
  {-0x1.82c1b0ea02d22p-19, -0x1.0741aef083d79p-18, 0x1.5d5b83eb59682p-22, 0x1.fd41d0a3ffee6p-21,
   0x1.b09e852e2f93dp-22, 0x1.bcb6c5d1dde03p-24, 0x1.8971c594be6b8p-27, -0x1.0bd06432dd5dep-27,
   -0x1.f7c3aec738c57p-28, -0x1.b87a480f14737p-29, -0x1.6f1a9db30bb8bp-30, -0x1.53b172cfab25cp-31,
   -0x1.6294bc9ca85d1p-32, -0x1.835983778625ep-33, -0x1.d9135dc3ace8fp-34, -0x1.21c728eb8092dp-34},
  {-0x1.b78485ac074ebp-21, 0x1.e5b91c0e9c9e8p-22, 0x1.c2e2aa804e77fp-23, -0x1.e2f3ee3892a8ap-26,
   -0x1.6996cf165e1d7p-25, -0x1.0befc056ee213p-26, -0x1.0c26186747219p-28, -0x1.20fb1c1a55016p-31,
   0x1.0707a908b95ecp-32, 0x1.240e1120a642bp-33, 0x1.b9faf05876165p-35, 0x1.6791a516d986ep-36,
   0x1.4e7078c32f153p-37, 0x1.47d32ac4e56abp-38, 0x1.6e706173743e4p-39, 0x1.9b0eae0f91215p-40},
  {0x1.9ba1d811c5abfp-24, 0x1.f9d59c0a3acb5p-26, -0x1.2e7890f9dd43cp-25, -0x1.28feba089a261p-27,
   0x1.481ae08cf2bccp-29, 0x1.aa09f11761ee3p-30, 0x1.19df53d6ea29bp-31, 0x1.12348dfd31d32p-33,
   0x1.3a78652d9fcb8p-39, -0x1.5f37907fcb58bp-38, -0x1.0c9461d36541p-39, -0x1.875784a605b97p-41,
   -0x1.45593bd3d6444p-42, -0x1.1e55f9f7a13dfp-43, -0x1.24fc24bf840fp-44, -0x1.2cfab7ac81ccdp-45},
  {0x1.ee9ee8363b00bp-27, -0x1.9f294f564618fp-27, 0x1.8d7ea23eff792p-30, 0x1.daf2098349663p-30,
   0x1.640352572564dp-34, -0x1.c1a87fbeee53dp-34, -0x1.a69dca43ddb89p-35, -0x1.0119ba43015d2p-36,
   -0x1.96d2dbed9fcd7p-40, 0x1.22efdf8caccadp-43, 0x1.3d0d4cc3ded86p-44, 0x1.aff818ed4a5f1p-46,
   0x1.438afcb966918p-47, 0x1.000b04eb229a4p-48, 0x1.dfc8c92256b16p-50, 0x1.c36bef3ae7c47p-51},
  {-0x1.726d89443751ap-29, 0x1.671054cdac75cp-31, 0x1.ac86c91848c3ap-32, -0x1.4063faacf848p-33,
   -0x1.53dff017e12c6p-35, 0x1.173386eedad69p-39, 0x1.d37d8ad14814ap-39, 0x1.6a230a341b97dp-40,
   0x1.904f549594226p-43, 0x1.6dccf31bbe633p-49, -0x1.505514a91c944p-49, -0x1.dab75031cce5ep-51,
   -0x1.464652cc8b01cp-52, -0x1.d21c30281c94cp-54, -0x1.90231fa4f4117p-55, -0x1.58e15395f62fap-56},
  {-0x1.eddcfa3ba498ep-33, 0x1.8a16f32c4ce6cp-33, -0x1.5b01648d63fa1p-34, -0x1.ec4f232e9fd51p-40,
   0x1.6923fbd73da79p-38, 0x1.4c644e94e20dap-41, -0x1.30b6f119790b8p-43, -0x1.90afa16f42f2p-44,
   -0x1.1dd0ca5f273dfp-46, -0x1.b580914589bb3p-51, 0x1.f4a65e3e33c03p-55, 0x1.f708b0288cd27p-56,
   0x1.4a550659423p-57, 0x1.adae9eab4ff65p-59, 0x1.52a72ad1990fcp-60, 0x1.0b794c7ecbb89p-61},
  {0x1.275099dc5aca2p-34, -0x1.0c8712b71703ap-35, 0x1.1d10cfe9e4edcp-38, 0x1.4521dac574981p-39,
   -0x1.9fef5a407a18dp-42, -0x1.e07e7e5338c9fp-44, -0x1.465e1a8976e54p-48, 0x1.3d046ea371284p-48,
   0x1.5529ab6bdf551p-50, 0x1.72fb987d8f9d6p-54, 0x1.0271e76796f94p-60, -0x1.dfa0bdc484226p-61,
   -0x1.4c88f88092abfp-62, -0x1.917a8de41710fp-64, -0x1.22d7418f97e1bp-65, -0x1.a4e96348b6248p-67},
  {0x1.d025899c93bbp-40, -0x1.32a88f0aa1499p-40, 0x1.05a2ec9c501b3p-40, -0x1.51b17ff83d8f8p-42,
   -0x1.055995f70b9f7p-50, 0x1.92f155be89604p-47, 0x1.e617cbb024e95p-50, -0x1.2ab2f437fd892p-54,
   -0x1.46675ee62d813p-54, -0x1.b7bbc354ddcf9p-58, -0x1.208890c3c3108p-62, 0x1.423ff2910301p-66,
   0x1.4401be1df07f6p-67, 0x1.8246d3b19cc97p-69, 0x1.d9d1c3348eb03p-71, 0x1.39888debca90bp-72},
  };
  // clang-format on
};

}  // namespace foothill
