#include <gmock/gmock.h>

#include "acl/acl_op_compiler.h"
#include "support/expect.h"

namespace foothill::testing {
namespace {

using ::testing::HasSubstr;

aclTensorDesc* CreateDesc(const Shape& shape, aclDataType dtype = ACL_FLOAT16) {
  return aclCreateTensorDesc(dtype, static_cast<int>(shape.size()), shape.data(), ACL_FORMAT_NCL);
}

TEST(TensorDesc, GivesBackWhatItWasGiven) {
  const aclTensorDesc* desc = CreateDesc({2, 3, 7});
  EXPECT_EQ(aclGetTensorDescType(desc), ACL_FLOAT16);
  EXPECT_EQ(aclGetTensorDescFormat(desc), ACL_FORMAT_NCL);
  EXPECT_EQ(aclGetTensorDescNumDims(desc), 3);
  EXPECT_EQ(aclGetTensorDescDim(desc, 1), 3);
  int64_t size = 0;
  ASSERT_OK(aclGetTensorDescDimV2(desc, 2, &size));
  EXPECT_NE(aclGetTensorDescDimV2(desc, 3, &size), ACL_SUCCESS);
  EXPECT_THAT(aclGetRecentErrMsg(), HasSubstr("`axis` must be less than the rank, 3, but is 3"));
  EXPECT_EQ(size, 7);
  EXPECT_NE(aclGetTensorDescDimV2(desc, 0, nullptr), ACL_SUCCESS);

  aclDestroyTensorDesc(desc);
  EXPECT_EQ(aclGetTensorDescType(desc), ACL_DT_UNDEFINED);
  EXPECT_EQ(aclGetTensorDescDim(desc, 0), -1);
  EXPECT_THAT(aclGetRecentErrMsg(), HasSubstr("`desc` must be a live aclTensorDesc"));
}

TEST(TensorDesc, CountsElementsAndBytes) {
  const std::pair<Shape, size_t> cases[] = {
      {{2, 3, 7}, 42}, {{}, 1}, {{-1, 4}, 0}, {{INT64_MAX, 4, 0}, 0}};
  for (const auto& [shape, count] : cases) {
    const aclTensorDesc* desc = CreateDesc(shape);
    ASSERT_NE(desc, nullptr);
    EXPECT_EQ(aclGetTensorDescElementCount(desc), count);
    EXPECT_EQ(aclGetTensorDescSize(desc), 2 * count);
    aclDestroyTensorDesc(desc);
  }
}

TEST(TensorDesc, RefusesWhatItCannotMeasure) {
  const auto refusal = [](const aclTensorDesc* desc) {
    return desc != nullptr ? "" : aclGetRecentErrMsg();
  };
  EXPECT_THAT(refusal(CreateDesc({3, -4})), HasSubstr("no size below -1, but is [3, -4]"));
  EXPECT_THAT(refusal(CreateDesc({int64_t{1} << 62})), HasSubstr("less than 2^63 bytes"));
  EXPECT_THAT(refusal(CreateDesc(Shape(65, 1))),
              HasSubstr("`rank` must be from 0 to 64, but is 65"));
  EXPECT_THAT(refusal(CreateDesc({2}, ACL_STRING)), HasSubstr("`dtype`"));
  EXPECT_THAT(refusal(aclCreateTensorDesc(ACL_FLOAT, 1, nullptr, ACL_FORMAT_ND)),
              HasSubstr("`shape`"));
}

TEST(DataBuffer, HoldsAnAddressAndASize) {
  char memory[8];
  aclDataBuffer* buffer = aclCreateDataBuffer(memory, 8);
  EXPECT_EQ(aclGetDataBufferAddr(buffer), memory);
  ASSERT_OK(aclUpdateDataBuffer(buffer, memory + 3, 5));
  EXPECT_EQ(aclGetDataBufferAddr(buffer), memory + 3);
  EXPECT_EQ(aclGetDataBufferSizeV2(buffer), 5);
  ASSERT_OK(aclDestroyDataBuffer(buffer));
  EXPECT_EQ(aclGetDataBufferAddr(buffer), nullptr);
  EXPECT_NE(aclUpdateDataBuffer(buffer, memory, 8), ACL_SUCCESS);
}

}  // namespace
}  // namespace foothill::testing
