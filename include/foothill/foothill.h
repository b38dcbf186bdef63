/* Foothill's own settings. They hold for the whole process, and may change at any time. */
#ifndef FOOTHILL_FOOTHILL_H_
#define FOOTHILL_FOOTHILL_H_

#include "acl/acl_base.h"

/** Such as "1.2.3". */
FOOTHILL_API const char* foothillGetVersion(void);

/** The most threads that one call may use, from 1 to 1024. It starts as FOOTHILL_THREADS. */
FOOTHILL_API aclError foothillSetNumThreads(int32_t count);
FOOTHILL_API int32_t foothillGetNumThreads(void);

/** Uses the widest instruction set that the CPU has, up to `cap`: "baseline", "neon", "avx2" or
 * "avx512". It starts as FOOTHILL_SIMD. */
FOOTHILL_API aclError foothillSetSimdTarget(const char* cap);

/** The instruction set in use, by one of the names above. */
FOOTHILL_API const char* foothillGetSimdTarget(void);

#endif
