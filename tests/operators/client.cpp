// Calls Blend and Scale as a program for a device would, and prints what it gets.
#include <cstdio>
#include <vector>

#include "acl/acl.h"
#include "aclnn_blend.h"
#include "aclnn_scale.h"

static aclTensor* View(void* data, int64_t size, aclDataType dtype, int64_t stride = 1) {
  return aclCreateTensor(&size, 1, dtype, &stride, 0, ACL_FORMAT_ND, nullptr, 0, data);
}

template <class T>
static void Print(const char* label, const std::vector<T>& values) {
  std::printf("%s", label);
  for (const T value : values) std::printf(" %g", static_cast<double>(value));
  std::printf("\n");
}

int main() {
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  std::vector<float> x = {1, 2, 3, 4}, y(4), bias = {100}, other = {5, 6, 7};
  std::vector<int64_t> facts(7);
  aclTensor* every_other = View(x.data(), 2, ACL_FLOAT, 2);
  aclTensor* extra = View(other.data(), 2, ACL_FLOAT);
  aclTensorList* extras = aclCreateTensorList(&extra, 1);
  const int64_t sizes[] = {10, 20};
  const float weights[] = {0.5F, 0.25F};
  const auto plan = [&](aclTensor* input, aclTensor* shift, int64_t scale) {
    return aclnnBlendGetWorkspaceSize(input, shift, extras, scale, 0.5, true, "four",
                                      aclCreateIntArray(sizes, 2), aclCreateFloatArray(weights, 2),
                                      View(y.data(), 2, ACL_FLOAT, 3),
                                      View(facts.data(), 7, ACL_INT64), &size, &executor);
  };
  if (plan(every_other, View(bias.data(), 1, ACL_FLOAT), 10) != 0) return 1;
  aclSetAclOpExecutorRepeatable(executor);
  if (aclnnBlend(nullptr, size, executor, nullptr) != 0) return 2;
  Print("views", y);
  Print("facts", facts);
  aclSetDynamicTensorAddr(executor, 2, 0, extras, &other[1]);
  if (aclnnBlend(nullptr, size, executor, nullptr) != 0) return 3;
  Print("rebound", y);

  for (const auto& [input, scale] : {std::pair<aclTensor*, int>{nullptr, 1},
                                     {View(x.data(), 2, ACL_INT8), 1},
                                     {every_other, 0}}) {
    if (plan(input, nullptr, scale) == 0) return 4;
    std::puts(aclGetRecentErrMsg());
  }

  // The output starts within the input.
  std::vector<float> both(24);
  for (size_t i = 0; i < both.size(); ++i) both[i] = i;
  if (aclnnScaleGetWorkspaceSize(View(&both[0], 16, ACL_FLOAT), 2, false,
                                 View(&both[8], 16, ACL_FLOAT), &size, &executor) != 0 ||
      aclnnScale(nullptr, size, executor, nullptr) != 0) {
    return 5;
  }
  Print("overlap", std::vector<float>{both[9], both[23]});
}
