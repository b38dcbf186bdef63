// Loops for the peers that have none: vector math libraries, and plain memory bandwidth.
#include <cstdint>

#include "foothill/macros.h"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

namespace {

#if defined(__AVX512F__)
constexpr int kVectorBytes = 64;
#elif defined(__AVX2__)
constexpr int kVectorBytes = 32;
#else
constexpr int kVectorBytes = 16;
#endif

// Vectors of floats and of doubles travel in the same registers, so one type serves both.
using Vector [[gnu::vector_size(kVectorBytes)]] = float;
using Function = Vector (*)(Vector, Vector);  // One of a single argument ignores the second.

void StorePastCaches(Vector* to, Vector value) {
#if defined(__AVX512F__)
  _mm512_stream_ps(reinterpret_cast<float*>(to), value);
#elif defined(__AVX2__)
  _mm256_stream_ps(reinterpret_cast<float*>(to), value);
#elif defined(__x86_64__)
  _mm_stream_ps(reinterpret_cast<float*>(to), value);
#else
  *to = value;
#endif
}

}  // namespace

FOOTHILL_API int BenchVectorBytes() { return kVectorBytes; }

/// All pointers here are aligned, and `bytes` is a multiple of the vector's size.
FOOTHILL_API void BenchMap(Function function, const Vector* a, const Vector* b, Vector* out,
                           int64_t bytes, int threads) {
#pragma omp parallel for num_threads(threads) schedule(static)
  for (int64_t i = 0; i < bytes / kVectorBytes; ++i) out[i] = function(a[i], b[i]);
}

/// Reads two bytes for each that it writes, as Real, Add and Cross do.
FOOTHILL_API void BenchStream(const Vector* a, const Vector* b, Vector* out, int64_t bytes,
                              int threads) {
#pragma omp parallel for num_threads(threads) schedule(static)
  for (int64_t i = 0; i < bytes / kVectorBytes; ++i) StorePastCaches(out + i, a[i] + b[i]);
}
