#include "aicore/cube/operands.h"

#include <cstring>

namespace foothill::aicore {

std::byte* TouchRows(Instruction& instruction, const char* operand, const Local& tensor,
                     int64_t offset, const RowBytes& rows, bool writes, int alignment) {
  const RowBytes runs = rows.Joined();
  std::byte* data = instruction.Open(operand, tensor, runs.Hull() + offset, alignment);
  for (int64_t row = 0; row < runs.rows; ++row)
    instruction.Touch(tensor, runs.Row(row) + offset, writes);
  return data + offset;
}

void DefineRows(Instruction& instruction, const Local& tensor, int64_t offset,
                const RowBytes& rows) {
  const RowBytes runs = rows.Joined();
  for (int64_t row = 0; row < runs.rows; ++row)
    instruction.Derive(Flow{BitsOf(tensor, runs.Row(row) + offset)});
}

int64_t RoomIn(Instruction& instruction, const char* operand, const AnyTensor& tensor) {
  if (!tensor.is_local) return instruction.Open(operand, tensor.global, {0, 1}, false).readable;
  return instruction.LiveBuffer(operand, tensor.local).bytes.end - tensor.local.address;
}

const std::byte* ReadRows(Instruction& instruction, const char* operand, const AnyTensor& tensor,
                          int64_t offset, const RowBytes& rows) {
  if (tensor.is_local) return TouchRows(instruction, operand, tensor.local, offset, rows, false);
  const RowBytes runs = rows.Joined();
  const auto place = instruction.Open(operand, tensor.global, runs.Hull() + offset, false);
  for (int64_t row = 0; row < runs.rows; ++row) instruction.Touch(place, runs.Row(row) + offset);
  return place.data + offset;
}

void WriteRows(Instruction& instruction, const char* operand, const AnyTensor& tensor,
               int64_t offset, const RowBytes& rows, const std::byte* data, Atomic atomic) {
  const RowBytes runs = rows.Joined();
  if (!tensor.is_local) {
    Global rest = tensor.global;
    rest.offset += offset;
    const auto place = instruction.Open(operand, rest, runs.Hull(), false);
    return StoreRows(instruction, place, runs, data, runs.length, atomic, tensor.type());
  }
  std::byte* target = TouchRows(instruction, operand, tensor.local, offset, runs, true);
  instruction.Issue(Cost::Feed(runs.rows * runs.length));
  CopyPieces(target, runs.pitch, data, runs.length, runs.rows, runs.length);
}

int ElementBytes(Instruction& instruction, const AnyTensor& tensor) {
  if (tensor.bits() >= 8 && tensor.bits() <= 64) return tensor.bits() / 8;
  instruction.Stop(
      instruction.Finding(Severity::kError, "unsupported",
                          fmt::format("the model's {} does not take {}", instruction.origin.name,
                                      NameOf(tensor.type()))));
}

void RequireKnownCube(Instruction& instruction) {
  if (instruction.core.grid.chip.architecture == 2201) return;
  instruction.Stop(
      instruction.Finding(Severity::kError, "unsupported",
                          fmt::format("{} is not modelled for the {}", instruction.origin.name,
                                      instruction.core.grid.chip.name),
                          "use the Matmul class"));
}

void CopyPieces(std::byte* to, int64_t to_pitch, const std::byte* from, int64_t from_pitch,
                int64_t count, int64_t length) {
  for (int64_t i = 0; i < count; ++i, to += to_pitch, from += from_pitch) {
    if (length == kBlockBytes) {
      std::memcpy(to, from, kBlockBytes);  // No call.
    } else {
      std::memcpy(to, from, length);
    }
  }
}

}  // namespace foothill::aicore
