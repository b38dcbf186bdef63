/* Programs include it out of habit. The aclop* calls are not provided. */
#ifndef FOOTHILL_ACL_OP_COMPILER_H_
#define FOOTHILL_ACL_OP_COMPILER_H_

#include "acl/acl.h"

#endif
