/* What every operator's header builds on. */
#ifndef FOOTHILL_ACLNN_BASE_H_
#define FOOTHILL_ACLNN_BASE_H_

#include "aclnn/acl_meta.h"

/** The same as aclInit and aclFinalize. */
FOOTHILL_API aclnnStatus aclnnInit(const char* configPath);
FOOTHILL_API aclnnStatus aclnnFinalize(void);

#endif
