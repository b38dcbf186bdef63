/* Expressions of element-wise operators, reductions and views that run as one pass over memory,
 * with the same bits as separate calls would give. foothill/fused.h wraps this for C++.
 *
 * A function that fails changes nothing and leaves a message for aclGetRecentErrMsg. Only one
 * thread at a time may add to an expression. */
#ifndef FOOTHILL_FUSION_H_
#define FOOTHILL_FUSION_H_

#include "aclnn/aclnn_base.h"

typedef struct foothillExpression foothillExpression;

/** A tensor, a scalar or a result, within one expression. */
typedef int32_t foothillValue;

/** In the place of an argument that may be null. */
#define FOOTHILL_NO_VALUE (-1)

#define FOOTHILL_MAX_RANK 8

FOOTHILL_API aclnnStatus foothillCreateExpression(foothillExpression** expression);
FOOTHILL_API aclnnStatus foothillDestroyExpression(foothillExpression* expression);

/** Descriptors are copied, and may be destroyed at once. A tensor's data is read in phase two. */
FOOTHILL_API aclnnStatus foothillExpressionTensor(foothillExpression* expression,
                                                  const aclTensor* tensor, foothillValue* value);
FOOTHILL_API aclnnStatus foothillExpressionScalar(foothillExpression* expression,
                                                  const aclScalar* scalar, foothillValue* value);

/** The result of the entry point `op`, such as "Add" for aclnnAdd. `arguments` has a value for each
 * of its parameters but `out`. Numbers, flags and dtypes are given as scalars, and a scalar may
 * stand for an element-wise operator's input. The same call again gives the same value.
 * "List" makes the value for a parameter that is a list, from any number of others.
 *
 * The views are Select(self, dim, index), Slice(self, dim, start, end, step), Unsqueeze(self, dim)
 * and Expand(self, size). A slice's bounds mean what they do in Python, and may be absent.
 * Embed(self, dim, start, end, step, size) gives zeros of `size` along `dim`, with `self` in that
 * slice. */
FOOTHILL_API aclnnStatus foothillExpressionApply(foothillExpression* expression, const char* op,
                                                 const foothillValue* arguments, size_t count,
                                                 foothillValue* result);

/** `shape` needs room for FOOTHILL_MAX_RANK sizes. */
FOOTHILL_API aclnnStatus foothillExpressionDescribe(const foothillExpression* expression,
                                                    foothillValue value, aclDataType* dtype,
                                                    int64_t* shape, size_t* rank);

/** Has `value` written to `out`, which must have its shape, converted as by aclnnCast. Outputs may
 * overlap inputs, but not each other. */
FOOTHILL_API aclnnStatus foothillExpressionOutput(foothillExpression* expression,
                                                  foothillValue value, aclTensor* out);

/** The two phases, as of any operator. The executor does not need the expression any more. For
 * aclSetTensorAddr, tensors count in the order in which they were first added, inputs first. */
FOOTHILL_API aclnnStatus foothillFuseGetWorkspaceSize(const foothillExpression* expression,
                                                      uint64_t* workspaceSize,
                                                      aclOpExecutor** executor);
FOOTHILL_API aclnnStatus foothillFuse(void* workspace, uint64_t workspaceSize,
                                      aclOpExecutor* executor, aclrtStream stream);

#endif
