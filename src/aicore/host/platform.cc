#include "aicore/machine/chip.h"
#include "model/entry.h"
#include "tiling/tiling_api.h"

namespace foothill::model {

fe::PlatFormInfos& ThePlatform() {
  static constinit fe::PlatFormInfos platform = {aicore::kCores, aicore::kUbBytes,
                                                 kSystemWorkspaceBytes};
  return platform;
}

void RoutineScratch(int64_t elements, uint32_t& most, uint32_t& least) {
  using namespace aicore;
  const int64_t bytes = std::clamp<int64_t>(elements, 1, kUbBytes) * sizeof(float);
  least = kScratchPerRepeat;
  most = least * CeilDiv(bytes, kRepeatBytes);
}

}  // namespace foothill::model
