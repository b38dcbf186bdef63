#include "ops/random/philox.h"
#include "support/expect.h"

namespace foothill::testing {
namespace {

TEST(Philox, GivesItsPublishedTestVectors) {
  // From Random123's kat_vectors, for philox4x32 with 10 rounds: zeros, ones, and digits of pi.
  using Block = std::array<uint32_t, 4>;
  const auto block = [](uint64_t key, uint64_t low, uint64_t high) {
    Block words{};
    ops::RandomStream{key, high}.Block(low, words.data());
    return words;
  };
  EXPECT_EQ(block(0, 0, 0), (Block{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
  EXPECT_EQ(block(UINT64_MAX, UINT64_MAX, UINT64_MAX),
            (Block{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}));
  EXPECT_EQ(block(0x299f31d0'a4093822, 0x85a308d3'243f6a88, 0x03707344'13198a2e),
            (Block{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}));
}

TEST(InplaceUniform, TakesPhiloxsWordsInOrder) {
  const Tensor floats(ACL_FLOAT, {2});
  const Tensor doubles(ACL_DOUBLE, {1});
  Invoke("InplaceUniform", {floats, 0.0, 1.0, 0, 0});
  Invoke("InplaceUniform", {doubles, 0.0, 1.0, 0, 0});
  ExpectValues(floats, {0x6627e8d5 * 0x1p-32, 0xe169c58d * 0x1p-32});
  ExpectValues(doubles, {static_cast<double>(0xe169c58d'6627e8d5 >> 11) * 0x1p-53});
}

TEST(RandomValues, HaveTheSameBitsEverywhere) {
  constexpr int64_t kCount = 70'001;
  for (const aclDataType dtype : {ACL_FLOAT, ACL_DOUBLE, ACL_BF16}) {
    const Tensor out(dtype, {kCount});
    ExpectSameBitsEverywhere("InplaceUniform", {out, -1.0, 3.0, 5, 6}, out);
    ExpectSameBitsEverywhere("InplaceNormal", {out, 1.0, 2.0, 5, 6}, out);
  }
  const Tensor out(ACL_INT32, {kCount});
  ExpectSameBitsEverywhere("InplaceBernoulli", {out, Scalar{0.3}, 5, 6}, out);
  ExpectSameBitsEverywhere("InplaceRandom", {out, -9, 9, 5, 6}, out);
  ExpectSameBitsEverywhere("Randperm", {kCount, 5, 6, out}, out);
}

TEST(RandomValues, StartAlikeAtEveryLength) {
  OnEveryTarget([] {
    for (const char* name : {"InplaceUniform", "InplaceNormal"}) {
      const Tensor all(ACL_FLOAT, {2000});
      Invoke(name, {all, 0.0, 1.0, 1, 2});
      for (int64_t length = 1; length <= 130; ++length) {
        const Tensor some(ACL_FLOAT, {length});
        Invoke(name, {some, 0.0, 1.0, 1, 2});
        ASSERT_TRUE(std::equal(some.at(), some.at(length), all.at()) && some.GuardsIntact())
            << length;
      }
    }
  });
}

TEST(Normal, HasTheSameStandardValuesInEveryForm) {
  const Tensor expected(ACL_DOUBLE, {9});
  Invoke("NormalFloatFloat", {3.0, 2.0, 1, 2, expected});
  const Tensor mean = Tensor::Of(ACL_FLOAT, {9}, {3});
  const Tensor deviation = Tensor::Of(ACL_INT32, {}, {2});
  const auto expect_same = [&](const char* name, const Arg& first, const Arg& second) {
    const Tensor out(ACL_DOUBLE, {9});
    Invoke(name, {first, second, 1, 2, out});
    ExpectValues(out, expected.Values());
  };
  expect_same("NormalTensorFloat", mean, 2.0);
  expect_same("NormalFloatTensor", 3.0, deviation);
  expect_same("NormalTensorTensor", mean, deviation);
}

TEST(RandomValues, RefuseParametersOfNoDistribution) {
  const Tensor out(ACL_FLOAT16, {2});
  ExpectRefusal("InplaceUniform", {out, 0.0, 1e5, 0, 0},
                "finite in FLOAT16 and a finite way apart, but are 0 and 100000");
  ExpectRefusal("InplaceNormal", {out, 0.0, kNan, 0, 0}, "`std` must be 0 or more, but is nan");
  ExpectRefusal("InplaceRandom", {out, 0, 2050, 0, 0},
                "FLOAT16 must have every whole number between");
  const Tensor bad = Tensor::Of(ACL_FLOAT, {2}, {0.5, -1});
  ExpectFailedRun("NormalFloatTensor", {0.0, bad, 0, 0, out},
                  "`std` must be 0 or more, but has -1 at [1]");
  ExpectFailedRun("InplaceBernoulliTensor", {out, bad, 0, 0},
                  "`prob` must be in [0, 1], but has -1 at [1]");
  ExpectFailedRun("Multinomial",
                  {Tensor::Of(ACL_FLOAT, {2}, {1, 0}), 2, false, 0, 0, Tensor(ACL_INT64, {2})},
                  "`self` must have 2 or more positive weights in each row, but row 0 has 1");
}

}  // namespace
}  // namespace foothill::testing
