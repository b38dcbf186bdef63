// Neither host code nor a kernel, so the builder leaves it out.
#include <cstdio>
#include <initializer_list>

#include "aclnn_keyed.h"

int main() {
  alignas(512) int32_t y[3];
  const int64_t size = 3;
  const aclTensor* tensor =
      aclCreateTensor(&size, 1, ACL_INT32, nullptr, 0, ACL_FORMAT_ND, nullptr, 0, y);
  for (const int64_t key : {1, 100}) {
    uint64_t bytes = 0;
    aclOpExecutor* executor = nullptr;
    if (aclnnKeyedGetWorkspaceSize(key, tensor, &bytes, &executor) != 0) return 1;
    if (aclnnKeyed(nullptr, 0, executor, nullptr) != 0) return 2;
    std::printf("%d %d %d\n", y[0], y[1], y[2]);
  }
}
