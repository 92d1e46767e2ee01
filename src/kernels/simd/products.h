#pragma once

#include <cstdint>
#include <type_traits>

#include "kernels/simd/simd.h"

// The steps of matrix products and convolutions, which are single instructions in relaxed SIMD.
// Nothing else may use them, so that every other result is the same on all processors. For engines
// without it, scripts/wasm/lower.js puts the plain forms below into the wasm file.
namespace stridewise::kernels {

/// Whether the byte dot products are single instructions, for a kernel that has a better way when
/// they are not. Both ways must give the same integers. The host sets it.
inline bool hasFastByteDots = false;

/// Whether the processor has 32 vector registers and fused steps, as 64-bit Arm does. The host sets
/// it. It chooses between tiles that give the same results.
inline bool hasManyRegisters = false;

/// How this processor multiplies bytes exactly. The integers that come out are the same.
enum class ByteDot : uint8_t {
  /// As pairs of int16, with uint8 on the left.
  Pairs,
  /// Four at a time, with uint8 on the left, as with x86's VNNI.
  UnsignedQuads,
  /// Four at a time, with int8 on the left, as with Arm's SDOT.
  SignedQuads,
};

/// The host sets it. With `Pairs` no kernel uses `addByteDots`: it gains nothing there, and V8 11's
/// baseline code for x86 can overwrite its sums.
inline ByteDot byteDot = ByteDot::Pairs;

/// Sets those three, for a host that has turned relaxed SIMD on.
void adoptRelaxedSimd();

/// `a * b + sum`. Floats are rounded once or twice, as the processor has it.
template <class V>
HWY_INLINE V mulAdd(V a, V b, V sum) {
#ifdef __wasm_relaxed_simd__
  if constexpr (std::is_same_v<V, Vec<float>>) {
    return V{__builtin_wasm_relaxed_madd_f32x4(a.raw, b.raw, sum.raw)};
  }
#endif
  return hn::Add(hn::Mul(a, b), sum);
}

/// The sums of neighbouring pairs of products. Each of `small` must be from 0 to 127: processors
/// disagree on the rest.
HWY_INLINE Vec<int16_t> dotBytePairs(Vec<int8_t> bytes, Vec<uint8_t> small) {
#ifdef __wasm_relaxed_simd__
  return {reinterpret_cast<__v128_u>(__builtin_wasm_relaxed_dot_i8x16_i7x16_s_i16x8(
      reinterpret_cast<__i8x16>(bytes.raw), reinterpret_cast<__i8x16>(small.raw)))};
#else
  const Tag<int16_t> tag;
  const auto a = hn::BitCast(tag, bytes);
  const auto b = hn::BitCast(tag, small);
  return hn::Add(hn::Mul(hn::ShiftRight<8>(hn::ShiftLeft<8>(a)), hn::And(b, hn::Set(tag, 0xFF))),
                 hn::Mul(hn::ShiftRight<8>(a), hn::ShiftRight<8>(b)));
#endif
}

/// `sums` plus the sums of neighbouring fours of products, with `small` as above.
HWY_INLINE Vec<int32_t> addByteDots(Vec<int8_t> bytes, Vec<uint8_t> small, Vec<int32_t> sums) {
#ifdef __wasm_relaxed_simd__
  return {__builtin_wasm_relaxed_dot_i8x16_i7x16_add_s_i32x4(
      reinterpret_cast<__i8x16>(bytes.raw), reinterpret_cast<__i8x16>(small.raw), sums.raw)};
#else
  return hn::Add(sums, hn::SumsOf2(dotBytePairs(bytes, small)));
#endif
}

}  // namespace stridewise::kernels
