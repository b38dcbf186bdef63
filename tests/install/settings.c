/* Prints the settings that the environment gives, or why an operator refuses them. */
#include <dlfcn.h>
#include <stdio.h>

#include "acl/acl.h"
#include "aclnnop/level2/aclnn_polar.h"
#include "foothill/foothill.h"

int main(void) {
  const int64_t size = 0;
  aclTensor* x = aclCreateTensor(&size, 1, ACL_FLOAT, NULL, 0, ACL_FORMAT_ND, NULL, 0, NULL);
  aclTensor* z = aclCreateTensor(&size, 1, ACL_COMPLEX64, NULL, 0, ACL_FORMAT_ND, NULL, 0, NULL);
  uint64_t workspace_size = 0;
  aclOpExecutor* executor = NULL;
  const aclError started = aclInit(NULL);
  const aclnnStatus planned = aclnnPolarGetWorkspaceSize(x, x, z, &workspace_size, &executor);
  if (started != ACL_SUCCESS || planned != ACLNN_SUCCESS) {
    printf("%d %s\n", started, aclGetRecentErrMsg());
    return 0;
  }

  /* Frameworks look up operators and descriptor functions on this one handle. */
  void* library = dlopen("libopapi.so", RTLD_NOW);
  if (!library || !dlsym(library, "aclnnPolar") || !dlsym(library, "aclCreateTensor")) return 1;
  const char* (*soc_name)(void) = NULL;
  *(void**)&soc_name = dlsym(library, "aclrtGetSocName");
  printf("%d %s %s\n", foothillGetNumThreads(), foothillGetSimdTarget(), soc_name());
  return 0;
}
