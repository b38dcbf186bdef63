/* What lets one header serve both C and C++. */
#ifndef FOOTHILL_MACROS_H_
#define FOOTHILL_MACROS_H_

#ifdef __cplusplus
#define FOOTHILL_API extern "C" __attribute__((visibility("default")))
/* As in C, an enum can then hold any int, so a wrong value can be refused. */
#define FOOTHILL_INT_ENUM(name) enum name : int
#else
#define FOOTHILL_API __attribute__((visibility("default")))
#define FOOTHILL_INT_ENUM(name) enum name
#endif

#endif
