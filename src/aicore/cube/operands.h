// Operands that may be in either kind of memory, and the layouts of the cube unit.
#pragma once

#include "aicore/instructions/copies.h"
#include "aicore/instructions/numbers.h"
#include "model/cube.h"

namespace foothill::aicore {

using model::AnyTensor;

inline constexpr int64_t kFractalRows = 16;
inline constexpr int64_t kFractalBytes = kFractalRows * kBlockBytes;

constexpr int64_t WholeFractals(int64_t rows) { return CeilDiv(rows, kFractalRows) * kFractalRows; }

/// Opens and touches rows of bytes that start `offset` into the tensor. Gives the first.
std::byte* TouchRows(Instruction& instruction, const char* operand, const Local& tensor,
                     int64_t offset, const RowBytes& rows, bool writes,
                     int alignment = kBlockBytes);

/// After Issue: the rows now have values from outside.
void DefineRows(Instruction& instruction, const Local& tensor, int64_t offset,
                const RowBytes& rows);

/// The bytes from the tensor's first element to the end of its buffer or its global memory.
int64_t RoomIn(Instruction& instruction, const char* operand, const AnyTensor& tensor);

/// TouchRows for reading, in either kind of memory.
const std::byte* ReadRows(Instruction& instruction, const char* operand, const AnyTensor& tensor,
                          int64_t offset, const RowBytes& rows);

/// Issues the instruction, and writes the rows that lie densely in `data`. The caller tells the
/// listeners where a local tensor's new contents come from.
void WriteRows(Instruction& instruction, const char* operand, const AnyTensor& tensor,
               int64_t offset, const RowBytes& rows, const std::byte* data, Atomic atomic);

inline bool IsInUb(const AnyTensor& tensor) {
  return tensor.is_local && tensor.local.address < BaseOf(MemoryKind::kL1);
}

/// Refuses a tensor of fewer than 8 bits.
int ElementBytes(Instruction& instruction, const AnyTensor& tensor);

/// The 950 lays its L0 out otherwise, and too little is known of how.
void RequireKnownCube(Instruction& instruction);

/// Copies `count` pieces of `length` bytes.
void CopyPieces(std::byte* to, int64_t to_pitch, const std::byte* from, int64_t from_pitch,
                int64_t count, int64_t length);

}  // namespace foothill::aicore
