#include "kernels/simd/products.h"

#include <cmath>

namespace stridewise::kernels {
namespace {

// Relaxed SIMD leaves it to the engine what the byte dot product makes of an eighth bit, but an
// engine must keep to its choice. These extremes tell the two exact choices from those that
// saturate or wrap at 16 bits.
ByteDot findByteDot() {
  // Volatile, because only the engine may answer: wasm-opt would fold constant operands.
  static const volatile int8_t kLowest = -128;
  const auto left = hn::Dup128VecFromValues(Tag<int32_t>(), ~0x7F7F7F7F, -1, 0, 0);
  const Vec<int32_t> dots = addByteDots(
      hn::Set(Tag<int8_t>(), kLowest), hn::BitCast(Tag<uint8_t>(), left), hn::Zero(Tag<int32_t>()));
  const auto gave = [&](int first, int second) {
    return hn::ExtractLane(dots, 0) == -512 * first && hn::ExtractLane(dots, 1) == -512 * second;
  };
  return gave(128, 255)   ? ByteDot::UnsignedQuads
         : gave(-128, -1) ? ByteDot::SignedQuads
                          : ByteDot::Pairs;
}

}  // namespace

void adoptRelaxedSimd() {
  hasFastByteDots = true;
  byteDot = findByteDot();
  // Wasm does not name the processor. But x86 makes negative NaNs, and 32-bit Arm does not fuse.
  const volatile float unknownZero = 0;
  const float zero = unknownZero;
  const auto factor = hn::Set(Tag<float>(), zero + 0x1.001p0F);
  const bool fuses = hn::GetLane(mulAdd(factor, factor, hn::Set(Tag<float>(), -0x1.002p0F))) != 0;
  hasManyRegisters = fuses && !std::signbit(zero / unknownZero);
}

}  // namespace stridewise::kernels
