// The constants of log-inl.h, from tools/fit/log.sollya. With N entries in a table:
//   kInverses       about 1 / (1 + j / (N - 1)), in so few bits that m * kInverses[j] - 1 is exact
//   kHighs, kLows   -log(kInverses[j]) in two parts; the last entries are those of log(2)
//   kSlope, kTerms  log(1 + r) ~ kSlope r + r P(r), or r + r^2 P(r) in base e
#pragma once

#include <array>

namespace foothill {

enum class LogBase { kE, kTwo, kTen };

template <class T>
struct LogReduction;

template <class T, LogBase kBase>
struct LogConstants;

template <>
struct LogReduction<float> {
  static constexpr std::array kInverses = {0x1p0F,    0x1.cp-1F, 0x1.9p-1F, 0x1.6p-1F,
                                           0x1.4p-1F, 0x1.3p-1F, 0x1.1p-1F, 0x1p-1F};
};

template <>
struct LogConstants<float, LogBase::kE> {
  static constexpr std::array kHighs = {0.0F,         0x1.1178p-3F, 0x1.f99p-3F,  0x1.7facp-2F,
                                        0x1.e148p-2F, 0x1.0ae6p-1F, 0x1.43d8p-1F, 0x1.62e4p-1F};
  static constexpr std::array kLows = {0.0F,
                                       0x1.d044fcp-20F,
                                       0x1.c6cb3cp-19F,
                                       0x1.d1decp-17F,
                                       0x1.4344e4p-19F,
                                       0x1.6e2d06p-17F,
                                       0x1.ff2f92p-17F,
                                       0x1.7f7d1cp-20F};
  static constexpr std::array kTerms = {-0x1p-1F, 0x1.5554f8p-2F, -0x1.0000cp-2F, 0x1.9b895cp-3F,
                                        -0x1.547e6ap-3F};
};

template <>
struct LogConstants<float, LogBase::kTwo> {
  static constexpr std::array kHighs = {0.0F,         0x1.8a88p-3F, 0x1.6cbp-2F,  0x1.14c4p-1F,
                                        0x1.5b2cp-1F, 0x1.810ep-1F, 0x1.d338p-1F, 0x1p0F};
  static constexpr std::array kLows = {0.0F,
                                       0x1.80abfcp-19F,
                                       0x1.ed0cbap-19F,
                                       0x1.60fe68p-17F,
                                       0x1.ed0cbap-20F,
                                       0x1.a51bf6p-17F,
                                       0x1.20a6dep-21F,
                                       0.0F};
  static constexpr float kSlope = 0x1.715476p0F;
  static constexpr std::array kTerms = {0x1.56d312p-26F, -0x1.715476p-1F, 0x1.ec6feep-2F,
                                        -0x1.7156fap-2F, 0x1.28f7aap-2F,  -0x1.e9dcf8p-3F};
};

template <>
struct LogConstants<float, LogBase::kTen> {
  static constexpr std::array kHighs = {0.0F,         0x1.dbp-5F,   0x1.b72p-4F,  0x1.4d4p-3F,
                                        0x1.a208p-3F, 0x1.cfa8p-3F, 0x1.1948p-2F, 0x1.344p-2F};
  static constexpr std::array kLows = {0.0F,
                                       0x1.1ed766p-17F,
                                       0x1.cd1716p-20F,
                                       0x1.fc13aep-18F,
                                       0x1.a84fbcp-19F,
                                       0x1.cecb98p-20F,
                                       0x1.9def7cp-17F,
                                       0x1.3509f8p-18F};
  static constexpr float kSlope = 0x1.bcb7b2p-2F;
  static constexpr std::array kTerms = {-0x1.546872p-27F, -0x1.bcb7bp-3F, 0x1.287a1p-3F,
                                        -0x1.bcbf98p-4F,  0x1.658e6cp-4F, -0x1.241294p-4F};
};

template <>
struct LogReduction<double> {
  static constexpr std::array kInverses = {
      0x1p0,    0x1.ep-1, 0x1.cp-1, 0x1.bp-1,  0x1.9p-1, 0x1.8p-1, 0x1.7p-1,  0x1.6p-1,
      0x1.5p-1, 0x1.4p-1, 0x1.3p-1, 0x1.28p-1, 0x1.2p-1, 0x1.1p-1, 0x1.08p-1, 0x1p-1};
};

template <>
struct LogConstants<double, LogBase::kE> {
  static constexpr std::array kHighs = {0.0,
                                        0x1.08598b59ep-4,
                                        0x1.1178e8227ep-3,
                                        0x1.5bf406b542p-3,
                                        0x1.f991c6cb3ap-3,
                                        0x1.269621134dp-2,
                                        0x1.522ae0738ap-2,
                                        0x1.7fafa3bd81p-2,
                                        0x1.af5295248cp-2,
                                        0x1.e148a1a272p-2,
                                        0x1.0ae76e2d05p-1,
                                        0x1.188ee40f238p-1,
                                        0x1.269621134d8p-1,
                                        0x1.43d9ff2f92p-1,
                                        0x1.5322e268678p-1,
                                        0x1.62e42fefa38p-1};
  static constexpr std::array kLows = {0.0,
                                       0x1.d034451fecdfbp-43,
                                       0x1.1ef78ce2d07f2p-45,
                                       0x1.db1fb8292ecfdp-43,
                                       0x1.3797d99419be6p-43,
                                       0x1.724f077d6eceep-43,
                                       0x1.ebe708164c759p-45,
                                       0x1.46fb79bf6d4cbp-44,
                                       0x1.ba0ceab622eeap-43,
                                       0x1.b36537e3375b2p-44,
                                       0x1.3e90d710fcfc5p-43,
                                       0x1.29989df1568cap-43,
                                       0x1.c93c1df5bb3b6p-44,
                                       0x1.e267b0b7efae1p-44,
                                       0x1.5ccc45d257531p-47,
                                       0x1.ef35793c7673p-45};
  static constexpr std::array kTerms = {
      -0x1.ffffffffffffep-2, 0x1.5555555555319p-2,  -0x1.0000000005d1ap-2,
      0x1.999999a09ea32p-3,  -0x1.555554d315d4cp-3, 0x1.249211ed8f0f7p-3,
      -0x1.0001f94a22764p-3, 0x1.c874f997bf0aap-4,  -0x1.95188d0a4c3e9p-4};
};

template <>
struct LogConstants<double, LogBase::kTwo> {
  static constexpr std::array kHighs = {0.0,
                                        0x1.7d60496cf8p-4,
                                        0x1.8a8980abfap-3,
                                        0x1.f5fd8a9062p-3,
                                        0x1.6cb0f6865cp-2,
                                        0x1.a8ff97181p-2,
                                        0x1.e7df5fe538p-2,
                                        0x1.14c560fe688p-1,
                                        0x1.37222bb707p-1,
                                        0x1.5b2c3da197p-1,
                                        0x1.810fa51bf6p-1,
                                        0x1.94c287492cp-1,
                                        0x1.a8ff9718108p-1,
                                        0x1.d338120a6d8p-1,
                                        0x1.e9452c8a71p-1,
                                        0x1p0};
  static constexpr std::array kLows = {0.0,
                                       0x1.da6339da288fcp-43,
                                       0x1.d32666a9b7e2ep-43,
                                       0x1.e34908fef64f1p-43,
                                       0x1.1d406db502403p-43,
                                       0x1.4bc302ffa76fbp-43,
                                       0x1.5669df6a2b592p-43,
                                       0x1.7c407050799bfp-44,
                                       0x1.1ee969a95f529p-43,
                                       0x1.1d406db502403p-44,
                                       0x1.7f5dc57266758p-43,
                                       0x1.36c101ee1344p-43,
                                       0x1.2f0c0bfe9dbecp-44,
                                       0x1.674c199d63ecfp-43,
                                       0x1.3c6764fc87b4ap-48,
                                       0.0};
  static constexpr double kSlope = 0x1.71547652b82fep0;
  static constexpr std::array kTerms = {
      0x1.9b0bd88e82719p-56, -0x1.71547652b82fcp-1, 0x1.ec709dc39ff84p-2, -0x1.71547652c232bp-2,
      0x1.2776c514c7546p-2,  -0x1.ec709cf515b13p-3, 0x1.a6170dd3a4937p-3, -0x1.7157746acee3fp-3,
      0x1.4949a41211f3bp-3,  -0x1.242504139cd5p-3};
};

template <>
struct LogConstants<double, LogBase::kTen> {
  static constexpr std::array kHighs = {0.0,
                                        0x1.cb38fccd8p-6,
                                        0x1.db11ed7668p-5,
                                        0x1.2e3a740b78p-4,
                                        0x1.b721cd1714p-4,
                                        0x1.ffbfc2bbc4p-4,
                                        0x1.25ba8215aep-3,
                                        0x1.4d43f8275ap-3,
                                        0x1.76a45cbb7ep-3,
                                        0x1.a209a84fbcp-3,
                                        0x1.cfa8e765cap-3,
                                        0x1.e76124046ap-3,
                                        0x1.ffbfc2bbc6p-3,
                                        0x1.194b3bdef6p-2,
                                        0x1.2691ecc29fp-2,
                                        0x1.34413509f7p-2};
  static constexpr std::array kLows = {0.0,
                                       0x1.7fb6d2d6528c7p-43,
                                       0x1.5fa196e1e0ddap-44,
                                       0x1.d288560689912p-53,
                                       0x1.7e295f660b9dap-44,
                                       0x1.c01bac1be2586p-43,
                                       0x1.7fc20693a07c3p-43,
                                       0x1.20ca9a2bcc728p-45,
                                       0x1.bfb1de334b1cbp-45,
                                       0x1.fef311f12b358p-44,
                                       0x1.b71e549d1f992p-43,
                                       0x1.3f2f0ee00f825p-43,
                                       0x1.80375837c4b0cp-43,
                                       0x1.73bf1482108b6p-43,
                                       0x1.09ca54daae9f9p-48,
                                       0x1.3fde623e2566bp-43};
  static constexpr double kSlope = 0x1.bcb7b1526e50ep-2;
  static constexpr std::array kTerms = {
      0x1.aaca8dbed77a9p-57, -0x1.bcb7b1526e50cp-3, 0x1.287a7636f40a9p-3, -0x1.bcb7b15279668p-4,
      0x1.63c6277c299b6p-4,  -0x1.287a75c1fbcc9p-4, 0x1.fc3f3fa7b8991p-5, -0x1.bcbb1f24892c7p-5,
      0x1.8c80e2853082p-5,   -0x1.5ff5ddc57c379p-5};
};

}  // namespace foothill
