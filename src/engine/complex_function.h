// Complex functions of one value at a time, in double precision. They serve every instruction set:
// as whole kernels, or for the rare lanes of those in complex_function-inl.h.
#pragma once

#include <cmath>
#include <complex>
#include <utility>

#include "core/elements.h"
#include "engine/elementwise.h"

namespace foothill {

using ComplexDouble = std::complex<double>;

/// Computes anew each of `count` results whose parts have no finite sum.
template <class Function, class T, class... In>
[[gnu::noinline]] void MendResults(Function* function, Complex<T>* results, int count,
                                   const In*... inputs) {
  for (int i = 0; i < count; ++i) {
    if (std::isfinite(results[i].re + results[i].im)) continue;
    const ComplexDouble z = function(ComplexDouble(inputs[i].re, inputs[i].im)...);
    results[i] = {static_cast<T>(z.real()), static_cast<T>(z.imag())};
  }
}

template <auto kFunction, class T, size_t... kIn>
void MapComplexFunction(const Strip& strip) {
  auto* const out = reinterpret_cast<Complex<T>*>(strip.data[sizeof...(kIn)]);
  for (int64_t i = 0; i < strip.count; ++i) {
    const auto load = [&](size_t input) {
      const bool repeated = (strip.repeated >> input & 1U) != 0;
      const auto [re, im] =
          reinterpret_cast<const Complex<T>*>(strip.data[input])[repeated ? 0 : i];
      return ComplexDouble(re, im);
    };
    const ComplexDouble z = kFunction(load(kIn)...);
    out[i] = {static_cast<T>(z.real()), static_cast<T>(z.imag())};
  }
}

template <auto kFunction, class T, size_t... kIn>
consteval KernelTable::Entry ComplexFunctionEntry(std::index_sequence<kIn...> /*inputs*/) {
  constexpr uint8_t kSize = sizeof(Complex<T>);
  return {DTypeOf<Complex<T>>(),
          {MapComplexFunction<kFunction, T, kIn...>, 1, sizeof...(kIn), 1, {kSize, kSize, kSize}}};
}

/// Registers `kFunction`, of one or two ComplexDoubles, for every complex dtype. Returns true.
template <auto kFunction>
bool RegisterComplexFunction(const Operator& op) {
  using Inputs =
      std::make_index_sequence<std::is_invocable_v<decltype(kFunction), ComplexDouble> ? 1 : 2>;
  static constexpr KernelTable kTable = {ComplexFunctionEntry<kFunction, float>(Inputs()),
                                         ComplexFunctionEntry<kFunction, double>(Inputs())};
  return RegisterElementwise(op, {{&kTable, &kTable, &kTable, &kTable}});
}

}  // namespace foothill

/// Registers an expression in `z` as the complex form of `op`.
#define FOOTHILL_REGISTER_COMPLEX(op, expression)     \
  [[maybe_unused]] const bool op##ComplexRegistered = \
      RegisterComplexFunction<[](ComplexDouble z) { return expression; }>(op)
