// Calls Blend, and between the phases destroys the attribute that its argument names.
#include <string_view>

#include "acl/acl.h"
#include "aclnn_blend.h"

static void* Zeros(size_t bytes) {
  void* data = nullptr;
  aclrtMalloc(&data, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemset(data, bytes, 0, bytes);
  return data;
}

static aclTensor* Tensor(int64_t size, aclDataType dtype) {
  return aclCreateTensor(&size, 1, dtype, nullptr, 0, ACL_FORMAT_ND, nullptr, 0, Zeros(64));
}

int main(int /*argc*/, char** argv) {
  if (aclInit(nullptr) != 0 || aclrtSetDevice(0) != 0) return 2;
  const int64_t size = 10;
  const float weight = 0.5F;
  const aclIntArray* sizes = aclCreateIntArray(&size, 1);
  const aclFloatArray* weights = aclCreateFloatArray(&weight, 1);
  const aclTensor* extra = Tensor(2, ACL_FLOAT);
  uint64_t bytes = 0;
  aclOpExecutor* executor = nullptr;
  if (aclnnBlendGetWorkspaceSize(Tensor(2, ACL_FLOAT), nullptr, aclCreateTensorList(&extra, 1), 1,
                                 0.5, true, "four", sizes, weights, Tensor(2, ACL_FLOAT),
                                 Tensor(7, ACL_INT64), &bytes, &executor) != 0) {
    return 3;
  }
  if (std::string_view(argv[1]) == "sizes") aclDestroyIntArray(sizes);
  if (std::string_view(argv[1]) == "weights") aclDestroyFloatArray(weights);
  return aclnnBlend(Zeros(bytes + 1), bytes, executor, nullptr) == 0 ? 0 : 1;
}
