#include "ops/linalg/blas.h"

#include <dlfcn.h>

#include "core/status.h"
#include "runtime/settings.h"

namespace foothill::ops {
namespace {

/// Found at load time: the library's path may be relative to a directory that the program leaves.
const std::string kBlasModulePath = [] {
  Dl_info own{};
  dladdr(reinterpret_cast<const void*>(&LoadBlas), &own);
  const std::string library = AbsolutePath(own.dli_fname != nullptr ? own.dli_fname : "");
  return library.substr(0, library.rfind('/') + 1) + "libfoothill_blas.so";
}();

}  // namespace

Status LoadBlas(const Blas*& blas) {
  static constinit std::atomic<const Blas*> loaded = nullptr;
  blas = loaded.load(std::memory_order_acquire);
  if (blas == nullptr) {
    void* module = dlopen(kBlasModulePath.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (module != nullptr) blas = static_cast<const Blas*>(dlsym(module, "kFoothillBlas"));
    if (blas == nullptr) {
      const char* reason = dlerror();  // NOLINT(concurrency-mt-unsafe): glibc's is per thread.
      return Fail(Fault::kUnsupported, "linear algebra needs OpenBLAS and LAPACKE, but {}", reason);
    }
    loaded.store(blas, std::memory_order_release);
  }
  blas->use_threads(Settings::Get().threads());
  return {};
}

}  // namespace foothill::ops
