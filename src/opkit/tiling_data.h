// What the host tells the built-in kernels. Counts are elements.
#pragma once

#include <cstdint>

namespace foothill::opkit {

inline constexpr int64_t kBlockBytes = 32;
inline constexpr int kMaxAxes = 8;

/// A tile is a multiple of this, so that it is whole blocks of any type and whole repeats of
/// floats.
inline constexpr int64_t kTileStep = 64;

constexpr int64_t CeilDiv(int64_t value, int64_t by) { return (value + by - 1) / by; }
constexpr int64_t RoundUp(int64_t value, int64_t to) { return CeilDiv(value, to) * to; }

/// The tiling keys of kernels that have one for each dtype.
enum TypeKey : uint64_t {
  kFloatKey = 1,
  kHalfKey,
  kBFloat16Key,
  kInt32Key,
  kInt16Key,
  kInt8Key,
  kUInt8Key
};

/// Work over the cores. The first `big_cores` have one block more than the rest, and the last core
/// stops at `total`.
struct Split {
  struct Share {
    int64_t elements;
    int64_t loops;
    int64_t last_tile;
  };

  int64_t total;
  int64_t tile;
  int64_t cores;
  int64_t big_cores;
  Share big;
  Share small;
};

/// How an input's elements follow from the output's.
struct InputLayout {
  struct Axis {
    int64_t size;
    int64_t stride;  // 0 where the input repeats.
  };

  /// 0 for an input of the output's shape. Or else its elements, which all stay in UB.
  int64_t resident;

  /// Of the output, innermost first, and only as far as the input varies.
  int64_t rank;
  Axis axes[kMaxAxes];
};

/// Floats an element that fetching from a resident input works in.
inline constexpr int kFetchTemporaries = 3;

struct ElementwiseTiling {
  Split split;
  int64_t capacity;    // Of a buffer: the tile, in whole steps.
  int64_t work_tiles;  // Of floats: the widened operands, then the temporaries.
  InputLayout inputs[2];

  // The operator's attributes.
  float reals[2];
  int64_t integer;
};

/// The entries of element-wise kernels, for declaring them to the host.
using UnaryKernel = void(uint8_t* x, uint8_t* y, uint8_t* workspace, uint8_t* tiling);
using BinaryKernel = void(uint8_t* x1, uint8_t* x2, uint8_t* y, uint8_t* workspace,
                          uint8_t* tiling);

/// The temporaries with which a library routine, such as Sin, takes one pass.
inline constexpr int kRoutineTemporaries = 3;

}  // namespace foothill::opkit
