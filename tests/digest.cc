// Prints a hash of the results of seeded calls, for each entry point. Two builds that print the
// same lines give the same bits, whatever their CPUs and compilers.
#include <cinttypes>
#include <cstdio>

#include "support/drawn_call.h"

using namespace foothill;
using namespace foothill::testing;

int main() {
  for (const catalog::EntryPoint* entry : AllEntryPoints()) {
    Random random = RandomFor(*entry);
    uint64_t hashes[2] = {};
    int calls[2] = {};
    for (int trial = 0; trial < Trials(40) || (calls[0] == 0 && trial < 1000); ++trial) {
      const DrawnCall call(random, *entry, trial % 2 == 0 ? 12 : 400, DrawnCall::Values::kAny);
      if (call.Run() != ACLNN_SUCCESS) continue;
      const int kind = call.HasComplexValues() ? 1 : 0;
      ++calls[kind];
      for (const char byte : call.Results()) {
        hashes[kind] = (hashes[kind] ^ static_cast<uint8_t>(byte)) * 0x100000001b3;
      }
    }
    for (const int kind : {0, 1}) {
      if (calls[kind] == 0) continue;
      std::printf("%s %s %s %d %016" PRIx64 "\n", entry->op, entry->name,
                  kind == 0 ? "real" : "complex", calls[kind], hashes[kind]);
    }
  }
}
