// The parts of DLPack's binary interface, version 1, through which PyTorch's tensors come and go.
// No header that Debian 12 has describes its table of C functions.
#pragma once

#include <cstdint>

namespace foothill::python::dlpack {

inline constexpr uint32_t kMajorVersion = 1;
inline constexpr int32_t kCpu = 1;

enum Code : uint8_t { kInt = 0, kUInt = 1, kFloat = 2, kBFloat = 4, kComplex = 5, kBool = 6 };

struct Tensor {
  void* data;
  int32_t device_type;
  int32_t device_id = 0;
  int32_t rank;
  uint8_t code;
  uint8_t bits;
  uint16_t lanes = 1;
  int64_t* shape;
  int64_t* strides;  // In elements.
  uint64_t byte_offset = 0;
};

struct Version {
  uint32_t major;
  uint32_t minor;
};

/// What a capsule named "dltensor" holds.
struct Managed {
  Tensor tensor;
  void* context;
  void (*release)(Managed* self);
};

struct ManagedVersioned {
  Version version;
  void* context;
  void (*release)(ManagedVersioned* self);
  uint64_t flags;
  Tensor tensor;
};

/// What a type's `__dlpack_c_exchange_api__` holds. Each function returns 0, or sets an exception.
struct Exchange {
  Version version;
  const Exchange* older;
  void* allocate;
  void* share;
  int (*adopt)(ManagedVersioned* tensor, void** object);
  int (*borrow)(void* object, Tensor* tensor);
};

}  // namespace foothill::python::dlpack
