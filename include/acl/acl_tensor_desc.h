/* Descriptions of tensors and buffers, in which programs keep their own books. No operator takes
 * them. A getter that fails leaves a message, and returns 0, null or what is noted. */
#ifndef FOOTHILL_ACL_TENSOR_DESC_H_
#define FOOTHILL_ACL_TENSOR_DESC_H_

#include "acl/acl_base.h"

typedef struct aclTensorDesc aclTensorDesc;
typedef struct aclDataBuffer aclDataBuffer;

/** Takes up to 64 sizes. A size of -1 is unknown, and makes the count and the bytes 0. */
FOOTHILL_API aclTensorDesc* aclCreateTensorDesc(aclDataType dtype, int rank, const int64_t* shape,
                                                aclFormat format);
FOOTHILL_API void aclDestroyTensorDesc(const aclTensorDesc* desc);

/** ACL_DT_UNDEFINED and ACL_FORMAT_UNDEFINED on failure. */
FOOTHILL_API aclDataType aclGetTensorDescType(const aclTensorDesc* desc);
FOOTHILL_API aclFormat aclGetTensorDescFormat(const aclTensorDesc* desc);

/** In bytes. */
FOOTHILL_API size_t aclGetTensorDescSize(const aclTensorDesc* desc);
FOOTHILL_API size_t aclGetTensorDescElementCount(const aclTensorDesc* desc);
FOOTHILL_API size_t aclGetTensorDescNumDims(const aclTensorDesc* desc);

/** -1 on failure. */
FOOTHILL_API int64_t aclGetTensorDescDim(const aclTensorDesc* desc, size_t axis);
FOOTHILL_API aclError aclGetTensorDescDimV2(const aclTensorDesc* desc, size_t axis, int64_t* size);

/** It does not own `data`. */
FOOTHILL_API aclDataBuffer* aclCreateDataBuffer(void* data, size_t size);
FOOTHILL_API aclError aclUpdateDataBuffer(aclDataBuffer* buffer, void* data, size_t size);
FOOTHILL_API aclError aclDestroyDataBuffer(const aclDataBuffer* buffer);
FOOTHILL_API void* aclGetDataBufferAddr(const aclDataBuffer* buffer);
FOOTHILL_API size_t aclGetDataBufferSizeV2(const aclDataBuffer* buffer);

#endif
