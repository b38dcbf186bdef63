#include "support/expect.h"

namespace foothill::testing {
namespace {

TEST(Matmul, OfIntegersIsExactAndWraps) {
  constexpr int64_t kLarge = (int64_t{1} << 62) + 3;
  const Tensor out(ACL_INT64, {});
  Invoke("Dot",
         {Tensor::Of(ACL_INT64, {2}, {kLarge, -1}), Tensor::Of(ACL_INT64, {2}, {5, kLarge}), out});
  ExpectValues(out, {12});
}

TEST(Matmul, OfIntegersIsExactPastTheDigitsOfADouble) {
  constexpr int64_t kLength = (int64_t{1} << 21) + 1001;
  const Tensor x = Tensor::Of(ACL_INT64, {}, {65535}).View({kLength}, {0});
  const Tensor out(ACL_INT64, {});
  Invoke("Dot", {x, x, out});
  ExpectValues(out, {kLength * 65535 * 65535});
}

TEST(Matmul, OfHalfTypesRoundsOnce) {
  const Tensor ones = Tensor::Of(ACL_BF16, {1024}, {1});
  const Tensor out(ACL_BF16, {});
  Invoke("Matmul", {ones, ones, out, 0});
  ExpectValues(out, {1024});
}

TEST(Matmul, DoesNotReadItsOutput) {
  for (const int64_t cols : {1, 2}) {
    const Tensor out = Tensor::Of(ACL_FLOAT, {2, cols}, {kNan});
    Invoke("Mm",
           {Tensor::Of(ACL_FLOAT, {2, 2}, {1}), Tensor::Of(ACL_FLOAT, {2, cols}, {1}), out, 1});
    ExpectValues(out, std::vector<Value>(2 * cols, 2));
  }
}

TEST(Matmul, HasFullPrecisionForEveryCubeMathType) {
  const Tensor x = Tensor::Of(ACL_FLOAT, {1, 1}, {4095});
  for (const char* op : {"Matmul", "Mm"}) {
    for (int type = 0; type <= 4; ++type) {
      const Tensor out(ACL_FLOAT, {1, 1});
      Invoke(op, {x, x, out, type});
      ExpectValues(out, {4095 * 4095});
    }
    const Tensor fresh(ACL_FLOAT, {1, 1});
    ExpectRefusal(op, {fresh, fresh, fresh, 5}, "`cubeMathType` must be 0 to 4, but is 5");
  }
}

TEST(Matmul, RefusesWhatBlasCannotCount) {
  const Tensor x = Tensor(ACL_FLOAT, {}).View({int64_t{1} << 31}, {0});
  const Args args = {x, x, Tensor(ACL_FLOAT, {})};
  ASSERT_EQ(Entry("Dot").Call(Words(args).data()), ACLNN_ERR_PARAM_INVALID);
  ExpectMessage("aclnnDotGetWorkspaceSize", ACLNN_ERR_PARAM_INVALID,
                "at most 2147483647 rows and columns");
}

TEST(Inverse, NamesASingularMatrixAndWritesNothing) {
  const Tensor x =
      Tensor::Of(ACL_FLOAT, {2, 3, 3}, {1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 2, 3, 4, 5, 6, 7, 8, 9});
  ExpectFailedRun("Inverse", {x, Tensor(ACL_FLOAT, x.shape())}, "matrix 2 of 2 is singular");
}

TEST(Inverse, TakesAMatrixThatIsOnlyBadlyScaled) {
  const Tensor out(ACL_DOUBLE, {2, 2});
  Invoke("Inverse", {Tensor::Of(ACL_DOUBLE, {2, 2}, {2, 0x1p-500, 1, 0x1p-500}), out});
  ExpectValues(out, {1, -1, -0x1p500, 0x1p501});
}

TEST(Slogdet, OfASingularMatrixIsZeroAndMinusInfinity) {
  const Tensor sign(ACL_DOUBLE, {});
  const Tensor log(ACL_DOUBLE, {});
  Invoke("Slogdet", {Tensor::Of(ACL_DOUBLE, {2, 2}, {1, 2, 2, 4}), sign, log});
  ExpectValues(sign, {0});
  ExpectValues(log, {-kInf});
}

TEST(Einsum, SaysWhatIsWrongWithAnEquation) {
  const Arg operands = Arg::List({Tensor(ACL_FLOAT, {2, 3}), Tensor(ACL_FLOAT, {2})});
  const std::pair<const char*, const char*> rows[] = {
      {"ij", "a part for each of the 2 `tensors`, but has 1"},
      {"i\n,i", "only letters and one \"...\" for each tensor, but has '\\n'"},
      {"......,i", "but has '.'"},
      {"i,i", "name each axis of `tensors[0]` of shape [2, 3], but has \"i\" for it"},
      {"ij,j", "`tensors[1]` of shape [2] must have size 3 for 'j' of `equation`, but has 2"},
      {"ii,j", "`tensors[0]` of shape [2, 3] must have size 2 for 'i' of `equation`, but has 3"},
      {"ij,i->k", "only letters from before it, each once, but has 'k'"},
      {"ij,i->ii", "each once, but has 'i'"},
      {"abcdefghi,i", "at most 8 letters"}};
  for (const auto& [equation, message] : rows) {
    ExpectRefusal("Einsum", {operands, Arg::Text(equation), Tensor(ACL_FLOAT, {})}, message);
  }
}

}  // namespace
}  // namespace foothill::testing
