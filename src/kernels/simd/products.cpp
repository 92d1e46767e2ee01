#include "kernels/simd/products.h"

#include <cmath>

namespace stridewise::kernels {

void adoptRelaxedSimd() {
  hasFastByteDots = true;
  // Wasm does not name the processor. But x86 makes negative NaNs, and 32-bit Arm does not fuse.
  const volatile float unknownZero = 0;
  const float zero = unknownZero;
  const auto factor = hn::Set(Tag<float>(), zero + 0x1.001p0F);
  const bool fuses = hn::GetLane(mulAdd(factor, factor, hn::Set(Tag<float>(), -0x1.002p0F))) != 0;
  hasManyRegisters = fuses && !std::signbit(zero / unknownZero);
}

}  // namespace stridewise::kernels
