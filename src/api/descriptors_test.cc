#include <gmock/gmock.h>

#include "aclnn/acl_meta.h"
#include "support/expect.h"

namespace foothill::testing {
namespace {

float storage[8];

aclTensor* Create(const Shape& shape, const Shape& strides = {}, int64_t offset = 0) {
  return aclCreateTensor(shape.data(), shape.size(), ACL_FLOAT, strides.data(), offset,
                         ACL_FORMAT_ND, nullptr, 0, storage);
}

bool Alive(const aclTensor* tensor) {
  void* data = nullptr;
  return aclGetRawTensorAddr(tensor, &data) == ACLNN_SUCCESS;
}

TEST(TensorDescriptor, GivesBackItsShapeAndData) {
  for (const Shape& shape : {Shape{2, 3}, Shape{}, Shape(9, 1), Shape{INT64_MAX, 0, INT64_MAX}}) {
    const aclTensor* tensor = Create(Shape(shape), {}, 2);
    void* data = nullptr;
    int64_t* sizes = nullptr;
    uint64_t rank = 99;
    ASSERT_OK(aclGetRawTensorAddr(tensor, &data));
    ASSERT_OK(aclGetViewShape(tensor, &sizes, &rank));
    EXPECT_EQ(data, storage);
    EXPECT_EQ(Shape(sizes, sizes + rank), shape);
    delete[] sizes;
    ASSERT_OK(aclDestroyTensor(tensor));
  }
}

void ExpectNotCreated(const aclTensor* tensor, const std::string& message, int status = 161002) {
  EXPECT_EQ(tensor, nullptr);
  ExpectMessage("aclCreateTensor", status, message);
}

TEST(TensorDescriptor, RefusesWhatNoMemoryCouldHold) {
  const std::string too_large = "must hold and span at most 2^56 bytes";
  ExpectNotCreated(Create({2, -1}), "`shape` must have no negative size, but is [2, -1]");
  ExpectNotCreated(Create({1LL << 32, 1LL << 32}), too_large);
  ExpectNotCreated(Create({1LL << 32, 1LL << 32}, {0, 0}), too_large);
  ExpectNotCreated(Create({2}, {INT64_MIN}), too_large);
  ExpectNotCreated(Create({2}, {1}, INT64_MAX), too_large);
  ExpectNotCreated(Create(Shape(65, 1)), "`rank` must be at most 64, but is 65");
  ExpectNotCreated(
      aclCreateTensor(nullptr, 2, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, nullptr, 0, storage),
      "`shape` must not be null, since `rank` is 2", 161001);
}

TEST(TensorDescriptor, MayNotReachBelowAddressZero) {
  SKIP_UNLESS_BUILT("Real");
  const Tensor out(ACL_FLOAT, {2});
  for (aclTensor* x : {Create({2}, {1}, -(1LL << 53)), Create({2}, {-(1LL << 53)})}) {
    ExpectRefusal("Real", {x, out},
                  "`self` must lie above address 0, but starts 36028797018963968 bytes before");
    aclDestroyTensor(x);
  }
}

TEST(TensorDescriptor, TakesFormatsThatOnlyLabelAxesAndAnyStrideOnASingleElement) {
  SKIP_UNLESS_BUILT("Add");
  const Tensor out(ACL_FLOAT, {1, 2});
  float values[] = {1, 2};
  const int64_t strides[] = {INT64_MIN, 1};
  for (const aclFormat format :
       {ACL_FORMAT_NCL, ACL_FORMAT_NCHW, ACL_FORMAT_NCDHW, ACL_FORMAT_FRACTAL_NZ}) {
    aclTensor* x =
        aclCreateTensor(out.shape().data(), 2, ACL_FLOAT, strides, 0, format, nullptr, 0, values);
    Invoke("Add", {x, x, Scalar{int{format}}, out});
    ExpectValues(out, {1 + format, 2 + 2 * format});
    aclDestroyTensor(x);
  }
}

TEST(TensorDescriptor, KeepsItsStorageAndIsNeverReadAsNdIfThatIsBlocked) {
  SKIP_UNLESS_BUILT("Real");
  const Tensor out(ACL_FLOAT, {32, 16});
  std::vector<float> values(512);
  const int64_t blocks[] = {1, 2, 16, 16};
  aclTensor* x = aclCreateTensor(out.shape().data(), 2, ACL_FLOAT, nullptr, 0,
                                 ACL_FORMAT_FRACTAL_NZ, blocks, 4, values.data());
  ExpectRefusal("Real", {x, out}, "has format FRACTAL_NZ with storage shape [1, 2, 16, 16]");
  aclFormat format = ACL_FORMAT_ND;
  int64_t* shape = nullptr;
  uint64_t rank = 0;
  ASSERT_OK(aclGetFormat(x, &format));
  ASSERT_OK(aclGetStorageShape(x, &shape, &rank));
  EXPECT_EQ(format, ACL_FORMAT_FRACTAL_NZ);
  EXPECT_THAT(blocks, ::testing::ElementsAreArray(shape, rank));
  delete[] shape;
  aclDestroyTensor(x);
}

TEST(Descriptors, MayBeDestroyedTwiceWithoutHarmToOthers) {
  const aclTensor* first = Create({2});
  ASSERT_OK(aclDestroyTensor(first));
  const aclTensor* second = Create({2});
  ASSERT_OK(aclDestroyTensor(first));
  ASSERT_OK(aclDestroyTensor(nullptr));
  EXPECT_TRUE(Alive(second));
  EXPECT_FAILS(aclDestroyScalar(reinterpret_cast<const aclScalar*>(second)), 161002,
               "`scalar` must be a live aclScalar");
  ASSERT_OK(aclDestroyTensor(second));
}

TEST(Descriptors, ListsDestroyTheirItems) {
  const aclTensor* tensors[] = {Create({2}), nullptr, Create({3})};
  const aclTensorList* list = aclCreateTensorList(tensors, 3);
  ASSERT_OK(aclDestroyTensor(tensors[0]));
  ASSERT_OK(aclDestroyTensorList(list));
  EXPECT_FALSE(Alive(tensors[2]));
  ASSERT_OK(aclDestroyTensor(tensors[2]));
  ASSERT_OK(aclDestroyTensorList(list));
  EXPECT_EQ(aclCreateTensorList(tensors + 1, 2), nullptr);
  ExpectMessage("aclCreateTensorList", 161002, "`items[1]` must be a live aclTensor");

  const aclScalar* scalar = aclCreateScalar(storage, ACL_FLOAT);
  ASSERT_OK(aclDestroyScalarList(aclCreateScalarList(&scalar, 1)));
  EXPECT_EQ(aclCreateScalarList(&scalar, 1), nullptr);
}

TEST(Descriptors, ArraysMayBeEmptyButNotAbsent) {
  const bool flags[] = {true, false};
  const aclIntArray* empty = aclCreateIntArray(nullptr, 0);
  const aclFloatArray* floats = aclCreateFloatArray(storage, 8);
  const aclBoolArray* bools = aclCreateBoolArray(flags, 2);
  EXPECT_TRUE(empty != nullptr && floats != nullptr && bools != nullptr);
  ASSERT_OK(aclDestroyIntArray(empty));
  ASSERT_OK(aclDestroyFloatArray(floats));
  ASSERT_OK(aclDestroyBoolArray(bools));

  EXPECT_EQ(aclCreateIntArray(nullptr, 1), nullptr);
  ExpectMessage("aclCreateIntArray", 161001, "`values` must not be null, since `count` is 1");
  EXPECT_EQ(aclCreateFloatArray(storage, UINT64_MAX), nullptr);
  ExpectMessage("aclCreateFloatArray", 161002, "`count` must be at most 16777216");
}

TEST(Descriptors, ScalarsNeedAValueAndANumericType) {
  EXPECT_EQ(aclCreateScalar(nullptr, ACL_FLOAT), nullptr);
  ExpectMessage("aclCreateScalar", 161001, "`value` must not be null");
  EXPECT_EQ(aclCreateScalar(storage, ACL_STRING), nullptr);
  ExpectMessage("aclCreateScalar", 161002, "but is STRING (13)");
}

}  // namespace
}  // namespace foothill::testing
