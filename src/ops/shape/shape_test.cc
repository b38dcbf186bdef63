#include <cstring>

#include "support/expect.h"

namespace foothill::testing {
namespace {

TEST(Permute, TransposesEveryWidthAtEveryShortLength) {
  Random random(7);
  OnEveryTarget([&] {
    for (const aclDataType dtype : {ACL_INT8, ACL_INT16, ACL_FLOAT, ACL_DOUBLE, ACL_COMPLEX128}) {
      for (int64_t rows = 1; rows <= 130; ++rows) {
        const int64_t cols = 131 - rows;
        const Tensor x(dtype, {rows, cols});
        const Tensor out(dtype, {cols, rows});
        std::generate(x.at(), x.at(rows * cols),
                      [&] { return static_cast<std::byte>(random.Bits()); });
        Invoke("Permute", {x, Arg::Ints({1, 0}), out});
        int64_t wrong = 0;
        for (int64_t i = 0, size = x.element_size(); i < rows * cols; ++i) {
          wrong += std::memcmp(x.at() + i * size, out.at() + (i % cols * rows + i / cols) * size,
                               size) != 0
                       ? 1
                       : 0;
        }
        ASSERT_EQ(wrong, 0) << x.Describe();
        ASSERT_TRUE(out.GuardsIntact());
      }
    }
  });
}

TEST(Cat, PromotesAndSkipsPlaceholders) {
  const Tensor out(ACL_FLOAT, {1, 3});
  Invoke("Cat", {Arg::List({Tensor::Of(ACL_INT8, {1, 2}, {1, 2}), Tensor(ACL_INT8, {0}),
                            Tensor::Of(ACL_FLOAT, {1, 1}, {0.5})}),
                 -1, out});
  ExpectValues(out, {1, 2, 0.5});
}

TEST(Split, MayWriteManyPiecesOverItsInput) {
  constexpr int64_t kCount = 1000;
  std::vector<Value> values;
  values.reserve(kCount);
  for (int64_t i = 0; i < kCount; ++i) values.emplace_back(i);
  const Tensor x = Tensor::Of(ACL_INT32, {kCount}, values);
  std::vector<Tensor> pieces;
  for (int64_t i = kCount - 1; i >= 0; --i) pieces.push_back(x.View({1}, {1}, i));
  Invoke("SplitTensor", {x, 1, 0, Arg::List(pieces)});
  ExpectValues(x, {values.rbegin(), values.rend()});
}

TEST(Cat, NamesTheItemThatDoesNotFit) {
  ExpectRefusal(
      "Cat",
      {Arg::List({Tensor(ACL_FLOAT, {1, 2}), Tensor(ACL_FLOAT, {1, 3})}), 0,
       Tensor(ACL_FLOAT, {2, 2})},
      "`tensors[1]` of shape [1, 3] must match `tensors[0]` of shape [1, 2] on all axes but 0");
}

}  // namespace
}  // namespace foothill::testing
